/* An array's bytes, as the LZ4 kernels can take them. The caller holds the lock. */
#ifndef CLAVE_LZ4_INPUT_H
#define CLAVE_LZ4_INPUT_H

#include "lz4/byte_range.h"
#include "runtime/context.h"

/* Waits for the array. `held` keeps the bytes alive: release it, even after a failure. */
clave_status lz4_input_open(clave_array *handle, Array *held);
/* Valid while the context's lock is held, since other work may move the array. */
ByteRange lz4_input_range(const Array *held);

#endif
