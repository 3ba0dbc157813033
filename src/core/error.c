#include "core/error.h"

#include <clave/unstable/core.h>
#include <stdarg.h>
#include <stdio.h>

void error_format(const char *format, ...)
{
    char message[4096];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    clave_error_set(message);
}
