/* The runtime's side of compiler/ir/builder/complex.h: no plan sees a complex array. */
#ifndef CLAVE_RUNTIME_COMPLEX_PAIRS_H
#define CLAVE_RUNTIME_COMPLEX_PAIRS_H

#include "compiler/ir/request.h"
#include "runtime/array/array.h"

/* The same storage, as real pairs if it is complex. It takes no reference. */
Array array_as_pairs(const Array *array);
/* The other way, for a dense result. */
void array_join_pairs(Array *pairs);

/* Puts pairs, which last as long as the arena, in the place of the request's complex arrays. */
clave_status request_pass_pairs(Request *request, Arena *arena);

#endif
