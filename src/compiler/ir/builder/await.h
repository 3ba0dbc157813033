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

/* The same for any i64 with no axes, as a number that the plan does not depend on. */
Node *builder_await_number(Builder *builder, Node *value);

/* Replaces each node, unless it is NULL, by its intermediate, for which the host does not wait. A
 * NULL is replaced by what builder_break_again has put in its place, if anything. The
 * pause has only its `spent`. */
void builder_break(Builder *builder, Pause pause, Node **nodes, size_t count);

/* How many intermediates checking has come to. */
size_t builder_intermediate_count(const Builder *builder);

/* Pauses, and puts these in the place of the intermediates that are not kept. */
_Noreturn void builder_break_again(Builder *builder, Pause pause, Node *const *nodes, size_t count);

#endif
