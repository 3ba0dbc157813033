/* Building a loop inside a kernel. */
#ifndef CLAVE_COMPILER_IR_BUILDER_LOOP_H
#define CLAVE_COMPILER_IR_BUILDER_LOOP_H

#include "compiler/ir/builder/builder.h"
#include "compiler/ir/loop.h"

/* All nodes made from here until loop_close may be its body. */
Loop *loop_open(Builder *builder);
/* Returns its index. The caller makes `next` from `carried`. */
size_t loop_add_variable(Builder *builder, Loop *loop, Node *initial);
/* Whether one can stand where the other does. */
bool loop_values_agree(const Node *a, const Node *b);
/* By id, whether each node so far follows from the placeholders. */
const bool *loop_followers(const Builder *builder, const Loop *loop);

/* Gives each variable its outcome after `count` rounds, or returns false if they are not per
 * element. `count` is a number. */
bool loop_close(Builder *builder, Loop *loop, Node *count);

/* For loop_close, the part that is about numbers. `is_in_body` is by node id. */
bool loop_run_numbers(Builder *builder, Loop *loop, Node *count, const bool *is_in_body);

#endif
