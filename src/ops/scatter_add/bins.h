/* Counting into bins, along the last axis. */
#ifndef CLAVE_OPS_SCATTER_ADD_BINS_H
#define CLAVE_OPS_SCATTER_ADD_BINS_H

#include "compiler/ir/graph.h"

/* How often each of 0 to count - 1 is among the indices, as i64; the other indices are ignored. */
Node *bins_count(Graph *graph, Node *indices, int64_t count);

#endif
