/* An array's bytes, as the LZ4 kernels can take them. The caller holds the lock. */
#ifndef CLAVE_LZ4_INPUT_H
#define CLAVE_LZ4_INPUT_H

#include "lz4/span.h"
#include "runtime/context.h"

/* Waits for the array. `held` keeps the bytes alive: release it, even after a failure. */
clave_status lz4_input_open(clave_array *handle, Array *held, Span *out);

#endif
