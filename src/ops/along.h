/* Algorithms work along the last axis. These bring another one there, and put it back. */
#ifndef CLAVE_OPS_ALONG_H
#define CLAVE_OPS_ALONG_H

#include "compiler/frontend/value.h"

typedef struct Series {
    Node *values;
    int64_t axis;
} Series;

typedef struct Along {
    Node *rows;
    int64_t axis, length;
} Along;

/* With no axis, the last one or else the flattened array. */
Series series_of(Builder *builder, const Value *array, const Value *axis, bool flattens);
Along along_series(Builder *builder, Series series);
/* Both in turn. */
Along along_axis(Builder *builder, const Value *array, const Value *axis, bool flattens);
Node *along_restore(Builder *builder, const Along *along, Node *result);

/* A matrix whose rows run over the given axes, a bit for each. */
Node *along_axes(Builder *builder, Node *array, int64_t axes);

/* Each row's elements at its own positions, which are known to be in range. */
Node *along_take(Builder *builder, Node *rows, Node *positions);

#endif
