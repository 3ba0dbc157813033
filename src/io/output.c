#include "io/output.h"

#include "io/common/elements.h"
#include "io/image/image.h"
#include "io/lz4/lz4.h"
#include "io/npy/npy.h"
#include "io/parquet/parquet.h"
#include "io/sound/sound.h"
#include "io/table/write.h"

#include <stdlib.h>
#include <string.h>

static clave_status create(const char *path, const Format *format, clave_output **out)
{
    clave_output *output = calloc(1, sizeof *output);
    if (!output)
        return FAIL_NO_MEMORY();
    output->format = format;
    output->is_compressed = format && is_compressed_path(path);
    clave_status status = draft_create(path, &output->draft);
    if (status == CLAVE_OK)
        *out = output;
    else
        free(output);
    return status;
}

clave_status clave_output_create(const char *path, clave_output **out)
{
    *out = NULL;
    const Format *format = format_of(path);
    /* A device or a pipe has no extension to go by. A file must. */
    bool is_stream = strcmp(path, "-") == 0 || strncmp(path, "/dev/", strlen("/dev/")) == 0;
    if (!format || (!*format->extension && !is_stream))
        return FAIL(CLAVE_ERROR_FILE,
                    "cannot write '%s': unsupported file format; use .npy, .npz, .csv, .tsv, .txt, "
                    ".parquet, .wav, .png, .jpg, .webp, .tif or .bmp",
                    path);
    if (format->codec && codec_check(format->codec) != CLAVE_OK)
        return FAIL(CLAVE_ERROR_FILE, "cannot write '%s': %s", path, clave_last_error());
    if (format->columns)
        TRY(format->columns->find_library(path));
    return create(path, format, out);
}

clave_status clave_output_create_for_bytes(const char *path, clave_output **out)
{
    *out = NULL;
    return create(path, NULL, out);
}

clave_status clave_output_write_bytes(clave_output *output, const void *bytes, size_t size)
{
    return draft_write(output->draft, bytes, size);
}

static clave_status write_array(clave_output *output, clave_array *array)
{
    if (output->format->codec)
        return image_write(output->draft, output->format->codec, output->quality, array,
                           &output->looks_overexposed);
    if (output->format->kind == CLAVE_FORMAT_SOUND)
        return sound_write(output->draft, output->sound, array);
    return npy_write(output->draft, array);
}

/* The formula that makes an array what a binary format can hold; NULL if it is that already. */
static const char *conversion_for(const Format *format, const clave_array *array)
{
    TimeType time = time_type_named(clave_array_time(array));
    if (clave_array_spells_dates(array))
        return "date(a)";
    if (format->columns && is_storage_type(clave_array_type(array)))
        return "f32(a)";
    if (format->columns != &parquet_format || time.kind != DATETIME || time.unit == IN_DAYS ||
        time.unit > IN_SECONDS)
        return NULL;
    return time.unit < IN_DAYS ? "datetime(a, 'D')" : "datetime(a, 'ms')";
}

/* Each result gets a handle of its own, so that all can be mapped at once. */
static clave_status make_binary(const Format *format, clave_array *array, clave_array **out)
{
    if (clave_array_has_numerals(array) && format->columns != &parquet_format)
        return clave_array_numbers(array, out);
    const char *formula = conversion_for(format, array);
    if (!formula)
        return clave_array_share(array, out);
    clave_array *converted;
    TRY(clave_eval(clave_array_context(array), formula, 1, (const char *[]){"a"}, &array,
                   &converted));
    clave_status status = make_binary(format, converted, out);
    clave_array_release(converted);
    return status;
}

static clave_status write_binary(clave_output *output, Results results)
{
    const ColumnFormat *columns = output->format->columns;
    if (!columns && results.count > 1)
        return FAIL(CLAVE_ERROR_ARGUMENT, "'%s' can hold one array, not %zu",
                    draft_name(output->draft), results.count);
    clave_array **arrays = calloc(results.count, sizeof *arrays);
    clave_status status = arrays ? CLAVE_OK : FAIL_NO_MEMORY();
    for (size_t i = 0; i < results.count && status == CLAVE_OK; i++)
        status = make_binary(output->format, results.arrays[i], &arrays[i]);
    results.arrays = arrays;
    if (status == CLAVE_OK)
        status = columns ? columns->write(output->draft, results) : write_array(output, arrays[0]);
    for (size_t i = 0; arrays && i < results.count; i++)
        clave_array_release(arrays[i]);
    free(arrays);
    return status;
}

int32_t clave_output_is_text(const clave_output *output)
{
    return output->format && output->format->delimiter;
}

clave_status clave_output_write(clave_output *output, size_t count, const char *const *names,
                                clave_array *const *arrays)
{
    if (count == 0)
        return FAIL(CLAVE_ERROR_ARGUMENT, "there is nothing to write");
    if (output->is_compressed)
        TRY(lz4_filter_draft(output->draft, clave_array_context(arrays[0])));
    Results results = {count, names, arrays, draft_is_terminal(output->draft)};
    return clave_output_is_text(output)
               ? table_write(output->draft, output->format->delimiter, results)
               : write_binary(output, results);
}

void clave_output_set_quality(clave_output *output, int32_t quality)
{
    output->quality = quality;
}

void clave_output_set_sound(clave_output *output, const clave_sound *sound)
{
    output->sound = *sound;
}

clave_conversion clave_output_conversion(const char *path)
{
    const Format *format = format_of(path);
    return format && format->codec ? format->codec->conversion : NULL;
}

int32_t clave_output_looks_overexposed(const clave_output *output)
{
    return output->looks_overexposed;
}

clave_status clave_output_write_appended(clave_output *output, const clave_table *table,
                                         const uint8_t *keep, size_t count,
                                         const char *const *names, clave_array *const *arrays)
{
    if (count == 0 || table->row_count < 0 || table->binary)
        return FAIL(CLAVE_ERROR_ARGUMENT, "appending needs a loaded table of text and an array");
    if (!clave_output_is_text(output))
        return FAIL(CLAVE_ERROR_ARGUMENT, "'%s' cannot hold a table", draft_name(output->draft));
    if (output->is_compressed)
        TRY(lz4_filter_draft(output->draft, clave_array_context(arrays[0])));
    return table_write_appended(output->draft, output->format->delimiter, table, keep,
                                (Results){count, names, arrays, draft_is_terminal(output->draft)});
}

int32_t clave_output_is_unwanted(const clave_output *output)
{
    return draft_is_unwanted(output->draft);
}

void clave_output_restrict(clave_output *output, uint32_t mode)
{
    draft_restrict(output->draft, mode);
}

clave_status clave_output_commit(clave_output *output)
{
    return draft_commit(output->draft);
}

void clave_output_abandon(const clave_output *output)
{
    if (output)
        draft_abandon(output->draft);
}

void clave_output_release(clave_output *output)
{
    if (!output)
        return;
    draft_release(output->draft);
    free(output);
}
