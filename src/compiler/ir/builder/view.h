/* Building nodes that only move elements about. None of them is a copy: lowering turns each into
 * arithmetic on positions. Their operands are arrays, not numbers. */
#ifndef CLAVE_COMPILER_IR_BUILDER_VIEW_H
#define CLAVE_COMPILER_IR_BUILDER_VIEW_H

#include "compiler/ir/builder/builder.h"

/* Adds an axis, or fails naming the limit. */
void builder_add_axis(Builder *builder, Shape *shape, int64_t length);

/* Each axis from the same axis. */
Mapping mapping_identity(int64_t rank);

/* For a shape that broadcasts to one of this rank. */
Mapping mapping_broadcast(const Shape *from, int64_t rank);

/* `operands` holds the source, then any computed coordinates, which broadcast to `shape`. */
Node *builder_view(Builder *builder, Node *const *operands, size_t count, const Shape *shape,
                   Mapping mapping);

Node *builder_reshape(Builder *builder, Node *node, const Shape *shape);
Node *builder_flatten(Builder *builder, Node *node);
Node *builder_broadcast(Builder *builder, Node *node, const Shape *shape);
/* Replaces each node by its broadcast to their common shape. */
Shape builder_broadcast_together(Builder *builder, Node **nodes, size_t count);

/* What they broadcast to. Some may be NULL. */
Shape builder_common_shape(Builder *builder, Node *const *nodes, size_t count);

/* Axis `from` becomes axis `to`, and the others keep their order. */
Node *builder_move_axis(Builder *builder, Node *node, int64_t from, int64_t to);
/* The one exception: a copy, for what would be slow to compute where it is used. */
Node *builder_stored(Builder *builder, Node *node);
/* The same for what follows from much of an axis, so that chunks do not each compute it again. */
Node *builder_stored_whole(Builder *builder, Node *node);

/* Each element's row-major position, as i64. */
Node *builder_positions(Builder *builder, const Shape *shape);
/* Each element's coordinate on one axis, in a shape that broadcasts to `shape`. */
Node *builder_coordinates(Builder *builder, const Shape *shape, int64_t axis);
/* `node` with one axis read at the given coordinates, which came from builder_coordinates. */
Node *builder_take(Builder *builder, Node *node, int64_t axis, Node *coordinates);
/* The last axis as two: every whole stretch of `size` that starts at a multiple of `hop`. */
Node *builder_frames(Builder *builder, Node *node, int64_t size, int64_t hop);

Node *builder_concat(Builder *builder, Node *const *parts, size_t count, int64_t axis);
Node *builder_stack(Builder *builder, Node *const *parts, size_t count, int64_t axis);

#endif
