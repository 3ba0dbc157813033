/* A context. Each public call checks its arguments, then takes its context's one lock. */
#ifndef CLAVE_RUNTIME_CONTEXT_H
#define CLAVE_RUNTIME_CONTEXT_H

#include "core/system.h"
#include "runtime/array/array.h"
#include "runtime/options.h"
#include "runtime/plan_cache.h"

#include <stdatomic.h>

typedef struct DeviceSet DeviceSet;
typedef struct Run Run;

/* How multi/ takes over a context's work, to run it in chunks or on other devices. */
typedef struct Distributor {
    /* The context that plans in place of one whose device has failed. */
    clave_status (*find_planner)(clave_context *context, clave_context **planner);
    clave_status (*execute)(Run *run);
    void (*close)(clave_context *context);
} Distributor;

struct clave_context {
    atomic_size_t references;
    clave_options options;
    Mutex lock; /* over all below, and the storage of the context's arrays */
    Executor executor;
    Faults faults;
    PlanCache plans;
    /* Both are NULL in a worker, which runs everything whole on its one device. */
    const Distributor *distributor;
    DeviceSet *device_set;
    clave_progress progress; /* or NULL */
    void *progress_state;
    const Interruption *interruption; /* of the evaluation that holds the lock, or NULL */
};

/* The caller opens the new context's executor between these two. A failure frees the context. */
clave_status context_begin_opening(const clave_options *options, Catalogue catalogue,
                                   clave_context **out);
clave_status context_end_opening(clave_status status, clave_context **out);

clave_context *context_retain(clave_context *context);
/* Takes NULL too. */
void context_release(clave_context *context);
/* Takes the lock itself. */
clave_status context_wait(clave_context *context);

#endif
