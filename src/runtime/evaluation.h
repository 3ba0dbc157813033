/* An evaluation: what the stages of one request hand on to each other; compiler/ir/builder/await.h
 * says why there are stages. */
#ifndef CLAVE_RUNTIME_EVALUATION_H
#define CLAVE_RUNTIME_EVALUATION_H

#include "runtime/context.h"

typedef struct Evaluation {
    clave_context *context;
    Engine *engine;     /* of the stage at hand */
    bool is_settled;    /* all later stages go there too */
    const Array *spare; /* see run_to_new */
    Request request;    /* gains the intermediates */
    Input *inputs;      /* its own copy of them, once there is one, which owns their arrays */
    Array **results;    /* of the stage that is running */
    size_t result_count;
    DeferredErrors deferred; /* of every stage so far */
    Arena arena;             /* for the request's stand-ins */
    /* For pace.h: the end of a stretch of queued work, and a guess at the work since. */
    Event *mark;
    double unmarked_seconds;
} Evaluation;

/* Release it even after a failure. */
clave_status evaluation_open(Evaluation *evaluation, clave_context *context,
                             const Request *request);
/* Sets its engine, and makes the request fit that. */
clave_status evaluation_move(Evaluation *evaluation, Engine *engine);
/* Brings all its arrays within reach of that engine. */
clave_status evaluation_bring_arrays(Evaluation *evaluation);

/* Empty arrays for the results of a paused plan. */
clave_status evaluation_begin_stage(Evaluation *evaluation, size_t count, Array ***results);
/* Adds all that the plan paused for to the request. Waits only for a size that has no guess. */
clave_status evaluation_end_stage(Evaluation *evaluation, const Pause *pause);
/* Frees an intermediate's array, which may be NULL. */
void evaluation_discard(const Array *array);

/* Frees the device memory that earlier stages and runs have left in use. So a stage never has less
 * room because those before it had more. */
clave_status evaluation_make_room(Evaluation *evaluation);

/* Also closes the inputs' mirrors, which every stage shares. */
void evaluation_release(Evaluation *evaluation);

#endif
