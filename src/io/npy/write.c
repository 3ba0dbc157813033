#include "io/npy/npy.h"

#include "base/error.h"
#include "io/elements.h"

#include <clave/unstable/core.h>
#include <stdio.h>
#include <string.h>

/* Room for the longest shape. NumPy starts the data at a multiple of 64 bytes too. */
enum { HEADER_CAPACITY = 320, DATA_ALIGNMENT = 64, WIDENED_AT_ONCE = 16384 };

static clave_status write_header(Draft *draft, clave_type type, size_t rank, const int64_t *shape)
{
    char header[HEADER_CAPACITY] = NPY_SIGNATURE "\x01";
    const size_t start = NPY_SIGNATURE_SIZE + 4, element_size = clave_type_size(type);
    size_t size = start;
    size += (size_t)snprintf(header + size, sizeof header - size,
                             "{'descr': '%c%c%zu', 'fortran_order': False, 'shape': (",
                             element_size == 1 ? '|' : npy_native_order(), NPY_KINDS[type],
                             element_size);
    for (size_t axis = 0; axis < rank; axis++)
        size += (size_t)snprintf(header + size, sizeof header - size, "%s%lld", axis ? ", " : "",
                                 (long long)shape[axis]);
    size += (size_t)snprintf(header + size, sizeof header - size, "%s), }", rank == 1 ? "," : "");
    while ((size + 1) % DATA_ALIGNMENT)
        header[size++] = ' ';
    header[size++] = '\n';
    header[start - 2] = (char)((size - start) & 0xFF);
    header[start - 1] = (char)((size - start) >> 8);
    return draft_write(draft, header, size);
}

static clave_status write_widened(Draft *draft, clave_type type, const void *elements, size_t count)
{
    float values[WIDENED_AT_ONCE];
    for (size_t first = 0; first < count; first += COUNT_OF(values)) {
        size_t length = count - first < COUNT_OF(values) ? count - first : COUNT_OF(values);
        for (size_t i = 0; i < length; i++)
            values[i] = storage_element(type, elements, first + i);
        TRY(draft_write(draft, values, length * sizeof *values));
    }
    return CLAVE_OK;
}

clave_status npy_write(Draft *draft, clave_array *array)
{
    if (clave_array_words(array, NULL))
        return FAIL(CLAVE_ERROR_ARGUMENT, "the result is text, so save it as .csv, not as '%s'",
                    draft_name(draft));
    clave_type type = clave_array_type(array);
    size_t count = (size_t)clave_array_size(array);
    DraftFilter *filter = is_storage_type(type) ? NULL : draft_filter(draft);
    const void *elements = NULL;
    if (!filter)
        TRY(clave_array_map(array, &elements));
    TRY(write_header(draft, is_storage_type(type) ? CLAVE_F32 : type, clave_array_rank(array),
                     clave_array_shape(array)));
    if (filter)
        return filter->write_array(filter, array);
    if (is_storage_type(type))
        return write_widened(draft, type, elements, count);
    return draft_write(draft, elements, count * clave_type_size(type));
}
