/* Building a loop inside a kernel. */
#ifndef CLAVE_COMPILER_IR_BUILDER_LOOP_H
#define CLAVE_COMPILER_IR_BUILDER_LOOP_H

#include "compiler/ir/loop.h"

/* All nodes made from here until loop_close may be its body. */
Loop *loop_open(Graph *graph);
/* Returns its index. The caller makes `next` from `carried`. */
size_t loop_add_variable(Graph *graph, Loop *loop, Node *initial);
/* Whether one can stand where the other does. */
bool loop_values_agree(const Node *a, const Node *b);
/* By id, whether each node so far follows from the placeholders. */
const bool *loop_followers(const Graph *graph, const Loop *loop);

/* Gives each variable its outcome after `count` rounds, or returns false if they are not per
 * element. `count` is a number. */
bool loop_close(Graph *graph, Loop *loop, Node *count);

/* For loop_close, the part that is about numbers. `is_in_body` is by node id. */
bool loop_run_numbers(Graph *graph, Loop *loop, Node *count, const bool *is_in_body);

#endif
