/* Scatter-add: each row of the values goes to the row of a table that its slot names. Histograms,
 * bincount and reductions with by= are all made of it.
 *
 * `slots` is a vector of integers, one for each row. A row whose slot is not from 0 to count - 1 is
 * ignored. Each result has the shape of the values, but with `count` rows. */
#ifndef CLAVE_OPS_SCATTER_ADD_SCATTER_ADD_H
#define CLAVE_OPS_SCATTER_ADD_SCATTER_ADD_H

#include "ops/scaling/scaling.h"

typedef struct Sums {
    Node *totals;
    Node *counts; /* of the rows that went into each, in the same type */
    WideSum wide; /* what the totals come from */
} Sums;

/* Of f32, f64, i64 or u64. */
Sums scatter_add_sums(Builder *builder, Node *values, Node *slots, int64_t count);
/* Just the totals, and sooner. They are only as accurate as a running total in f64, and are -0.0
 * where there are no rows. */
Node *scatter_add_totals(Builder *builder, Node *values, Node *slots, int64_t count);
/* The greatest of u32 or u64 values, or 0 where there are none. */
Node *scatter_add_peaks(Builder *builder, Node *values, Node *slots, int64_t count);

/* Unlike those, along the last axis of any array: how often each of 0 to count - 1 is among the
 * slots, as i64. */
Node *scatter_add_counts(Builder *builder, Node *slots, int64_t count);

#endif
