/* Stacks of matrices in memory, and copying them from and to a job's hooks. A job's operands and
 * its result are stacks over the same leading axes. */
#ifndef CLAVE_OPS_PRODUCT_STACK_H
#define CLAVE_OPS_PRODUCT_STACK_H

#include "compiler/codegen/job.h"

typedef struct Stack {
    PlanBuffer *buffer;
    int64_t rows, columns;
    int64_t offset, matrix_step, row_step, column_step; /* in elements */
} Stack;

/* What STACK(name) declares in stack.cl. */
#define WITH_STACK(name, stack)                                                                    \
    WITH_BUFFER(name, (stack).buffer), WITH_LONG(name "_offset", (stack).offset),                  \
        WITH_LONG(name "_matrix_step", (stack).matrix_step),                                       \
        WITH_LONG(name "_row_step", (stack).row_step),                                             \
        WITH_LONG(name "_column_step", (stack).column_step)

static inline int64_t matrix_rows(const Node *node)
{
    return node->shape.lengths[node->shape.rank - 2];
}

static inline int64_t matrix_columns(const Node *node)
{
    return shape_row_length(&node->shape);
}

int64_t matrix_count(const Node *node);
/* The node's leading axes, and then these two. */
Shape matrix_shape(const Node *node, int64_t rows, int64_t columns);

Stack stack_part(Stack stack, int64_t top, int64_t left, int64_t rows, int64_t columns);
Stack stack_transposed(Stack stack);
/* With its rows in the opposite order. */
Stack stack_flipped(Stack stack);
/* It has no buffer unless one step leads from each matrix to the next. */
Stack stack_of_plain(Plain plain);

/* The lanes of the widest vector that the target gains from. */
int stack_width(const Job *job);
/* Row-major, and each row is whole, aligned vectors. */
Stack stack_scratch(Job *job, clave_type type, int64_t rows, int64_t columns);
/* The same in the shape of the result, in its own memory if that suits. */
Stack stack_for_result(Job *job);

/* After job_start: what stack.cl needs, and ELEMENT. */
void stack_define(Job *job, int width);
/* After the hooks. */
void stack_include(Job *job);

/* Each of these has a program of its own. The stack is laid out as scratch is, and the rest of each
 * row's last vector gets zeros. */
void stack_load(Job *job, size_t operand, Stack to);
Stack stack_copy_of(Job *job, size_t operand);
void stack_store(Job *job, Stack from);

/* For an algorithm that takes each matrix whole, and its byproducts. */
Node *stack_cut(Cutter *cutter, const Node *node, const Box *box);

#endif
