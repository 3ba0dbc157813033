/* A plan, for people. */
#ifndef CLAVE_COMPILER_EXPLAIN_H
#define CLAVE_COMPILER_EXPLAIN_H

#include "compiler/ir/plan.h"

/* Adds the plan in words to `text`, and those of its programs that are not yet in `shown`. */
void plan_explain(const Plan *plan, const Request *request, const char *device, Map *shown,
                  Text *text);

#endif
