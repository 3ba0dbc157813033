/* Recurrences: each result follows from the one before it. They run along any axis of an array that
 * has at least one, and which may be empty. */
#ifndef CLAVE_OPS_RECURRENCE_RECURRENCE_H
#define CLAVE_OPS_RECURRENCE_RECURRENCE_H

#include "ops/along.h"

/* A work-item holds a filter's whole state, and some more while it joins two. */
enum { HIGHEST_FILTER_ORDER = 256 };

/* These keep the values' type. */
Node *running_sum(Builder *builder, Series series); /* of floats, or integers of 32 bits or more */
Node *running_product(Builder *builder, Series series);
Node *running_extreme(Builder *builder, Series series, bool is_least);

/* These take f32 or f64. `alpha` and the coefficients are vectors of that type too, and a[0] is 1.
 * The longer of `b` and `a` has from 2 to HIGHEST_FILTER_ORDER + 1 of them. */
Node *exponential_average(Builder *builder, Series series, Node *alpha);
Node *recursive_filter(Builder *builder, Series series, Node *b, Node *a);

#endif
