/* Clave's own part in reading binary files: what lies between each library and an array. A picture
 * that reads must come back the same from a TIFF. One request for memory may fail. */
#include "harness.h"
#include "io/image/image.h"
#include "io/npy/npy.h"
#include "io/npz/npz.h"
#include "io/parquet/durations.h"
#include "io/sound/sound.h"

#include <clave/unstable/core.h>

enum { MOST_COMPARED = 1 << 16 };

static size_t bytes_of(const clave_array *array)
{
    return (size_t)clave_array_size(array) * clave_type_size(clave_array_type(array));
}

static void save_and_compare(clave_context *context, clave_array *image)
{
    void *file;
    size_t size;
    clave_array *again;
    const void *before, *after;
    SUCCEED(image_encode(&codec_for_tiff, 0, image, &file, &size));
    SUCCEED(image_decode(context, "the copy", file, size, &again));
    SUCCEED(clave_array_map(image, &before));
    SUCCEED(clave_array_map(again, &after));
    ENSURE(clave_array_size(image) == clave_array_size(again));
    if (clave_array_type(image) == clave_array_type(again))
        ENSURE(!memcmp(before, after, bytes_of(image)));
    clave_array_release(again);
    free(file);
}

/* Gives its last array. */
static clave_status read_archive(clave_context *context, FileContents contents, clave_array **out)
{
    ColumnFile *file;
    TRY(column_file_open(&npz_format, "the file", contents, &file));
    clave_status status = CLAVE_OK;
    for (size_t i = 0; status == CLAVE_OK && i < file->names.count; i++) {
        clave_array_release(*out);
        *out = NULL;
        status = column_file_load(file, context, i, out);
    }
    column_file_release(file);
    return status;
}

/* Takes the contents over. */
static clave_status read_array(clave_context *context, FileContents contents, clave_array **out)
{
    if (*contents.bytes == 'P')
        return read_archive(context, contents, out);
    if (*contents.bytes == '\x93')
        return npy_read(context, "the file", contents, out);
    clave_status status =
        sound_has_signature(&contents)
            ? sound_read(context, "the file", &contents, out)
            : image_decode(context, "the file", contents.bytes, contents.size, out);
    file_unload(&contents);
    return status;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    static clave_context *context;
    context = context ? context : open_host("");
    for (size_t column = 0; column < 3; column++)
        ENSURE(duration_in_schema((Bytes){(const char *)bytes, size}, column).unit <
               TIME_UNIT_COUNT);
    FileContents contents = {text_of(bytes, size), size};
    clave_array *array = NULL;
    scarcity_plan(size % 64);
    scarcity_begin();
    clave_status status = read_array(context, contents, &array);
    bool was_refused = scarcity_end();
    ENSURE((status == CLAVE_OK) == (array != NULL));
    if (status != CLAVE_OK && status != CLAVE_ERROR_MEMORY)
        ENSURE(strstr(clave_last_error(), was_refused ? "" : "the file"));
    if (array && codec_of_contents(bytes, size) && bytes_of(array) <= MOST_COMPARED)
        save_and_compare(context, array);
    clave_array_release(array);
    return 0;
}
