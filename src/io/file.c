#include "io/common/file.h"

#include "core/error.h"
#include "io/format.h"
#include "io/image/image.h"
#include "io/lz4/lz4.h"
#include "io/npy/npy.h"
#include "io/parquet/parquet.h"
#include "io/sound/sound.h"

#include <stdlib.h>
#include <string.h>

/* A table could begin as some images do, but would have no zero among its first bytes. */
static bool may_be_text(const FileContents *contents)
{
    enum { SAMPLE_BYTES = 64 };
    size_t count = contents->size < SAMPLE_BYTES ? contents->size : SAMPLE_BYTES;
    return !memchr(contents->bytes, 0, count);
}

static clave_status find_format(const char *path, clave_file *file)
{
    const uint8_t *bytes = (const uint8_t *)file->contents.bytes;
    size_t size = file->contents.size;
    file->format = CLAVE_FORMAT_IMAGE;
    if (codec_of_contents(bytes, size))
        return CLAVE_OK;
    file->format = clave_format_of(path);
    file->is_compressed = is_compressed_path(path);
    if (file->format == CLAVE_FORMAT_SOUND || sound_has_signature(&file->contents)) {
        file->format = CLAVE_FORMAT_SOUND;
        return sound_inspect(file->name, &file->contents, &file->sound);
    }
    bool is_foreign = foreign_image_name(bytes, size) &&
                      (file->format != CLAVE_FORMAT_TABLE || !may_be_text(&file->contents));
    if (is_foreign || file->format == CLAVE_FORMAT_IMAGE)
        return refuse_image(file->name, bytes, size);
    if (file->format == CLAVE_FORMAT_UNKNOWN)
        file->format = CLAVE_FORMAT_TABLE;
    file->columns = format_of(path) ? format_of(path)->columns : NULL;
    if (size > strlen(PARQUET_SIGNATURE) &&
        memcmp(bytes, PARQUET_SIGNATURE, strlen(PARQUET_SIGNATURE)) == 0 &&
        !may_be_text(&file->contents))
        file->columns = &parquet_format;
    return CLAVE_OK;
}

clave_status clave_file_open(const char *path, clave_file **out)
{
    *out = NULL;
    const char *name = file_input_name(path);
    clave_file *file = calloc(1, sizeof *file + strlen(name) + 1);
    if (!file)
        return FAIL_NO_MEMORY();
    memcpy(file->name, name, strlen(name) + 1);
    clave_status status = file_load(path, &file->contents);
    if (status == CLAVE_OK)
        status = find_format(path, file);
    if (status == CLAVE_OK)
        *out = file;
    else
        clave_file_release(file);
    return status;
}

clave_format clave_file_format(const clave_file *file)
{
    return file->format;
}

const clave_sound *clave_file_sound(const clave_file *file)
{
    return &file->sound;
}

int32_t clave_file_is_compressed(const clave_file *file)
{
    return file->is_compressed;
}

clave_status clave_file_expand(clave_file *file, clave_context *context)
{
    if (!file->is_compressed)
        return CLAVE_OK;
    file->is_compressed = false;
    return lz4_expand(context, file->name, &file->contents);
}

clave_status clave_file_read(clave_file *file, clave_context *context, clave_array **out)
{
    *out = NULL;
    if (file->is_compressed)
        TRY(lz4_read_npy(context, file->name, &file->contents, out));
    if (*out)
        return CLAVE_OK;
    TRY(clave_file_expand(file, context));
    FileContents contents = file_take_contents(file);
    if (file->format != CLAVE_FORMAT_IMAGE && file->format != CLAVE_FORMAT_SOUND)
        return npy_read(context, file->name, contents, out);
    clave_status status =
        file->format == CLAVE_FORMAT_SOUND
            ? sound_read(context, file->name, &contents, out)
            : image_decode(context, file->name, contents.bytes, contents.size, out);
    file_unload(&contents);
    return status;
}

void clave_file_release(clave_file *file)
{
    if (file)
        file_unload(&file->contents);
    free(file);
}
