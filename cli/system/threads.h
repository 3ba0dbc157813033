/* Threads, and a lock to wait in, which posix/ and windows/ each provide. */
#ifndef CLAVE_CLI_THREADS_H
#define CLAVE_CLI_THREADS_H

#include <stdbool.h>

#ifdef _WIN32
typedef void *NativeThread, *NativeLock, *NativeCondition;
#else
#include <pthread.h>
typedef pthread_t NativeThread;
typedef pthread_mutex_t NativeLock;
typedef pthread_cond_t NativeCondition;
#endif

/* It stays where it is until it is joined. */
typedef struct Thread {
    void (*work)(void *state);
    void *state;
    NativeThread native;
} Thread;

bool thread_start(Thread *thread);
void thread_join(Thread *thread);

typedef struct Monitor {
    NativeLock lock;
    NativeCondition changed;
} Monitor;

void monitor_create(Monitor *monitor);
void monitor_destroy(Monitor *monitor);
void monitor_enter(Monitor *monitor);
/* Lets go of it until another thread announces a change. */
void monitor_wait(Monitor *monitor);
void monitor_announce(Monitor *monitor);
void monitor_leave(Monitor *monitor);

#endif
