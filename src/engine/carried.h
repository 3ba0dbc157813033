/* What the stages of one run hand on to each other; formula/await.h says why there are stages. */
#ifndef CLAVE_ENGINE_CARRIED_H
#define CLAVE_ENGINE_CARRIED_H

#include "engine/context.h"

typedef struct Stage Stage;

/* Starts as {context, request}. */
typedef struct Carried {
    clave_context *context;
    Request request; /* gains the carried inputs */
    Input *inputs;
    Stage *last;
} Carried;

/* Empty arrays for the results of a paused plan. */
clave_status carried_begin_stage(Carried *carried, size_t count, Array ***results);
/* Waits for the size, and adds it and the other results to the request. */
clave_status carried_end_stage(Carried *carried);

void carried_release(Carried *carried);

#endif
