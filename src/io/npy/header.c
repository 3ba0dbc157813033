#include "io/npy/npy.h"

#include "base/error.h"

#include <string.h>

typedef struct Cursor {
    const char *at, *end;
} Cursor;

static clave_status fail_damaged(void)
{
    return FAIL(CLAVE_ERROR_FILE, "has a damaged .npy header; save it again with numpy.save");
}

static void skip_spaces(Cursor *cursor)
{
    while (cursor->at < cursor->end && *cursor->at && strchr(" \t\r\n", *cursor->at))
        cursor->at++;
}

static bool take(Cursor *cursor, const char *word)
{
    skip_spaces(cursor);
    size_t length = strlen(word);
    if ((size_t)(cursor->end - cursor->at) < length || memcmp(cursor->at, word, length) != 0)
        return false;
    cursor->at += length;
    return true;
}

enum { STRING_CAPACITY = 32 };

static bool take_string(Cursor *cursor, char string[STRING_CAPACITY])
{
    if (!take(cursor, "'") && !take(cursor, "\""))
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
    take(cursor, "L"); /* as Python 2 wrote them */
    return has_digits;
}

static const char *describe_unsupported(char kind)
{
    switch (kind) {
    case 'c':
        return "complex numbers; save .real and .imag as two arrays";
    case 'O':
        return "Python objects; convert it with .astype(float) before saving";
    case 'S':
    case 'U':
        return "text; convert it with .astype(float) before saving";
    case 'M':
    case 'm':
        return "dates or durations; convert it with .astype('int64') before saving";
    default:
        return "a type that Clave lacks; convert it with .astype(float) before saving";
    }
}

static clave_status parse_type(Cursor *cursor, NpyHeader *header)
{
    char text[STRING_CAPACITY];
    if (take(cursor, "["))
        return FAIL(CLAVE_ERROR_FILE, "holds a structured array; save each field as its own array");
    if (!take_string(cursor, text))
        return fail_damaged();
    const char *code = text + (text[0] && strchr("<>|=", text[0]));
    header->is_swapped = (text[0] == '<' || text[0] == '>') && text[0] != npy_native_order();
    for (header->type = CLAVE_BOOL; header->type <= CLAVE_F64; header->type++)
        if (code[0] == NPY_KINDS[header->type] &&
            code[1] == '0' + (int)clave_type_size(header->type) && !code[2])
            return CLAVE_OK;
    return FAIL(CLAVE_ERROR_FILE, "holds %s", describe_unsupported(code[0]));
}

static clave_status parse_order(Cursor *cursor, NpyHeader *header)
{
    header->is_fortran = take(cursor, "True");
    return header->is_fortran || take(cursor, "False") ? CLAVE_OK : fail_damaged();
}

static clave_status parse_shape(Cursor *cursor, NpyHeader *header)
{
    if (!take(cursor, "("))
        return fail_damaged();
    for (header->rank = 0; !take(cursor, ")"); take(cursor, ",")) {
        int64_t length;
        if (!take_length(cursor, &length))
            return fail_damaged();
        if (header->rank == CLAVE_MAX_RANK)
            return FAIL(CLAVE_ERROR_FILE, "has more than %d dimensions; reshape it before saving",
                        CLAVE_MAX_RANK);
        header->shape[header->rank++] = length;
    }
    return CLAVE_OK;
}

static clave_status parse_dictionary(Cursor *cursor, NpyHeader *header)
{
    static const struct {
        const char *key;
        clave_status (*parse)(Cursor *cursor, NpyHeader *header);
    } entries[] = {{"descr", parse_type}, {"fortran_order", parse_order}, {"shape", parse_shape}};
    unsigned seen = 0;
    if (!take(cursor, "{"))
        return fail_damaged();
    for (; !take(cursor, "}"); take(cursor, ",")) {
        char key[STRING_CAPACITY];
        if (!take_string(cursor, key) || !take(cursor, ":"))
            return fail_damaged();
        size_t entry = 0;
        while (entry < COUNT_OF(entries) && strcmp(key, entries[entry].key) != 0)
            entry++;
        if (entry == COUNT_OF(entries))
            return fail_damaged();
        TRY(entries[entry].parse(cursor, header));
        seen |= 1U << entry;
    }
    return seen + 1 == 1U << COUNT_OF(entries) ? CLAVE_OK : fail_damaged();
}

static clave_status measure_data(NpyHeader *header, size_t available)
{
    int64_t bytes = (int64_t)clave_type_size(header->type);
    bool is_empty = false;
    for (size_t axis = 0; axis < header->rank; axis++) {
        int64_t length = header->shape[axis];
        if (length && bytes > INT64_MAX / length)
            return FAIL(CLAVE_ERROR_FILE, "has a damaged .npy header: its shape is too large, "
                                          "past the limit of 2^59 elements");
        is_empty |= length == 0;
        bytes *= length ? length : 1;
    }
    if (!is_empty && (uint64_t)bytes > available)
        return FAIL(CLAVE_ERROR_FILE,
                    "is truncated: its shape needs %lld bytes of data, and it has %zu",
                    (long long)bytes, available);
    header->data_size = is_empty ? 0 : (size_t)bytes;
    return CLAVE_OK;
}

clave_status npy_parse_header(const char *bytes, size_t size, NpyHeader *header)
{
    *header = (NpyHeader){0};
    if (size < NPY_SIGNATURE_SIZE + 2 || memcmp(bytes, NPY_SIGNATURE, NPY_SIGNATURE_SIZE) != 0)
        return FAIL(CLAVE_ERROR_FILE, "is not a .npy file; write one with numpy.save");
    unsigned version = (uint8_t)bytes[NPY_SIGNATURE_SIZE];
    if (version < 1 || version > 3)
        return FAIL(CLAVE_ERROR_FILE, "has .npy version %u; Clave reads versions 1 to 3", version);
    size_t length_offset = NPY_SIGNATURE_SIZE + 2, start = length_offset + (version == 1 ? 2 : 4);
    size_t length = 0;
    for (size_t i = start; start <= size && i-- > length_offset;)
        length = length << 8 | (uint8_t)bytes[i];
    if (start > size || length > size - start)
        return FAIL(CLAVE_ERROR_FILE, "is truncated: it ends inside its header");
    header->data_offset = start + length;
    TRY(parse_dictionary(&(Cursor){bytes + start, bytes + header->data_offset}, header));
    return measure_data(header, size - header->data_offset);
}
