/* An evaluation that can be interrupted, or shows progress, never has much work queued ahead of it,
 * and waits where it can still ask its caller. So an interruption is soon over, and spoils no
 * other's results. */
#ifndef CLAVE_RUNTIME_PACE_H
#define CLAVE_RUNTIME_PACE_H

#include "runtime/whole.h"

/* Follows the launches of a whole run. */
clave_status pace_run(const Run *run);

/* How long the device may take over the run. */
double pace_guess_seconds(const Run *run);

/* Launches one of the plan's kernels, whose arguments are set. Since the host returns only when it
 * has finished, this is where its loops are interrupted. */
clave_status pace_launch(Run *run, Executor *executor, size_t number);

#endif
