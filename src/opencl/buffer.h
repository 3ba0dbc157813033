/* Device memory, and the pool that keeps it between uses. */
#ifndef CLAVE_OPENCL_BUFFER_H
#define CLAVE_OPENCL_BUFFER_H

#include "opencl/queue.h"

struct Buffer {
    cl_mem memory;
    uint64_t capacity;
    char *host; /* the same bytes, where the queue shares memory; else NULL */
    bool is_pooled;
    Buffer *next_idle;
};

/* The contents are whatever the last user left. */
clave_status buffer_acquire(Queue *queue, uint64_t bytes, Buffer **out);

/* A buffer over host memory, for a queue that shares it. On success `release`, unless NULL, is
 * called when the buffer is released and no queued work needs it. */
clave_status buffer_wrap(Queue *queue, void *host, uint64_t bytes, void (*release)(void *),
                         void *owner, Buffer **out);

/* Safe while queued work uses the buffer, since its next user queues behind that work. */
void buffer_release(Queue *queue, Buffer *buffer);

void buffer_empty_pool(Queue *queue);

#endif
