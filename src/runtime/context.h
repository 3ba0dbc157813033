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

/* An executor, with the plans for it and the other devices that may take on its work. */
typedef struct Engine {
    Executor executor;
    PlanCache plans;
    DeviceSet *device_set; /* NULL in a worker, which runs everything whole on its one device */
} Engine;

/* How multi/ takes over an engine's work, to run it in chunks or on other devices. */
typedef struct Distributor {
    /* Takes a request as clave_context_create does, or NULL for the engine's own device alone. */
    clave_status (*open)(Engine *engine, const char *request);
    /* The engine that plans in place of one whose device has failed. */
    clave_status (*find_planner)(Engine *engine, Engine **planner);
    clave_status (*execute)(Run *run);
    void (*close)(Engine *engine);
} Distributor;

struct clave_context {
    atomic_size_t references;
    clave_options options;
    Mutex lock; /* over all below, and the storage of the context's arrays */
    Engine host;
    /* One that is named is open from the start, does all that it can, and may be a host too. If
     * not, it is the fastest that a driver offers, and is opened at the first need; see choice.h.
     */
    Engine device;
    bool is_named, has_sought_device;
    Faults faults;
    const Distributor *distributor; /* NULL in a worker */
    bool wants_host;                /* for new results, so leaving them there costs nothing */
    bool runs_once;                 /* so no later run helps to repay the start of a device */
    clave_progress progress;        /* or NULL */
    void *progress_state;
    const Interruption *interruption; /* of the evaluation that holds the lock, or NULL */
};

/* Between these two the caller may open the new context's device, which then counts as named. A
 * failure frees the context. */
clave_status context_begin_opening(const clave_options *options, Catalogue catalogue,
                                   clave_context **out);
clave_status context_end_opening(clave_status status, clave_context **out);

clave_context *context_retain(clave_context *context);
/* Takes NULL too. */
void context_release(clave_context *context);
/* Waits for all queued work. */
clave_status context_finish(clave_context *context);
/* The same, and reports any fault. This one takes the lock itself. */
clave_status context_wait(clave_context *context);

#endif
