/* An open device: its in-order queue, and all that is kept for it.
 *
 * Nothing in this folder locks: callers let one thread at a time use a queue and its buffers. */
#ifndef CLAVE_OPENCL_QUEUE_H
#define CLAVE_OPENCL_QUEUE_H

#include "opencl/tuning.h"

typedef struct Buffer Buffer;
typedef struct Program Program;
typedef struct Staging Staging;

typedef struct Queue {
    const Device *device;
    const Driver *driver;
    Tuning tuning;
    cl_context context;
    cl_command_queue commands;
    bool shares_memory; /* kernels work on host memory where it lies */
    uint64_t memory_limit;
    clave_statistics statistics;
    cl_event milestone; /* a recent launch, by which the backlog is bounded */
    Buffer *pool;       /* idle buffers, the last returned first */
    Program *programs;  /* the last used first */
    Staging *staging;   /* made at the first large transfer */
} Queue;

/* Opens the fastest device that `request` names and that works. A limit of 0 means none. */
clave_status queue_open(Queue *queue, const char *request, uint64_t memory_limit);
void queue_close(Queue *queue);
clave_status queue_finish(Queue *queue);

#endif
