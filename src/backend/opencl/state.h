/* What the files of the OpenCL back end share, and nothing outside it sees.
 *
 * A Program, a Kernel, an Event and a Sampler are OpenCL's own handles, cast. */
#ifndef CLAVE_BACKEND_OPENCL_STATE_H
#define CLAVE_BACKEND_OPENCL_STATE_H

#include "backend/event.h"
#include "backend/kernel.h"
#include "backend/opencl/loader/platform.h"
#include "backend/opencl/pinned.h"
#include "backend/opencl/queues.h"

/* A Device's `handles`. */
typedef struct DeviceHandles {
    const Driver *driver;
    cl_platform_id platform;
    cl_device_id id;
} DeviceHandles;

static inline const DeviceHandles *handles_of(const Device *device)
{
    return device->handles;
}

/* For each queue, the last tickets that wrote a buffer and that used it at all. */
typedef struct Usage {
    uint64_t written[MAX_QUEUES], used[MAX_QUEUES];
} Usage;

struct Queue {
    cl_command_queue commands; /* NULL until it is first used */
    uint64_t last, finished;
    uint64_t awaited[MAX_QUEUES]; /* how much of each other queue it already follows */
    uint64_t launches;            /* since the milestone */
    cl_event milestone;           /* a recent launch, by which the backlog is bounded */
};

typedef struct Queues {
    Queue all[MAX_QUEUES]; /* the main queue first */
    size_t count;          /* those that new work may take */
    uint64_t ticket;       /* the last one given out */
    uint64_t general;      /* that of the last general work */
    cl_event fork;         /* marks the end of that work, or is NULL */
    bool is_fork_unused;   /* no queue waited for the last such mark */
    Usage borrowed;        /* one for all borrowed memory, since its buffers can overlap */
} Queues;

typedef struct Farewell Farewell;
typedef struct OpenclBuffer {
    Buffer buffer;
    Farewell *farewell; /* for its host memory, if the driver will not say when it has finished */
    Usage usage;        /* lasts through the pool, so that a new user follows the last one */
} OpenclBuffer;

typedef struct CachedProgram CachedProgram;

/* An Executor's `state`. */
typedef struct Opencl {
    const Driver *driver;
    cl_device_id device;
    cl_context context;
    cl_command_queue commands; /* the main queue's; call queues_join before adding to it */
    Queues queues;
    cl_command_queue timed;  /* keeps times, which slows a launch; made at the first need */
    CachedProgram *programs; /* the last used first */
    CachedProgram *retired;  /* whose code is to be unloaded once their kernels have gone */
    cl_program filler;       /* or NULL; see alias.h */
    Pinned staging;          /* made at the first large transfer */
} Opencl;

static inline Opencl *opencl_of(const Executor *executor)
{
    return executor->state;
}

static inline const Driver *driver_of(const Executor *executor)
{
    return opencl_of(executor)->driver;
}

/* Whether a user's launch may still be running, with no general work behind it. */
bool queues_have_launches(const Queues *queues);
clave_status queue_finish(Executor *executor, Queue *queue);
void queues_close(Executor *executor);
void transfer_close(Executor *executor);
/* Once their kernels are released, and all queued work is done. */
void program_forget_all(Executor *executor);

/* ---- The table, and its entries -------------------------------------------------------------- */

extern Backend opencl_backend;

clave_status opencl_create_buffer(Executor *executor, void *host, uint64_t bytes,
                                  void (*release)(void *), void *owner, Buffer **out);
void opencl_destroy_buffer(Executor *executor, Buffer *buffer);
clave_status opencl_transfer(Executor *executor, Buffer *buffer, size_t offset, void *host,
                             size_t bytes, bool is_upload);
void opencl_overtake(const Executor *executor, Buffer *buffer, uint64_t word);
clave_status opencl_find_program(Executor *executor, const char *source, ProgramTraits traits,
                                 Program **out);
clave_status opencl_create_kernel(Executor *executor, Program *program, const char *name,
                                  Kernel **out);
void opencl_release_kernel(Executor *executor, Kernel *kernel);
size_t opencl_largest_group(const Executor *executor, Kernel *kernel);
clave_status opencl_set_argument(Executor *executor, Kernel *kernel, size_t index,
                                 const void *value, size_t bytes);
clave_status opencl_launch(Executor *executor, Kernel *kernel, size_t groups, size_t group_size);
clave_status opencl_mark(Executor *executor, Event **out);
clave_status opencl_wait(const Executor *executor, Event *event);
bool opencl_is_done(const Executor *executor, Event *event);
void opencl_release_event(const Executor *executor, Event *event);

#endif
