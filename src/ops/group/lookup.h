/* Finding values among distinct ones, by a hash table. */
#ifndef CLAVE_OPS_GROUP_LOOKUP_H
#define CLAVE_OPS_GROUP_LOOKUP_H

#include "compiler/ir/graph.h"

enum { MOST_LOOKUP_ENTRIES = 1 << 28 };

/* The position of each wanted value as i32, or -1. Both are vectors of one type, and not empty.
 * NaN finds NaN. */
Node *lookup_positions(Graph *graph, Node *distinct, Node *wanted);

#endif
