#include "../threads.h"

#include <windows.h>

static DWORD WINAPI run(void *argument)
{
    const Thread *thread = argument;
    thread->work(thread->state);
    return 0;
}

bool thread_start(Thread *thread)
{
    thread->native = CreateThread(NULL, 0, run, thread, 0, NULL);
    return thread->native != NULL;
}

void thread_join(Thread *thread)
{
    WaitForSingleObject(thread->native, INFINITE);
    CloseHandle(thread->native);
}

void monitor_create(Monitor *monitor)
{
    InitializeSRWLock((SRWLOCK *)&monitor->lock);
    InitializeConditionVariable((CONDITION_VARIABLE *)&monitor->changed);
}

void monitor_destroy(Monitor *monitor)
{
    (void)monitor;
}

void monitor_enter(Monitor *monitor)
{
    AcquireSRWLockExclusive((SRWLOCK *)&monitor->lock);
}

void monitor_wait(Monitor *monitor)
{
    SleepConditionVariableSRW((CONDITION_VARIABLE *)&monitor->changed, (SRWLOCK *)&monitor->lock,
                              INFINITE, 0);
}

void monitor_announce(Monitor *monitor)
{
    WakeAllConditionVariable((CONDITION_VARIABLE *)&monitor->changed);
}

void monitor_leave(Monitor *monitor)
{
    ReleaseSRWLockExclusive((SRWLOCK *)&monitor->lock);
}
