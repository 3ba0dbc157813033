/* From a formula's text to its typed graph: names are resolved and functions inlined. */
#ifndef CLAVE_COMPILER_FRONTEND_CHECK_H
#define CLAVE_COMPILER_FRONTEND_CHECK_H

#include "compiler/frontend/function.h"
#include "compiler/ir/request.h"

typedef struct Result {
    Node *node;
    const Categories *categories; /* if it is text */
} Result;

/* Returns request->result_count arrays, each of its output's type and shape if it has one. The
 * graph keeps nothing of the request, though a result may have an input's categories.
 * May pause instead, as await.h describes. */
Result *check_formula(Graph *graph, Catalogue catalogue, const Request *request);

#endif
