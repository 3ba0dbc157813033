/* The runtime's side of compiler/ir/builder/doubles.h. */
#ifndef CLAVE_RUNTIME_DOUBLE_BITS_H
#define CLAVE_RUNTIME_DOUBLE_BITS_H

#include "compiler/ir/request.h"
#include "runtime/array/array.h"

/* As array_as_pairs, and as u64 if it holds f64, which any device can copy. It takes no
 * reference. */
Array array_as_bits(const Array *array);

/* Puts such arrays, which last as long as the arena, in the place of the request's own. */
clave_status request_pass_double_bits(Request *request, const Executor *executor, Arena *arena);

#endif
