#include "io/format.h"

#include "core/error.h"
#include "core/file/file.h"
#include "core/path.h"
#include "core/text.h"
#include "io/npz/npz.h"
#include "io/parquet/parquet.h"

#include <stdio.h>
#include <string.h>

#define COMPRESSED_SUFFIX ".lz4"

static const Format formats[] = {
    {"npy", CLAVE_FORMAT_NPY},
    {"csv", CLAVE_FORMAT_TABLE, ','},
    {"tsv", CLAVE_FORMAT_TABLE, '\t'},
    {"txt", CLAVE_FORMAT_TABLE, ' '},
    {"dat", CLAVE_FORMAT_TABLE, ' '},
    {"", CLAVE_FORMAT_TABLE, ','},
    {"npz", CLAVE_FORMAT_TABLE, .columns = &npz_format},
    {"parquet", CLAVE_FORMAT_TABLE, .columns = &parquet_format},
    {"wav", CLAVE_FORMAT_SOUND},
    {"png", CLAVE_FORMAT_IMAGE, .codec = &codec_for_png},
    {"jpg", CLAVE_FORMAT_IMAGE, .codec = &codec_for_jpeg},
    {"jpeg", CLAVE_FORMAT_IMAGE, .codec = &codec_for_jpeg},
    {"webp", CLAVE_FORMAT_IMAGE, .codec = &codec_for_webp},
    {"tif", CLAVE_FORMAT_IMAGE, .codec = &codec_for_tiff},
    {"tiff", CLAVE_FORMAT_IMAGE, .codec = &codec_for_tiff},
    {"bmp", CLAVE_FORMAT_IMAGE, .codec = &codec_for_bmp},
};

const Format *format_named(const char *extension)
{
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (text_equals_any_case(extension, formats[i].extension))
            return &formats[i];
    return NULL;
}

bool is_compressed_path(const char *path)
{
    size_t length = strlen(path), suffix = strlen(COMPRESSED_SUFFIX);
    return length >= suffix && text_contains_any_case(path + length - suffix, COMPRESSED_SUFFIX);
}

const Format *format_of(const char *path)
{
    bool is_compressed = is_compressed_path(path);
    size_t end = strlen(path) - (is_compressed ? strlen(COMPRESSED_SUFFIX) : 0), start = end;
    while (start && !strchr("." PATH_SEPARATORS, path[start - 1]))
        start--;
    char extension[16] = "";
    if (start && path[start - 1] == '.')
        snprintf(extension, sizeof extension, "%.*s", (int)(end - start), path + start);
    const Format *format = format_named(extension);
    return format && (format->codec || format->columns || format->kind == CLAVE_FORMAT_SOUND) &&
                   is_compressed
               ? NULL
               : format;
}

clave_format clave_format_of(const char *path)
{
    const Format *format = format_of(path);
    return format ? format->kind : CLAVE_FORMAT_UNKNOWN;
}

clave_status clave_file_check(const char *path)
{
    return file_check_readable(path);
}
