/* The public handles. Each public call checks its arguments, then takes its context's one lock. */
#ifndef CLAVE_RUNTIME_CONTEXT_H
#define CLAVE_RUNTIME_CONTEXT_H

#include "core/system.h"
#include "runtime/array/array.h"
#include "runtime/multi/crew.h"
#include "runtime/options.h"
#include "runtime/plan_cache.h"

#include <stdatomic.h>

struct clave_context {
    atomic_size_t references;
    clave_options options;
    Mutex lock; /* over all below, and the storage of the context's arrays */
    Queue queue;
    Faults faults;
    PlanCache plans;
    Crew crew;
    const Interruption *interruption; /* of the evaluation that holds the lock, or NULL */
    bool is_worker;                   /* in another's crew */
};

struct clave_array {
    Array array;
    clave_context *context;
    void *mapped; /* a copy made for clave_array_map */
};

/* With that one device. */
clave_status context_create_on(const Device *device, const clave_options *options,
                               clave_context **out);
clave_context *context_retain(clave_context *context);

/* An empty handle, whose `array` is yet to be filled in; NULL if memory is short. */
clave_array *handle_create(clave_context *context);

/* Fails unless the array belongs to the context. */
clave_status handle_check(const clave_context *context, const clave_array *handle,
                          const char *name);

#endif
