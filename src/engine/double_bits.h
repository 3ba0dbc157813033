/* The engine's side of compiler/ir/builder/doubles.h. */
#ifndef CLAVE_ENGINE_DOUBLE_BITS_H
#define CLAVE_ENGINE_DOUBLE_BITS_H

#include "array/array.h"
#include "compiler/ir/request.h"

/* The same storage, as u64 if it holds f64 and the device has no double. It takes no reference. */
Array array_as_device_sees(const Queue *queue, const Array *array);

/* Puts such arrays, which last as long as the arena, in the place of the request's own. */
clave_status request_pass_double_bits(Request *request, const Queue *queue, Arena *arena);

#endif
