/* Building nodes that only move elements about. None of them is a copy: lowering turns each into
 * arithmetic on positions. Their operands are arrays, not numbers. */
#ifndef CLAVE_COMPILER_IR_BUILDER_VIEW_H
#define CLAVE_COMPILER_IR_BUILDER_VIEW_H

#include "compiler/ir/graph.h"

/* Adds an axis, or fails naming the limit. */
void graph_add_axis(Graph *graph, Shape *shape, int64_t length);

/* Each axis from the same axis. */
Mapping mapping_identity(int64_t rank);

/* For a shape that broadcasts to one of this rank. */
Mapping mapping_broadcast(const Shape *from, int64_t rank);

/* `operands` holds the source, then any computed coordinates, which broadcast to `shape`. */
Node *graph_view(Graph *graph, Node *const *operands, size_t count, const Shape *shape,
                 Mapping mapping);

Node *graph_reshape(Graph *graph, Node *node, const Shape *shape);
Node *graph_flatten(Graph *graph, Node *node);
Node *graph_broadcast(Graph *graph, Node *node, const Shape *shape);
/* Replaces each node by its broadcast to their common shape. */
Shape graph_broadcast_together(Graph *graph, Node **nodes, size_t count);

/* What they broadcast to. Some may be NULL. */
Shape graph_common_shape(Graph *graph, Node *const *nodes, size_t count);

/* Axis `from` becomes axis `to`, and the others keep their order. */
Node *graph_move_axis(Graph *graph, Node *node, int64_t from, int64_t to);
/* The one exception: a copy, for what would be slow to compute where it is used. */
Node *graph_stored(Graph *graph, Node *node);

/* Each element's row-major position, as i64. */
Node *graph_positions(Graph *graph, const Shape *shape);
/* Each element's coordinate on one axis, in a shape that broadcasts to `shape`. */
Node *graph_coordinates(Graph *graph, const Shape *shape, int64_t axis);
/* `node` with one axis read at the given coordinates, which came from graph_coordinates. */
Node *graph_take(Graph *graph, Node *node, int64_t axis, Node *coordinates);

Node *graph_concat(Graph *graph, Node *const *parts, size_t count, int64_t axis);
Node *graph_stack(Graph *graph, Node *const *parts, size_t count, int64_t axis);

#endif
