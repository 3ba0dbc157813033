#include "messages.h"

#include "core/text.h"

#include <clave/unstable/file_safety.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdlib.h>

static bool is_silent;

clave_status blame_inputs(clave_status status)
{
    return status == CLAVE_OK || clave_inputs_check(NULL) == CLAVE_OK ? status : CLAVE_ERROR_FILE;
}

/* The bytes of the first character, or 0 unless it is UTF-8 that a terminal would only show. */
static size_t plain_length(const unsigned char *text)
{
    if (*text < 0x80)
        return (*text >= ' ' && *text != 0x7f) || *text == '\t' || *text == '\n' ||
               (*text == '\r' && text[1] == '\n');
    uint32_t code_point;
    size_t length = text_code_point(text, &code_point);
    return code_point < 0xa0 ? 0 : length;
}

static void put_plain(FILE *stream, const unsigned char *text)
{
    while (*text) {
        size_t run = 0;
        for (size_t length; (length = plain_length(text + run));)
            run += length;
        fwrite(text, 1, run, stream);
        text += run;
        if (*text)
            fprintf(stream, "\\x%02x", *text++);
    }
}

void print_plain(FILE *stream, const char *format, ...)
{
    /* Room for any message, which may be that memory has run out. */
    char small[2 * MESSAGE_CAPACITY];
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(small, sizeof small, format, arguments);
    va_end(arguments);
    char *large = length >= (int)sizeof small ? malloc((size_t)length + 1) : NULL;
    if (large) {
        va_start(arguments, format);
        vsnprintf(large, (size_t)length + 1, format, arguments);
        va_end(arguments);
    }
    put_plain(stream, (const unsigned char *)(large ? large : small));
    free(large);
}

void tell(const char *format, ...)
{
    char message[MESSAGE_CAPACITY];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    if (!is_silent)
        print_plain(stderr, "clave: %s\n", message);
}

void tell_nothing(void)
{
    is_silent = true;
}
