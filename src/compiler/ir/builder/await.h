/* Stages: for shapes that depend on the data, and for loops that are more than one kernel.
 *
 * Checking pauses, and the plan then computes just the nodes that it paused for. The runtime runs
 * it, adds those to the request as nameless inputs, its intermediates, and asks for a plan again.
 * This time checking finds them there, and goes on. */
#ifndef CLAVE_COMPILER_IR_BUILDER_AWAIT_H
#define CLAVE_COMPILER_IR_BUILDER_AWAIT_H

#include "compiler/ir/builder/builder.h"

/* The value of `size`, which is one i64. Each of the `arrays` is replaced by its intermediate. The
 * first of them is a vector, and keeps only `size` elements. */
int64_t builder_await(Builder *builder, Node *size, Node **arrays, size_t count);

/* Replaces each node, unless it is NULL, by its intermediate, for which the host does not wait. A
 * NULL is replaced by what builder_break_again has put in its place, if anything. */
void builder_break(Builder *builder, Node **nodes, size_t count);

/* How many intermediates checking has come to. */
size_t builder_intermediate_count(const Builder *builder);

/* Pauses, and puts these in the place of the intermediates from number `first` on. */
_Noreturn void builder_break_again(Builder *builder, size_t first, Node *const *nodes,
                                   size_t count);

#endif
