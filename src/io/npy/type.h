/* The type in a .npy header, in any of NumPy's spellings: "<f4", "<f", "float32" or "single". */
#ifndef CLAVE_IO_NPY_TYPE_H
#define CLAVE_IO_NPY_TYPE_H

#include "io/npy/literal.h"
#include "io/npy/npy.h"

clave_status npy_take_type(Cursor *cursor, NpyHeader *header);

/* A list of fields, from after its opening bracket. Runs under arena_attempt. */
clave_status npy_take_fields(Cursor *cursor, NpyFields *fields, size_t *record_bytes);

#endif
