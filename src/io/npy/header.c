#include "io/npy/npy.h"

#include "core/error.h"
#include "io/npy/type.h"

#include <string.h>

static clave_status parse_type(Cursor *cursor, NpyHeader *header)
{
    if (!cursor_take(cursor, "[")) {
        TRY(npy_take_type(cursor, header));
        header->fields = NULL;
        return CLAVE_OK;
    }
    if (!header->fields)
        return FAIL(CLAVE_ERROR_FILE, "holds a structured array, which suits only a kernel's "
                                      "struct; save each field as its own array");
    return npy_take_fields(cursor, header->fields, &header->item_bytes);
}

static clave_status parse_shape(Cursor *cursor, NpyHeader *header)
{
    return cursor_take_shape(cursor, &header->rank, header->shape);
}

static clave_status parse_order(Cursor *cursor, NpyHeader *header)
{
    header->is_fortran = cursor_take(cursor, "True");
    return header->is_fortran || cursor_take(cursor, "False") ? CLAVE_OK : npy_fail_damaged();
}

static clave_status parse_dictionary(Cursor *cursor, NpyHeader *header)
{
    static const struct {
        const char *key;
        clave_status (*parse)(Cursor *cursor, NpyHeader *header);
    } entries[] = {{"descr", parse_type}, {"fortran_order", parse_order}, {"shape", parse_shape}};
    unsigned seen = 0;
    if (!cursor_take(cursor, "{"))
        return npy_fail_damaged();
    for (; !cursor_take(cursor, "}"); cursor_take(cursor, ",")) {
        char key[STRING_CAPACITY];
        if (!cursor_take_string(cursor, key) || !cursor_take(cursor, ":"))
            return npy_fail_damaged();
        size_t entry = 0;
        while (entry < COUNT_OF(entries) && strcmp(key, entries[entry].key) != 0)
            entry++;
        if (entry == COUNT_OF(entries))
            return npy_fail_damaged();
        TRY(entries[entry].parse(cursor, header));
        seen |= 1U << entry;
    }
    return seen + 1 == 1U << COUNT_OF(entries) ? CLAVE_OK : npy_fail_damaged();
}

static clave_status measure_data(NpyHeader *header, size_t available)
{
    int64_t bytes = (int64_t)header->item_bytes;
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

clave_status npy_parse_with_fields(const char *bytes, size_t size, NpyFields *fields,
                                   NpyHeader *header)
{
    *header = (NpyHeader){.fields = fields};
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

clave_status npy_parse_header(const char *bytes, size_t size, NpyHeader *header)
{
    return npy_parse_with_fields(bytes, size, NULL, header);
}
