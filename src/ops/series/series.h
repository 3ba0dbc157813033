/* The algorithms of the series group. Their operands have passed series.c's checks. */
#ifndef CLAVE_OPS_SERIES_SERIES_H
#define CLAVE_OPS_SERIES_SERIES_H

#include "compiler/ir/graph.h"

typedef enum WindowKind {
    WINDOW_SUM,
    WINDOW_MEAN,
    WINDOW_LEAST,
    WINDOW_GREATEST,
    WINDOW_SPREAD, /* see scaling.h */
} WindowKind;

/* Of the `window` floats that end at each place of the last axis; NaN where there are fewer. */
Node *moving_windows(Graph *graph, WindowKind kind, Node *rows, int64_t window);

/* The middle `count` values of the full convolution. Both are vectors of one type, and there are
 * from one weight to as many as values. */
Node *convolution(Graph *graph, Node *values, Node *weights, int64_t count);

/* All are of one float type. `xp` and `fp` are vectors of one length, which is not 0, and `ends`
 * has the results for the left and the right. */
Node *interpolation(Graph *graph, Node *x, Node *xp, Node *fp, Node *ends);

#endif
