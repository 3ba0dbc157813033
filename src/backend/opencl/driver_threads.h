/* PoCL's threads sleep between launches, and Linux often wakes several on one core, which doubles
 * the time of a short kernel. So where there is one for each core, each is held to its own. They
 * also compile, so they are let go while they may have to, or processes would queue for a core. */
#ifndef CLAVE_BACKEND_OPENCL_DRIVER_THREADS_H
#define CLAVE_BACKEND_OPENCL_DRIVER_THREADS_H

#include "backend/executor.h"

/* Only the first call in a process that has the setting `hold_threads` does anything. */
void driver_threads_find(const Executor *executor);
void driver_threads_hold(const Executor *executor, bool holds);

#endif
