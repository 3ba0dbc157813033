/* Device memory, and the pool that keeps it between uses. */
#ifndef CLAVE_BACKEND_BUFFER_H
#define CLAVE_BACKEND_BUFFER_H

#include "backend/executor.h"

/* Its back end makes it, and may keep more behind it. */
struct Buffer {
    Executor *executor;
    void *memory; /* the back end's handle, which is also a kernel's argument */
    uint64_t capacity;
    char *host; /* the same bytes, where the executor shares memory; else NULL */
    /* Of the host memory that it was made over, which can be less aligned than any other; or 0. */
    uintptr_t address;
    bool is_pooled;
    bool is_private; /* no other buffer covers its memory, as is so for any that is pooled */
    Buffer *next_idle;
};

/* The contents are whatever the last user left. */
clave_status buffer_acquire(Executor *executor, uint64_t bytes, Buffer **out);

/* The most that so many buffers take, if they are asked for so many bytes in all. */
uint64_t buffers_capacity(uint64_t bytes, size_t count);

/* The device's memory, or the user's limit if that is less. */
uint64_t buffer_memory_limit(const Executor *executor);
/* The bytes that can still be acquired, and whether so many can, which is quicker to tell. */
uint64_t buffer_room(const Executor *executor);
bool buffer_has_room(const Executor *executor, uint64_t bytes);

/* A buffer over host memory, for an executor that shares it. On success `release`, unless NULL, is
 * called when the buffer is released and no queued work needs it. */
clave_status buffer_wrap(Executor *executor, void *host, uint64_t bytes, void (*release)(void *),
                         void *owner, Buffer **out);

/* New memory of exactly this size, which never enters the pool. */
clave_status buffer_create_exact(Executor *executor, uint64_t bytes, Buffer **out);

/* A pooled buffer in host memory becomes like one that was wrapped, and no longer counts as held.
 */
void buffer_leave_pool(Buffer *buffer);

/* Safe while queued work uses the buffer, since its next user queues behind that work. */
void buffer_release(Buffer *buffer);

void buffer_empty_pool(Executor *executor);

#endif
