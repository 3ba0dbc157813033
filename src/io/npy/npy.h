/* NumPy's .npy format: a signature, a version, a Python dictionary as text, then the elements. */
#ifndef CLAVE_IO_NPY_NPY_H
#define CLAVE_IO_NPY_NPY_H

#include "core/arena.h"
#include "core/date.h"
#include "core/dictionary.h"
#include "core/file/file.h"

#include <clave/unstable/records.h>

#define NPY_SIGNATURE "\x93NUMPY"
enum { NPY_SIGNATURE_SIZE = sizeof NPY_SIGNATURE - 1 };

/* NumPy's letter for each type from CLAVE_BOOL to CLAVE_F64. The size in bytes follows it. */
#define NPY_KINDS "biiiiuuuufff--cc"

static inline char npy_native_order(void)
{
    const uint16_t one = 1;
    return *(const char *)&one ? '<' : '>';
}

typedef struct NpySlot {
    clave_record_slot place;
    bool is_swapped;
} NpySlot;

/* The numbers of a record. Starts as {arena}. */
typedef struct NpyFields {
    Arena *arena;
    LIST(NpySlot) slots;
    double slots_made; /* at every level of nesting, which bounds the work */
} NpyFields;

typedef struct NpyHeader {
    clave_type type;
    TimeType time;
    size_t character_bytes; /* of strings, which have no type either: 1 or 4; otherwise 0 */
    NpyFields *fields;      /* NULL unless it has records, and so no type */
    size_t item_bytes;
    bool is_swapped, is_fortran;
    size_t rank;
    int64_t shape[CLAVE_MAX_RANK];
    size_t data_offset, data_size; /* in bytes, and within the file */
} NpyHeader;

/* A failure's message continues a sentence that begins with the file's name. */
clave_status npy_parse_header(const char *bytes, size_t size, NpyHeader *header);
/* The same, but records are allowed, and give `fields` its slots. Runs under arena_attempt. */
clave_status npy_parse_with_fields(const char *bytes, size_t size, NpyFields *fields,
                                   NpyHeader *header);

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

/* A header in memory. The elements are then those of the array, unless that has a storage type. */
enum { NPY_PLAIN_HEADER_CAPACITY = 384 };
clave_status npy_format_header(const Draft *draft, const clave_array *array,
                               char header[NPY_PLAIN_HEADER_CAPACITY], size_t *size);

size_t npy_format_dictionary(char *header, const char *type, size_t rank, const int64_t *shape);

/* strings.c */
/* A whole file, in the arena. */
clave_status npy_format_strings(Arena *arena, const Draft *draft, clave_array *text, Bytes *out);
clave_status npy_read_strings(clave_context *context, const char *name, const NpyHeader *header,
                              const char *data, clave_array **out);

/* `type` is the Python literal that describes an element. */
clave_status npy_write_dictionary(Draft *draft, const char *type, size_t rank, const int64_t *shape,
                                  uint64_t *bytes);

/* The literal for a number, such as '<f4'. */
typedef struct NpyTypeText {
    char text[32];
} NpyTypeText;

NpyTypeText npy_type_text(clave_type type);

#endif
