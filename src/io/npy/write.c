#include "io/npy/npy.h"

#include "core/error.h"
#include "io/common/elements.h"

#include <clave/unstable/core.h>
#include <stdio.h>
#include <string.h>

/* Room for all but the type. NumPy starts the data at a multiple of 64 bytes too. */
enum { HEADER_CAPACITY = 320, DATA_ALIGNMENT = 64, WIDENED_AT_ONCE = 16384 };

NpyTypeText npy_type_text(clave_type type)
{
    NpyTypeText out;
    size_t size = clave_type_size(type);
    snprintf(out.text, sizeof out.text, "'%c%c%zu'", size == 1 ? '|' : npy_native_order(),
             NPY_KINDS[type], size);
    return out;
}

size_t npy_format_dictionary(char *header, const char *type, size_t rank, const int64_t *shape)
{
    const size_t start = NPY_SIGNATURE_SIZE + 4, capacity = HEADER_CAPACITY + strlen(type);
    memcpy(header, NPY_SIGNATURE "\x01", NPY_SIGNATURE_SIZE + 2);
    size_t size = start;
    size += (size_t)snprintf(header + size, capacity - size,
                             "{'descr': %s, 'fortran_order': False, 'shape': (", type);
    for (size_t axis = 0; axis < rank; axis++)
        size += (size_t)snprintf(header + size, capacity - size, "%s%lld", axis ? ", " : "",
                                 (long long)shape[axis]);
    size += (size_t)snprintf(header + size, capacity - size, "%s), }", rank == 1 ? "," : "");
    while ((size + 1) % DATA_ALIGNMENT)
        header[size++] = ' ';
    header[size++] = '\n';
    header[start - 2] = (char)((size - start) & 0xFF);
    header[start - 1] = (char)((size - start) >> 8);
    return size;
}

clave_status npy_write_dictionary(Draft *draft, const char *type, size_t rank, const int64_t *shape,
                                  uint64_t *bytes)
{
    if (HEADER_CAPACITY + strlen(type) > UINT16_MAX)
        return FAIL(CLAVE_ERROR_ARGUMENT, "the struct has too many fields for '%s'",
                    draft_name(draft));
    char header[UINT16_MAX];
    *bytes = npy_format_dictionary(header, type, rank, shape);
    return draft_write(draft, header, (size_t)*bytes);
}

static clave_type saved_type(const clave_array *array)
{
    return is_storage_type(clave_array_type(array)) ? CLAVE_F32 : clave_array_type(array);
}

clave_status npy_format_header(const Draft *draft, const clave_array *array,
                               char header[NPY_PLAIN_HEADER_CAPACITY], size_t *size)
{
    if (clave_array_words(array, NULL))
        return FAIL(CLAVE_ERROR_ARGUMENT,
                    "the result is text, so save it as .csv, .parquet or .npz, not as '%s'",
                    draft_name(draft));
    NpyTypeText type = npy_type_text(saved_type(array));
    TimeType time = time_type_named(clave_array_time(array));
    if (time.kind)
        snprintf(type.text, sizeof type.text, "'%c%c8[%s]'", npy_native_order(),
                 time.kind == DATETIME ? 'M' : 'm', time_units[time.unit].symbol);
    *size =
        npy_format_dictionary(header, type.text, clave_array_rank(array), clave_array_shape(array));
    return CLAVE_OK;
}

clave_status npy_write_header(Draft *draft, const clave_array *array, NpyExtent *extent)
{
    char header[NPY_PLAIN_HEADER_CAPACITY];
    size_t size = 0;
    TRY(npy_format_header(draft, array, header, &size));
    *extent = (NpyExtent){size, clave_type_size(saved_type(array))};
    for (size_t axis = 1; axis < clave_array_rank(array); axis++)
        extent->row_bytes *= (uint64_t)clave_array_shape(array)[axis];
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

clave_status npy_write_elements(Draft *draft, clave_array *array)
{
    clave_type type = clave_array_type(array);
    size_t count = (size_t)clave_array_size(array);
    DraftFilter *filter = draft_filter(draft);
    if (filter && !is_storage_type(type))
        return filter->write_array(filter, array);
    const void *elements;
    TRY(clave_array_map(array, &elements));
    return is_storage_type(type) ? write_widened(draft, type, elements, count)
                                 : draft_write(draft, elements, count * clave_type_size(type));
}

/* A fault shows before anything is written, since a pipe cannot take it back. */
clave_status npy_write(Draft *draft, clave_array *array)
{
    TRY(clave_array_wait(array));
    TRY(npy_write_header(draft, array, &(NpyExtent){0}));
    return npy_write_elements(draft, array);
}
