/* Running one chunk. A worker is a context of the library's own, used by one thread at a time. */
#ifndef CLAVE_RUNTIME_MULTI_WORKER_H
#define CLAVE_RUNTIME_MULTI_WORKER_H

#include "runtime/context.h"
#include "runtime/multi/hosted.h"

typedef struct Assignment {
    clave_context *worker;
    const Hosted *arrays;
    Mutex *building; /* shared by the workers of one device */
} Assignment;

/* The chunk is whole on the host when this returns. `seconds` leaves out building. */
clave_status worker_run_chunk(const Assignment *assignment, const Partition *partition,
                              const Phase *phase, size_t number, double *seconds);

#endif
