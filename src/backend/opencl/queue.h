/* An open device: its queues, and all that is kept for it.
 *
 * It has no lock: callers let one thread at a time use a queue and its buffers. */
#ifndef CLAVE_BACKEND_OPENCL_QUEUE_H
#define CLAVE_BACKEND_OPENCL_QUEUE_H

#include "backend/opencl/lanes.h"
#include "backend/opencl/pinned.h"

typedef struct Buffer Buffer;
typedef struct Program Program;

struct Queue {
    const Device *device;
    const Driver *driver;
    Tuning tuning;
    cl_context context;
    cl_command_queue commands; /* the main lane's; call lanes_join before adding to it */
    Lanes lanes;
    cl_command_queue timed; /* keeps times, which slows a launch; made at the first need */
    bool shares_memory;     /* kernels work on host memory where it lies */
    bool is_lost;           /* its device has failed: it takes no work, and has none to wait for */
    uint64_t memory_limit;
    clave_statistics statistics;
    Buffer *pool;             /* idle buffers, the last returned first */
    bool is_resting;          /* it keeps none, until the next is acquired */
    size_t staggered_buffers; /* how many have been made */
    Program *programs;        /* the last used first */
    Program *retired;         /* whose code is to be unloaded once their kernels have gone */
    cl_program filler;        /* or NULL; see alias.h */
    Pinned staging;           /* made at the first large transfer */
    Buffer *halt;             /* made at the first loop; see halt.h */
    uint64_t halt_tokens;     /* how many have been given out */
};

/* Opens the fastest device that `request` names and that works. A limit of 0 means none. */
clave_status queue_open(Queue *queue, const char *request, uint64_t memory_limit);

clave_status queue_open_device(Queue *queue, const Device *device, uint64_t memory_limit);

/* Opens a device in the caller's context, and on the caller's queue unless that is NULL. */
clave_status queue_adopt(Queue *queue, cl_context context, cl_device_id id,
                         cl_command_queue commands, uint64_t memory_limit);

/* From now on all work goes to `commands`, so that others can add their own in between. */
clave_status queue_expose(Queue *queue);

void queue_close(Queue *queue);
clave_status queue_finish(Queue *queue);
/* Waits as that does, but neither fails nor keeps account. */
void queue_drain(Queue *queue);

/* Sets the main lane going, without waiting for it. */
clave_status queue_flush(Queue *queue);

#endif
