/* Device memory, and the pool that keeps it between uses. */
#ifndef CLAVE_BACKEND_OPENCL_BUFFER_H
#define CLAVE_BACKEND_OPENCL_BUFFER_H

#include "backend/opencl/queue.h"

typedef struct Farewell Farewell;

struct Buffer {
    cl_mem memory;
    uint64_t capacity;
    char *host;         /* the same bytes, where the queue shares memory; else NULL */
    Farewell *farewell; /* for its host memory, if the driver will not say when it has finished */
    bool is_pooled;
    Buffer *next_idle;
    Usage usage; /* lasts through the pool, so that a new user follows the last one */
};

static inline Usage *buffer_usage(Queue *queue, Buffer *buffer)
{
    return buffer->is_pooled ? &buffer->usage : &queue->lanes.borrowed;
}

/* The contents are whatever the last user left. */
clave_status buffer_acquire(Queue *queue, uint64_t bytes, Buffer **out);

/* The most that so many buffers take, if they are asked for so many bytes in all. */
uint64_t buffers_capacity(uint64_t bytes, size_t count);

/* The bytes that can still be acquired, and whether so many can, which is quicker to tell. */
uint64_t buffer_room(const Queue *queue);
bool buffer_has_room(const Queue *queue, uint64_t bytes);

/* A buffer over host memory, for a queue that shares it. On success `release`, unless NULL, is
 * called when the buffer is released and no queued work needs it. */
clave_status buffer_wrap(Queue *queue, void *host, uint64_t bytes, void (*release)(void *),
                         void *owner, Buffer **out);

/* New memory of exactly this size, which never enters the pool. */
clave_status buffer_create_exact(Queue *queue, uint64_t bytes, Buffer **out);

/* A buffer that someone else made in the queue's context. */
clave_status buffer_adopt(Queue *queue, cl_mem memory, Buffer **out);

/* The host memory that a buffer was made over, which can be less aligned than any other; or 0. */
uintptr_t buffer_address(const Queue *queue, const Buffer *buffer);

/* Part of a buffer, for a kernel's argument. `*out` is NULL, and that is no failure, if the device
 * cannot start a buffer there. Work on the part counts as use of the whole. */
void buffer_take_part(Queue *queue, const Buffer *whole, size_t offset, size_t bytes, Buffer **out);

/* A pooled buffer in host memory becomes like one that was wrapped, and no longer counts as held.
 */
void buffer_leave_pool(Queue *queue, Buffer *buffer);

/* Safe while queued work uses the buffer, since its next user queues behind that work. */
void buffer_release(Queue *queue, Buffer *buffer);

void buffer_empty_pool(Queue *queue);

#endif
