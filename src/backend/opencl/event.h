/* Events that callers hold. Waiting, asking and releasing are safe without the lock. */
#ifndef CLAVE_BACKEND_OPENCL_EVENT_H
#define CLAVE_BACKEND_OPENCL_EVENT_H

#include "backend/opencl/queue.h"

/* An event for all work so far. It is general work, in the terms of lanes.h. */
clave_status event_mark(Queue *queue, cl_event *out);

clave_status event_wait(const Queue *queue, cl_event event);
/* True after a failure too. */
bool event_is_done(const Queue *queue, cl_event event);
void event_release(const Queue *queue, cl_event event);

#endif
