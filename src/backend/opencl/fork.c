#include "backend/opencl/fork.h"

#include "backend/opencl/state.h"
#include "core/error.h"
#include "core/system.h"

#include <string.h>

static bool is_forked;

clave_status fork_check(void)
{
    return is_forked ? FAIL(CLAVE_ERROR_DEVICE,
                            "this process is a fork of one that had loaded an OpenCL driver, and "
                            "drivers do not survive a fork; use the host, or start workers afresh")
                     : CLAVE_OK;
}

static clave_status succeed(Executor *executor)
{
    (void)executor;
    return CLAVE_OK;
}

static void leave(Executor *executor)
{
    (void)executor;
}

static void leave_buffer(Executor *executor, Buffer *buffer)
{
    (void)executor, (void)buffer;
}

static void leave_kernel(Executor *executor, Kernel *kernel)
{
    (void)executor, (void)kernel;
}

static void leave_event(const Executor *executor, Event *event)
{
    (void)executor, (void)event;
}

static clave_status refuse_buffer(Executor *executor, void *host, uint64_t bytes,
                                  void (*release)(void *), void *owner, Buffer **out)
{
    (void)executor, (void)host, (void)bytes, (void)release, (void)owner, (void)out;
    return fork_check();
}

/* A CPU's arrays are still there to read. */
static clave_status transfer(Executor *executor, Buffer *buffer, size_t offset, void *host,
                             size_t bytes, bool is_upload)
{
    (void)executor;
    if (!buffer->host)
        return fork_check();
    memmove(is_upload ? buffer->host + offset : host, is_upload ? host : buffer->host + offset,
            bytes);
    return CLAVE_OK;
}

/* All other calls are for running kernels, and nothing asks for those after fork_check. */
static void note_fork(void)
{
    is_forked = true;
    opencl_backend = (Backend){.close = leave,
                               .flush = succeed,
                               .finish = succeed,
                               .drain = leave,
                               .create_buffer = refuse_buffer,
                               .destroy_buffer = leave_buffer,
                               .transfer = transfer,
                               .release_kernel = leave_kernel,
                               .release_event = leave_event};
}

void fork_watch(void)
{
    system_on_fork(note_fork);
}
