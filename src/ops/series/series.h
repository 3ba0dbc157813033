/* The algorithms of the series group. Their operands have passed series.c's checks. */
#ifndef CLAVE_OPS_SERIES_SERIES_H
#define CLAVE_OPS_SERIES_SERIES_H

#include "compiler/ir/builder/builder.h"

typedef enum WindowKind {
    WINDOW_SUM,
    WINDOW_MEAN,
    WINDOW_LEAST,
    WINDOW_GREATEST,
    WINDOW_SPREAD, /* see scaling.h */
} WindowKind;

/* Of the `window` floats that end at each place of the last axis; NaN where there are fewer. */
Node *moving_windows(Builder *builder, WindowKind kind, Node *rows, int64_t window);

/* The middle `count` values of the full convolution. Both are vectors of one type, and there are
 * from one weight to as many as values. */
Node *convolution(Builder *builder, Node *values, Node *weights, int64_t count);

/* The start of each row's full convolution, as long as the row. The rows are floats and not empty,
 * and the weights are a vector of their type. */
Node *causal_convolution(Builder *builder, Node *rows, Node *weights);

/* All are of one float type. `xp` and `fp` are vectors of one length, which is not 0, and `ends`
 * has the results for the left and the right. */
Node *interpolation(Builder *builder, Node *x, Node *xp, Node *fp, Node *ends);

#endif
