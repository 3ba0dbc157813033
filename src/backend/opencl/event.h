/* Events that callers hold. Waiting, asking and releasing are safe without the lock. */
#ifndef CLAVE_BACKEND_OPENCL_EVENT_H
#define CLAVE_BACKEND_OPENCL_EVENT_H

#include "backend/opencl/executor.h"

/* An event for all work so far. It is general work, in the terms of queues.h. */
clave_status event_mark(Executor *executor, cl_event *out);

clave_status event_wait(const Executor *executor, cl_event event);
/* True after a failure too. */
bool event_is_done(const Executor *executor, cl_event event);
void event_release(const Executor *executor, cl_event event);

#endif
