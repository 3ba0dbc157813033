/* NumPy's .npy format: a signature, a version, a Python dictionary as text, then the elements. */
#ifndef CLAVE_IO_NPY_H
#define CLAVE_IO_NPY_H

#include "base/file.h"

#define NPY_SIGNATURE "\x93NUMPY"
enum { NPY_SIGNATURE_SIZE = sizeof NPY_SIGNATURE - 1 };

/* NumPy's letter for each type from CLAVE_BOOL to CLAVE_F64. The size in bytes follows it. */
#define NPY_KINDS "biiiiuuuufff"

static inline char npy_native_order(void)
{
    const uint16_t one = 1;
    return *(const char *)&one ? '<' : '>';
}

typedef struct NpyHeader {
    clave_type type;
    bool is_swapped, is_fortran;
    size_t rank;
    int64_t shape[CLAVE_MAX_RANK];
    size_t data_offset, data_size; /* in bytes, and within the file */
} NpyHeader;

/* A failure's message continues a sentence that begins with the file's name. */
clave_status npy_parse_header(const char *bytes, size_t size, NpyHeader *header);

/* Takes over the contents, even on failure. */
clave_status npy_read(clave_context *context, const char *name, FileContents contents,
                      clave_array **out);
clave_status npy_write(Draft *draft, clave_array *array);

/* The same in two steps. The elements may be some of the rows of the array that the header has. */
typedef struct NpyExtent {
    uint64_t header_bytes, row_bytes;
} NpyExtent;

clave_status npy_write_header(Draft *draft, const clave_array *array, NpyExtent *extent);
clave_status npy_write_elements(Draft *draft, clave_array *array);

#endif
