#include "backend/host/thread_pool.h"

#include "core/seat.h"
#include "core/system.h"

enum { MAX_HELPERS = 256 };
/* Waking a thread takes longer than many launches do, so one that is idle looks for more first. */
static const double ALERT_SECONDS = 200e-6;

static struct {
    Mutex lock;
    ConditionVariable called, finished;
    Task *tasks; /* those that want helpers */
    atomic_size_t calls;
    size_t count, asleep;
    Thread helpers[MAX_HELPERS];
} pool;

bool frame_reserve(Frame *frame, size_t bytes)
{
    if (bytes <= frame->bytes)
        return true;
    system_free_pages(frame->memory);
    frame->memory = system_allocate_pages(bytes);
    frame->bytes = frame->memory ? bytes : 0;
    return frame->memory != NULL;
}

/* For a short time at most, while the counter has that value, or while it has not. */
static void spin(const atomic_size_t *counter, size_t value, bool while_equal)
{
    double end = system_seconds() + ALERT_SECONDS;
    while ((*counter == value) == while_equal && system_seconds() < end)
        system_yield();
}

static void unlist(const Task *task)
{
    Task **link = &pool.tasks;
    while (*link && *link != task)
        link = &(*link)->next;
    if (*link)
        *link = task->next;
}

/* The lock is held before and after. */
static Task *await_task(void)
{
    while (!pool.tasks) {
        size_t calls = pool.calls;
        mutex_unlock(&pool.lock);
        spin(&pool.calls, calls, true);
        mutex_lock(&pool.lock);
        pool.asleep++;
        if (pool.calls == calls)
            condition_variable_wait(&pool.called, &pool.lock);
        pool.asleep--;
    }
    return pool.tasks;
}

static void help(void *unused)
{
    (void)unused;
    Frame frame = {0};
    mutex_lock(&pool.lock);
    for (;;) {
        Task *task = await_task();
        task->present++;
        if (!--task->wanted)
            unlist(task);
        mutex_unlock(&pool.lock);
        if (frame_reserve(&frame, task->bytes))
            task->work(task->state, frame.memory);
        mutex_lock(&pool.lock);
        unlist(task);
        if (!--task->present)
            condition_variable_wake_all(&pool.finished);
    }
}

static void reset(void)
{
    mutex_create(&pool.lock);
    condition_variable_create(&pool.called);
    condition_variable_create(&pool.finished);
    pool.tasks = NULL;
    pool.count = pool.asleep = 0;
}

static void set_up(void)
{
    reset();
    system_on_fork(reset);
}

bool thread_pool_offer(Task *task)
{
    static Once once = ONCE_INITIALIZER;
    run_once(&once, set_up);
    mutex_lock(&pool.lock);
    for (; pool.count < task->wanted && pool.count < MAX_HELPERS; pool.count++) {
        pool.helpers[pool.count] = (Thread){help};
        if (!thread_start(&pool.helpers[pool.count]))
            break;
        seat_send_away(&pool.helpers[pool.count]);
    }
    task->next = pool.tasks;
    pool.tasks = task;
    bool has_helpers = pool.count > 0, must_wake = pool.asleep > 0;
    pool.calls++;
    mutex_unlock(&pool.lock);
    if (must_wake)
        condition_variable_wake_all(&pool.called);
    return has_helpers;
}

void thread_pool_withdraw(Task *task)
{
    spin(&task->present, 0, false);
    mutex_lock(&pool.lock);
    unlist(task);
    while (task->present)
        condition_variable_wait(&pool.finished, &pool.lock);
    mutex_unlock(&pool.lock);
}
