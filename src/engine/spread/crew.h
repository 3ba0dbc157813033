/* The workers of a context. Each has a queue and a thread of its own, so that while one's piece is
 * computed, the others' are read, uploaded and downloaded. */
#ifndef CLAVE_ENGINE_SPREAD_CREW_H
#define CLAVE_ENGINE_SPREAD_CREW_H

#include "base/system.h"
#include "engine/spread/hosted.h"
#include "opencl/tuning.h"

#include <clave/unstable/core.h>

/* Starts as all zeros. Workers are made at the first need. */
typedef struct Crew {
    clave_context *workers[MOST_WORKERS];
    size_t count;
    clave_progress progress; /* or NULL */
    void *progress_state;
} Crew;

/* One stage of a formula, as it is worked through. */
typedef struct Shift {
    clave_context *context;
    const Partition *partition;
    const Hosted *arrays; /* the request's inputs, and then the partition's stores */
    size_t workers;
    uint64_t worker_bytes;    /* the memory limit of each */
    size_t done, piece_count; /* of all the sweeps */
    Mutex building;
} Shift;

clave_status crew_begin(const Shift *shift);
clave_status crew_sweep(Shift *shift, const Sweep *sweep);
/* Gives the workers' device memory back, and adds what they did to the context's statistics. */
void crew_end(const Shift *shift);

void crew_close(Crew *crew);

#endif
