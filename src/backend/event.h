/* Events that callers hold. Waiting, asking and releasing are safe without the lock. */
#ifndef CLAVE_BACKEND_EVENT_H
#define CLAVE_BACKEND_EVENT_H

#include "backend/executor.h"

/* An event for all work so far. */
static inline clave_status event_mark(Executor *executor, Event **out)
{
    return executor->backend->mark(executor, out);
}

static inline clave_status event_wait(const Executor *executor, Event *event)
{
    return executor->backend->wait(executor, event);
}

/* True after a failure too. */
static inline bool event_is_done(const Executor *executor, Event *event)
{
    return executor->backend->is_done(executor, event);
}

static inline void event_release(const Executor *executor, Event *event)
{
    if (event)
        executor->backend->release_event(executor, event);
}

#endif
