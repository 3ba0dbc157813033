/* Tallies: each row of the values goes to the row of a table that its slot names.
 *
 * `slots` is a vector of integers, one for each row. A row whose slot is not from 0 to count - 1 is
 * ignored. Each result has the shape of the values, but with `count` rows. */
#ifndef CLAVE_OPS_SCATTER_ADD_TALLY_H
#define CLAVE_OPS_SCATTER_ADD_TALLY_H

#include "ops/scaling/scaling.h"

typedef struct Sums {
    Node *totals;
    Node *counts; /* of the rows that went into each, in the same type */
    WideSum wide; /* what the totals come from */
} Sums;

/* Of f32, f64, i64 or u64. */
Sums tally_sums(Graph *graph, Node *values, Node *slots, int64_t count);
/* The greatest of u32 or u64 values, or 0 where there are none. */
Node *tally_peaks(Graph *graph, Node *values, Node *slots, int64_t count);

#endif
