/* Algorithms work along the last axis. These bring another one there, and put it back. */
#ifndef CLAVE_OPS_ALONG_H
#define CLAVE_OPS_ALONG_H

#include "compiler/frontend/value.h"

typedef struct Along {
    Node *rows;
    int64_t axis, length;
} Along;

/* With no axis, the last one or else the flattened array. */
Along along_axis(Graph *graph, const Value *array, const Value *axis, bool flattens);
Node *along_restore(Graph *graph, const Along *along, Node *result);

/* A matrix whose rows run over the given axes, a bit for each. */
Node *along_axes(Graph *graph, Node *array, int64_t axes);

/* Each row's elements at its own positions, which are known to be in range. */
Node *along_take(Graph *graph, Node *rows, Node *positions);

#endif
