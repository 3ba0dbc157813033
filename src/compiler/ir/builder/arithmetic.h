/* Building per-element nodes: promotion, conversion and broadcasting. */
#ifndef CLAVE_COMPILER_IR_BUILDER_ARITHMETIC_H
#define CLAVE_COMPILER_IR_BUILDER_ARITHMETIC_H

#include "compiler/ir/builder/builder.h"

static inline bool node_is_number(const Node *node)
{
    return node->kind == NODE_NUMBER;
}

/* The type in which these are computed together. Numbers adapt to arrays. */
clave_type builder_common_type(const Builder *builder, Node *const *nodes, size_t count);
/* The node's own type for computing, if that is a float; otherwise the default float. */
clave_type builder_float_type(const Builder *builder, const Node *node);

/* An explicit cast, which may wrap. The result is never a number. */
Node *builder_cast(Builder *builder, Node *node, clave_type type);
/* An implicit one, which refuses an integer number that does not fit. */
Node *builder_convert(Builder *builder, Node *node, clave_type type);
/* The node itself, unless it is a number. */
Node *builder_array(Builder *builder, Node *node);
Node *builder_fill(Builder *builder, Node *value, clave_type type, const Shape *shape);

/* Whether each element is not zero. */
Node *builder_truth(Builder *builder, Node *node);

Node *builder_unary(Builder *builder, const Operation *operation, Node *a);
Node *builder_binary(Builder *builder, const Operation *operation, Node *a, Node *b);
Node *builder_select(Builder *builder, Node *condition, Node *a, Node *b);
/* a * b + c of floats, rounded once. */
Node *builder_multiply_add(Builder *builder, Node *a, Node *b, Node *c);
Node *builder_power(Builder *builder, Node *base, Node *exponent);

/* Whether a comparison of two numbers holds. That guards only the answer, so that other values keep
 * sharing the plan. */
bool builder_holds(Builder *builder, Node *number, const Operation *comparison, double other);

/* See NODE_REQUIRE. The value is an array. */
Node *builder_require(Builder *builder, Node *value, Node *condition, const char *deferred_error);

#endif
