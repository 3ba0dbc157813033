/* What the stages of one run hand on to each other; compiler/ir/builder/await.h says why there are
 * stages. */
#ifndef CLAVE_RUNTIME_CARRIED_H
#define CLAVE_RUNTIME_CARRIED_H

#include "runtime/context.h"

typedef struct Carried {
    clave_context *context;
    Request request; /* gains the carried inputs */
    Input *inputs;   /* its own copy of them, once there is one, which owns the carried arrays */
    Array **results; /* of the stage that is running */
    size_t result_count;
    Taint taint; /* of every stage so far */
    Arena arena; /* for the request's stand-ins */
    /* For pace.h: the end of a stretch of queued work, and a guess at the work since. */
    cl_event mark;
    double unmarked_seconds;
} Carried;

/* Release it even after a failure. */
clave_status carried_open(Carried *carried, clave_context *context, const Request *request);

/* Empty arrays for the results of a paused plan. */
clave_status carried_begin_stage(Carried *carried, size_t count, Array ***results);
/* Adds all that the plan paused for to the request. Waits only for a size. */
clave_status carried_end_stage(Carried *carried, const Pause *pause);

/* Frees the device memory that earlier stages and runs have left in use. So a stage never has less
 * room because those before it had more. */
clave_status carried_make_room(Carried *carried);

/* Also closes the inputs' mirrors, which every stage shares. */
void carried_release(Carried *carried);

#endif
