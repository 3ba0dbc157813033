#include "../threads.h"

static void *run(void *argument)
{
    const Thread *thread = argument;
    thread->work(thread->state);
    return NULL;
}

bool thread_start(Thread *thread)
{
    return pthread_create(&thread->native, NULL, run, thread) == 0;
}

void thread_join(Thread *thread)
{
    pthread_join(thread->native, NULL);
}

void monitor_create(Monitor *monitor)
{
    pthread_mutex_init(&monitor->lock, NULL);
    pthread_cond_init(&monitor->changed, NULL);
}

void monitor_destroy(Monitor *monitor)
{
    pthread_cond_destroy(&monitor->changed);
    pthread_mutex_destroy(&monitor->lock);
}

void monitor_enter(Monitor *monitor)
{
    pthread_mutex_lock(&monitor->lock);
}

void monitor_wait(Monitor *monitor)
{
    pthread_cond_wait(&monitor->changed, &monitor->lock);
}

void monitor_announce(Monitor *monitor)
{
    pthread_cond_broadcast(&monitor->changed);
}

void monitor_leave(Monitor *monitor)
{
    pthread_mutex_unlock(&monitor->lock);
}
