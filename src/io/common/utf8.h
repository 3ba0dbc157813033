/* Checking UTF-8, at the speed of memory, and finding its control characters. */
#ifndef CLAVE_IO_COMMON_UTF8_H
#define CLAVE_IO_COMMON_UTF8_H

#include <stdbool.h>
#include <stddef.h>

bool utf8_is_valid(const char *begin, const char *end);

/* The same for a whole file, on all cores. */
bool utf8_is_all_valid(const char *begin, const char *end);

static inline bool utf8_is_continuation(char byte)
{
    return (byte & 0xC0) == 0x80;
}

/* The bytes of the control character at `at`, of either range; or 0 if it is none. */
static inline size_t utf8_control_size(const char *at, const char *end)
{
    if ((unsigned char)*at < ' ' || *at == '\x7F')
        return 1;
    return *at == '\xC2' && at + 1 < end && (at[1] & 0xE0) == 0x80 ? 2 : 0;
}

#endif
