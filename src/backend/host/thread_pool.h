/* The threads that help with the host's launches. They are started when first needed, and shared by
 * all executors. */
#ifndef CLAVE_BACKEND_HOST_THREAD_POOL_H
#define CLAVE_BACKEND_HOST_THREAD_POOL_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

/* Aligned memory that one thread keeps from launch to launch. Starts as all zeros. */
typedef struct Frame {
    char *memory;
    size_t bytes;
} Frame;

bool frame_reserve(Frame *frame, size_t bytes);

typedef struct Task {
    /* Returns when there is nothing more to take. */
    void (*work)(void *state, char *memory);
    void *state;
    size_t bytes;  /* of that memory */
    size_t wanted; /* helpers */

    atomic_size_t present;
    atomic_bool was_joined; /* by a helper, which may have had no memory to work in */
    struct Task *next;
} Task;

/* Helpers may join from now on. False if none ever will. */
bool thread_pool_offer(Task *task);
/* No more join, and those that did have finished when it returns. */
void thread_pool_withdraw(Task *task);

#endif
