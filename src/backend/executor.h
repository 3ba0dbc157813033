/* An executor is an open device: its queued work, and all that is kept for it.
 *
 * It has no lock: callers let one thread at a time use an executor and its buffers. */
#ifndef CLAVE_BACKEND_EXECUTOR_H
#define CLAVE_BACKEND_EXECUTOR_H

#include "backend/tuning.h"

struct Executor {
    const Backend *backend;
    void *state; /* the back end's own */
    const Device *device;
    Tuning tuning;
    bool shares_memory; /* kernels work on host memory where it lies */
    bool is_lost;       /* its device has failed: it takes no work, and has none to wait for */
    uint64_t memory_limit;
    clave_statistics statistics;

    Buffer *pool;             /* idle buffers, the last returned first */
    bool is_resting;          /* it keeps none, until the next is acquired */
    size_t staggered_buffers; /* how many have been made */
    Buffer *halt;             /* made at the first loop; see halt.h */
    Buffer *arrivals;         /* made at the first plan that has BUFFER_ARRIVALS */

    /* A back end that makes its caller wait for a launch calls this meanwhile, again and again,
     * unless it is NULL. It is given the time at which the wait began, and should pause. */
    void (*keep_watch)(void *watcher, double start);
    void *watcher;
};

/* A limit of 0 means none. */
clave_status executor_open_device(Executor *executor, const Device *device, uint64_t memory_limit);
/* On the sibling's device, which is quicker than to open that again. */
clave_status executor_open_beside(Executor *executor, const Executor *sibling);
/* For a back end that has other ways to open one: does all that comes before its `open`. */
clave_status executor_prepare(Executor *executor, const Device *device, const char *overrides,
                              uint64_t memory_limit);
/* Does nothing unless it is open. */
void executor_close(Executor *executor);

/* Only the counts, since memory and time may be taken at once or in turn. */
void statistics_add(clave_statistics *all, const clave_statistics *part);

static inline bool executor_is_open(const Executor *executor)
{
    return executor->state != NULL;
}

static inline clave_status executor_finish(Executor *executor)
{
    return executor->backend->finish(executor);
}

/* Waits as that does, but neither fails nor keeps account. */
static inline void executor_drain(Executor *executor)
{
    executor->backend->drain(executor);
}

/* Sets queued work going, without waiting for it. */
static inline clave_status executor_flush(Executor *executor)
{
    return executor->backend->flush(executor);
}

#endif
