/* What values a coordinate can take within a box. That is how a piece of `roll`, `pad` or `concat`
 * comes to need only a piece of its source. */
#ifndef CLAVE_COMPILER_PARTITION_BOUNDS_H
#define CLAVE_COMPILER_PARTITION_BOUNDS_H

#include "compiler/partition/box.h"

typedef struct Bounds {
    int64_t low, high; /* both can be taken */
} Bounds;

/* Wider than any axis, if the node depends on data or on arithmetic that is not followed. */
Bounds bounds_of(const Node *node, const Box *box);

#endif
