/* Finding the keys of given ranks, and the first few, without sorting long rows. */
#ifndef CLAVE_OPS_ORDER_RANK_H
#define CLAVE_OPS_ORDER_RANK_H

#include "compiler/ir/graph.h"

/* For keys of shape (rows, n) and ranks of shape (rows, pairs, 2), which count from 0 and are in
 * range, the keys that sorting would put there. */
Node *rank_keys(Graph *graph, Node *keys, Node *ranks);

/* The first `count` of sort_values or sort_positions. */
Node *rank_first(Graph *graph, Node *values, int64_t count, bool descends, bool wants_positions);

#endif
