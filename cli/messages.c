#include "messages.h"

#include <clave/unstable/core.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>

static bool is_silent;

void set_error(const char *format, ...)
{
    char message[MESSAGE_CAPACITY];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    clave_error_set(message);
}

void tell(const char *format, ...)
{
    char message[MESSAGE_CAPACITY];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    if (!is_silent)
        fprintf(stderr, "clave: %s\n", message);
}

void tell_nothing(void)
{
    is_silent = true;
}
