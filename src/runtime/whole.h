/* Running one plan whole, on its engine's own executor. */
#ifndef CLAVE_RUNTIME_WHOLE_H
#define CLAVE_RUNTIME_WHOLE_H

#include "runtime/evaluation.h"
#include "runtime/host_copies.h"

struct Run {
    clave_context *context;
    Engine *engine;
    Executor *executor; /* its */
    const Request *request;
    Executable *executable;
    const Plan *plan;
    Array *const *results; /* NULL if the request has outputs */
    int32_t fault_slot;
    uint64_t halt_token;
    DeferredErrors deferred;
    Evaluation *evaluation;
    HostCopies copies;
};

/* The device memory that running the plan whole would add; or 0, if there is room for that. */
uint64_t whole_bytes_if_too_many(const Run *run, bool makes_results);
bool whole_would_overwrite_input(const Run *run);

clave_status whole_to_new(Run *run);
clave_status whole_to_outputs(Run *run);

#endif
