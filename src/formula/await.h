/* Shapes that depend on the data.
 *
 * Checking pauses at the first size that only the device can tell, and the plan then computes just
 * that size and the arrays that go with it. The engine runs it, adds its results to the request as
 * carried inputs, and asks for a plan again. This time checking finds them there, and goes on. */
#ifndef CLAVE_FORMULA_AWAIT_H
#define CLAVE_FORMULA_AWAIT_H

#include "formula/graph.h"

/* The value of `size`, which is one i64. Each of the `arrays` is replaced by its carried copy. The
 * first of them is a vector, and keeps only `size` elements. */
int64_t graph_await(Graph *graph, Node *size, Node **arrays, size_t count);

#endif
