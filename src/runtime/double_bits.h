/* The runtime's side of compiler/ir/builder/doubles.h. */
#ifndef CLAVE_RUNTIME_DOUBLE_BITS_H
#define CLAVE_RUNTIME_DOUBLE_BITS_H

#include "compiler/ir/request.h"
#include "runtime/array/array.h"

/* The same storage, as u64 if it holds f64 and the device has no double. It takes no reference. */
Array array_as_device_sees(const Queue *queue, const Array *array);

/* Puts such arrays, which last as long as the arena, in the place of the request's own. */
clave_status request_pass_double_bits(Request *request, const Queue *queue, Arena *arena);

#endif
