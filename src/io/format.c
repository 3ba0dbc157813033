#include "io/format.h"

#include "base/error.h"
#include "base/file.h"
#include "base/text.h"

#include <string.h>

static const Format formats[] = {
    {".npy", CLAVE_FORMAT_NPY, 0},      {".csv", CLAVE_FORMAT_TABLE, ','},
    {".tsv", CLAVE_FORMAT_TABLE, '\t'}, {".txt", CLAVE_FORMAT_TABLE, ' '},
    {".dat", CLAVE_FORMAT_TABLE, ' '},  {"", CLAVE_FORMAT_TABLE, ','},
};

const Format *format_of(const char *path)
{
    const char *dot = strrchr(path, '.');
    const char *extension = dot && !strchr(dot, '/') ? dot : "";
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (strlen(extension) == strlen(formats[i].extension) &&
            text_contains_any_case(extension, formats[i].extension))
            return &formats[i];
    return NULL;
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
