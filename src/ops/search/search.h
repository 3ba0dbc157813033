/* Searching a sorted vector. */
#ifndef CLAVE_OPS_SEARCH_SEARCH_H
#define CLAVE_OPS_SEARCH_SEARCH_H

#include "compiler/ir/graph.h"

/* Where each wanted value would go, as i64: before its equals, or after them. */
Node *search_sorted(Graph *graph, Node *sorted, Node *wanted, bool goes_after);

#endif
