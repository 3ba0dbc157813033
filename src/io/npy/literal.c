#include "io/npy/literal.h"

#include "core/error.h"

#include <string.h>

clave_status npy_fail_damaged(void)
{
    return FAIL(CLAVE_ERROR_FILE, "has a damaged .npy header; save it again with numpy.save");
}

static void skip_spaces(Cursor *cursor)
{
    while (cursor->at < cursor->end && *cursor->at && strchr(" \t\r\n", *cursor->at))
        cursor->at++;
}

bool cursor_take(Cursor *cursor, const char *word)
{
    skip_spaces(cursor);
    size_t length = strlen(word);
    if ((size_t)(cursor->end - cursor->at) < length || memcmp(cursor->at, word, length) != 0)
        return false;
    cursor->at += length;
    return true;
}

bool cursor_take_string(Cursor *cursor, char string[STRING_CAPACITY])
{
    if (!cursor_take(cursor, "'") && !cursor_take(cursor, "\""))
        return false;
    const char *close = memchr(cursor->at, cursor->at[-1], (size_t)(cursor->end - cursor->at));
    if (!close || close - cursor->at >= STRING_CAPACITY)
        return false;
    memset(string, 0, STRING_CAPACITY);
    memcpy(string, cursor->at, (size_t)(close - cursor->at));
    cursor->at = close + 1;
    return true;
}

static bool take_length(Cursor *cursor, int64_t *length)
{
    skip_spaces(cursor);
    const char *first = cursor->at;
    for (*length = 0; cursor->at < cursor->end && *cursor->at >= '0' && *cursor->at <= '9';) {
        if (*length >= INT64_MAX / 10)
            return false;
        *length = *length * 10 + (*cursor->at++ - '0');
    }
    bool has_digits = cursor->at > first;
    cursor_take(cursor, "L"); /* as Python 2 wrote them */
    return has_digits;
}

clave_status cursor_take_shape(Cursor *cursor, size_t *rank, int64_t shape[CLAVE_MAX_RANK])
{
    if (!cursor_take(cursor, "("))
        return npy_fail_damaged();
    for (*rank = 0; !cursor_take(cursor, ")"); cursor_take(cursor, ",")) {
        int64_t length;
        if (!take_length(cursor, &length))
            return npy_fail_damaged();
        if (*rank == CLAVE_MAX_RANK)
            return FAIL(CLAVE_ERROR_FILE, "has more than %d dimensions; reshape it before saving",
                        CLAVE_MAX_RANK);
        shape[(*rank)++] = length;
    }
    return CLAVE_OK;
}
