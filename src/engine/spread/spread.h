/* Running one stage of a request in pieces. The caller holds the context's lock. */
#ifndef CLAVE_ENGINE_SPREAD_SPREAD_H
#define CLAVE_ENGINE_SPREAD_SPREAD_H

#include "engine/context.h"

/* Into `results`, which get new arrays in host memory; or, if that is NULL, into the request's
 * outputs. `whole_bytes` is what running it whole would need. */
clave_status spread_stage(clave_context *context, const Request *request, uint64_t whole_bytes,
                          Array *const *results);

#endif
