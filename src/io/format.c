#include "io/format.h"

#include "base/error.h"
#include "base/file.h"
#include "base/text.h"

#include <string.h>

static const Format formats[] = {
    {"npy", CLAVE_FORMAT_NPY},
    {"csv", CLAVE_FORMAT_TABLE, ','},
    {"tsv", CLAVE_FORMAT_TABLE, '\t'},
    {"txt", CLAVE_FORMAT_TABLE, ' '},
    {"dat", CLAVE_FORMAT_TABLE, ' '},
    {"", CLAVE_FORMAT_TABLE, ','},
    {"png", CLAVE_FORMAT_IMAGE, .codec = &codec_for_png},
    {"jpg", CLAVE_FORMAT_IMAGE, .codec = &codec_for_jpeg},
    {"jpeg", CLAVE_FORMAT_IMAGE, .codec = &codec_for_jpeg},
};

const Format *format_named(const char *extension)
{
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (strlen(extension) == strlen(formats[i].extension) &&
            text_contains_any_case(extension, formats[i].extension))
            return &formats[i];
    return NULL;
}

const Format *format_of(const char *path)
{
    const char *dot = strrchr(path, '.');
    return format_named(dot && !strchr(dot, '/') ? dot + 1 : "");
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
