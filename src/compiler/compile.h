/* From a request to a plan. */
#ifndef CLAVE_COMPILER_COMPILE_H
#define CLAVE_COMPILER_COMPILE_H

#include "compiler/ir/plan.h"

/* The plan must not move afterwards, and keeps nothing of the request. */
clave_status plan_compile(Plan *plan, Catalogue catalogue, const Target *target,
                          const Request *request);
/* Only as far as the graph. Gives the plan's `output_count` results, or what it has paused for. */
clave_status plan_check(Plan *plan, Catalogue catalogue, const Request *request, Result **results);

#endif
