/* Which picture a result is made from, and so takes its annotation from. */
#ifndef CLAVE_RUNTIME_LINEAGE_H
#define CLAVE_RUNTIME_LINEAGE_H

#include "compiler/ir/request.h"
#include "runtime/array/array.h"

/* After a run, to `results` or, if that is NULL, to the request's outputs. Each takes the
 * annotation of the first input in its expression that has one, with names and functions written
 * out. For a result in colour, inputs in colour come first. The caller holds the context's lock. */
clave_status lineage_pass_on(const Request *request, Array *const *results);

#endif
