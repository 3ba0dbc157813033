/* Stages: for shapes that depend on the data, and for loops that are more than one kernel.
 *
 * Checking pauses, and the plan then computes just the nodes that it paused for. The runtime runs
 * it, adds those to the request as carried inputs, and asks for a plan again. This time checking
 * finds them there, and goes on. */
#ifndef CLAVE_COMPILER_IR_BUILDER_AWAIT_H
#define CLAVE_COMPILER_IR_BUILDER_AWAIT_H

#include "compiler/ir/graph.h"

/* The value of `size`, which is one i64. Each of the `arrays` is replaced by its carried copy. The
 * first of them is a vector, and keeps only `size` elements. */
int64_t graph_await(Graph *graph, Node *size, Node **arrays, size_t count);

/* Replaces each node, unless it is NULL, by its carried copy, for which the host does not wait.
 * A NULL is replaced by what graph_carry_again has put in its place, if anything. */
void graph_carry(Graph *graph, Node **nodes, size_t count);

/* How many carried inputs checking has come to. */
size_t graph_carried_count(const Graph *graph);

/* Pauses, and puts these in the place of the carried inputs from number `first` on. */
_Noreturn void graph_carry_again(Graph *graph, size_t first, Node *const *nodes, size_t count);

#endif
