/* Running one piece. A worker is a context of the library's own, used by one thread at a time. */
#ifndef CLAVE_RUNTIME_MULTI_WORKER_H
#define CLAVE_RUNTIME_MULTI_WORKER_H

#include "runtime/context.h"
#include "runtime/multi/hosted.h"

typedef struct Duty {
    clave_context *worker;
    const Hosted *arrays;
    Mutex *building; /* shared by the workers of one device */
} Duty;

/* The piece is whole on the host when this returns. `seconds` leaves out building. */
clave_status worker_run_piece(const Duty *duty, const Partition *partition, const Sweep *sweep,
                              size_t number, double *seconds);

#endif
