/* Building per-element nodes: promotion, conversion and broadcasting. */
#ifndef CLAVE_COMPILER_IR_BUILDER_ARITHMETIC_H
#define CLAVE_COMPILER_IR_BUILDER_ARITHMETIC_H

#include "compiler/ir/graph.h"

static inline bool node_is_number(const Node *node)
{
    return node->kind == NODE_NUMBER;
}

/* The type in which these are computed together. Numbers adapt to arrays. */
clave_type graph_common_type(const Graph *graph, Node *const *nodes, size_t count);
/* The node's own type for computing, if that is a float; otherwise the default float. */
clave_type graph_float_type(const Graph *graph, const Node *node);

/* An explicit cast, which may wrap. The result is never a number. */
Node *graph_cast(Graph *graph, Node *node, clave_type type);
/* An implicit one, which refuses an integer number that does not fit. */
Node *graph_convert(Graph *graph, Node *node, clave_type type);
/* The node itself, unless it is a number. */
Node *graph_array(Graph *graph, Node *node);
Node *graph_fill(Graph *graph, Node *value, clave_type type, const Shape *shape);

/* Whether each element is not zero. */
Node *graph_truth(Graph *graph, Node *node);

Node *graph_unary(Graph *graph, const Operation *operation, Node *a);
Node *graph_binary(Graph *graph, const Operation *operation, Node *a, Node *b);
Node *graph_select(Graph *graph, Node *condition, Node *a, Node *b);
Node *graph_power(Graph *graph, Node *base, Node *exponent);

/* Whether a comparison of two numbers holds. That pins only the answer, so that other values keep
 * sharing the plan. */
bool graph_holds(Graph *graph, Node *number, const Operation *comparison, double other);

/* See NODE_REQUIRE. The value is an integer array. */
Node *graph_require(Graph *graph, Node *value, Node *condition, const char *complaint);

#endif
