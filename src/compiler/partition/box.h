/* Boxes: a range on each axis of an array, and what such a part is made from. */
#ifndef CLAVE_COMPILER_PARTITION_BOX_H
#define CLAVE_COMPILER_PARTITION_BOX_H

#include "compiler/ir/algorithm.h"

/* Never empty. Unused axes are zero, so that it hashes as bytes. */
struct Box {
    Shape shape;
    int64_t starts[CLAVE_MAX_RANK];
};

static inline int64_t box_end(const Box *box, int64_t axis)
{
    return box->starts[axis] + box->shape.lengths[axis];
}

/* The same, but from `start` up to `end` on one axis. */
Box box_along(Box box, int64_t axis, int64_t start, int64_t end);
Box box_around(const Box *a, const Box *b);

/* The row-major positions of its first element in `whole`, and of its last. */
int64_t box_first(const Box *box, const Shape *whole);
int64_t box_last(const Box *box, const Shape *whole);

/* A box in the source of a view or a reshape that holds all that this one reads. */
Box box_in_source(const Node *node, const Box *box);

/* The way to a box of a reshape. Leading axes that it leaves alone stay apart, and the rest are
 * flattened. Each box here holds the next, and the last holds the one that is wanted. */
typedef struct Reshaping {
    Box source, flat_source, flat_solid, solid;
} Reshaping;

Reshaping box_reshaping(const Node *node, const Box *box);

/* `node` holds the elements of `held`. Returns those of `wanted`, which lies within that. */
Node *graph_part(Graph *graph, Node *node, const Box *held, const Box *wanted);

#endif
