/* From a formula's text to its typed graph: names are resolved and functions inlined. */
#ifndef CLAVE_COMPILER_FRONTEND_CHECK_H
#define CLAVE_COMPILER_FRONTEND_CHECK_H

#include "compiler/frontend/function.h"
#include "compiler/ir/request.h"

/* Returns an array for each result of the request, each of its output's type and shape if it has
 * one. The graph keeps nothing of the request, though a result may have an input's categories. May
 * pause instead, as await.h describes. */
Result *check_formula(Graph *graph);

/* Whether the name, such as pi, has a value where no input gives it one. */
bool name_is_constant(const char *name);

#endif
