/* The table of the back end, and its buffers, which are plain memory. */
#include "backend/host/state.h"
#include "core/error.h"
#include "core/system.h"

#include <stdlib.h>
#include <string.h>

typedef struct HostBuffer {
    Buffer buffer;
    void (*release)(void *);
    void *owner;
} HostBuffer;

static clave_status open_host(Executor *executor, const Executor *sibling)
{
    (void)sibling;
    executor->shares_memory = true;
    executor->state = calloc(1, sizeof(Host));
    return executor->state ? CLAVE_OK : FAIL_NO_MEMORY();
}

static void close_host(Executor *executor)
{
    host_forget_programs(executor);
    system_free_pages(host_of(executor)->frame.memory);
    free(executor->state);
}

static clave_status succeed(Executor *executor)
{
    (void)executor;
    return CLAVE_OK;
}

static void drain(Executor *executor)
{
    (void)executor;
}

static clave_status create_buffer(Executor *executor, void *host, uint64_t bytes,
                                  void (*release)(void *), void *owner, Buffer **out)
{
    HostBuffer *made = malloc(sizeof *made);
    if (made && !host) {
        owner = host = system_allocate_pages((size_t)bytes);
        release = system_free_pages;
    }
    if (!made || !host) {
        free(made);
        return FAIL_NO_MEMORY();
    }
    *made = (HostBuffer){{executor, host, bytes, host, (uintptr_t)host}, release, owner};
    *out = &made->buffer;
    return CLAVE_OK;
}

static void destroy_buffer(Executor *executor, Buffer *buffer)
{
    (void)executor;
    HostBuffer *own = (HostBuffer *)buffer;
    if (own->release)
        own->release(own->owner);
    free(own);
}

static clave_status transfer(Executor *executor, Buffer *buffer, size_t offset, void *host,
                             size_t bytes, bool is_upload)
{
    (void)executor;
    char *own = buffer->host + offset;
    if (bytes && own != host)
        memmove(is_upload ? own : host, is_upload ? host : own, bytes);
    return CLAVE_OK;
}

static size_t largest_group(const Executor *executor, Kernel *kernel)
{
    (void)executor, (void)kernel;
    return 1;
}

static clave_status mark(Executor *executor, Event **out)
{
    *out = (Event *)executor;
    return CLAVE_OK;
}

static clave_status wait_for_event(const Executor *executor, Event *event)
{
    (void)executor, (void)event;
    return CLAVE_OK;
}

static bool is_done(const Executor *executor, Event *event)
{
    (void)executor, (void)event;
    return true;
}

static void release_event(const Executor *executor, Event *event)
{
    (void)executor, (void)event;
}

const Backend host_backend = {
    .open = open_host,
    .close = close_host,
    .flush = succeed,
    .finish = succeed,
    .drain = drain,
    .create_buffer = create_buffer,
    .destroy_buffer = destroy_buffer,
    .transfer = transfer,
    .find_program = host_find_program,
    .create_kernel = host_create_kernel,
    .release_kernel = host_release_kernel,
    .largest_group = largest_group,
    .set_argument = host_set_argument,
    .launch = host_launch,
    .mark = mark,
    .wait = wait_for_event,
    .is_done = is_done,
    .release_event = release_event,
};
