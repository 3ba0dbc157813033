/* Running one stage of a request in pieces. The caller holds the context's lock. */
#ifndef CLAVE_RUNTIME_MULTI_SPREAD_H
#define CLAVE_RUNTIME_MULTI_SPREAD_H

#include "runtime/multi/placement.h"

/* Into `results`, which get new arrays in host memory, scattered if the request has a cluster; or,
 * if that is NULL, into the request's outputs. */
clave_status spread_stage(const Placement *placement, Array *const *results);

/* Whether any of the request's outputs shares memory with an input. Pieces write such an output
 * only when all are done. */
bool spread_writes_in_place(const Request *request);

#endif
