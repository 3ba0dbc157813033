/* Running one piece. A worker is a context of the library's own, used by one thread at a time. */
#ifndef CLAVE_ENGINE_SPREAD_WORKER_H
#define CLAVE_ENGINE_SPREAD_WORKER_H

#include "engine/context.h"

/* The piece is whole on the host when this returns. */
clave_status worker_run_piece(clave_context *worker, Shift *shift, const Sweep *sweep,
                              size_t number);

#endif
