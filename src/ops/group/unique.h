/* Distinct values. */
#ifndef CLAVE_OPS_GROUP_UNIQUE_H
#define CLAVE_OPS_GROUP_UNIQUE_H

#include "compiler/ir/graph.h"

/* In order, as a vector. This waits for the device. */
Node *unique_by_sorting(Graph *graph, Node *values);

#endif
