#include "backend/host/thread_pool.h"

#include "core/seat.h"
#include "core/system.h"

enum { MAX_HELPERS = 256, STARTED_AT_ONCE = 2 };
/* Waking a thread takes longer than many launches do, so one that is idle looks for more first. */
static const double ALERT_SECONDS = 200e-6;

static struct {
    Mutex lock;
    ConditionVariable called, finished;
    Task *tasks; /* those that want helpers */
    atomic_size_t calls;
    size_t count, running, asleep; /* the first includes those that failed to start */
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

static void help(void *unused);

/* To start a thread can take longer than a short task does. So each starts a few others, and only
 * while a task still wants them. The lock is held before and after. */
static void start_helpers(const Task *task)
{
    for (int started = 0; started < STARTED_AT_ONCE && pool.count < MAX_HELPERS && task->wanted &&
                          pool.count < task->wanted + task->present;
         started++) {
        Thread *thread = &pool.helpers[pool.count++];
        *thread = (Thread){help};
        mutex_unlock(&pool.lock);
        bool is_started = thread_start(thread);
        if (is_started)
            seat_send_away(thread);
        mutex_lock(&pool.lock);
        pool.running += is_started;
    }
}

static void help(void *unused)
{
    (void)unused;
    Frame frame = {0};
    mutex_lock(&pool.lock);
    for (;;) {
        Task *task = await_task();
        task->present++;
        task->was_joined = true;
        if (!--task->wanted)
            unlist(task);
        start_helpers(task);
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
    pool.count = pool.running = pool.asleep = 0;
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
    task->next = pool.tasks;
    pool.tasks = task;
    pool.calls++;
    if (!pool.running)
        start_helpers(task);
    bool has_helpers = pool.running > 0, must_wake = pool.asleep > 0;
    mutex_unlock(&pool.lock);
    if (must_wake)
        condition_variable_wake_all(&pool.called);
    return has_helpers;
}

void thread_pool_withdraw(Task *task)
{
    mutex_lock(&pool.lock);
    unlist(task);
    task->wanted = 0;
    mutex_unlock(&pool.lock);
    spin(&task->present, 0, false);
    mutex_lock(&pool.lock);
    while (task->present)
        condition_variable_wait(&pool.finished, &pool.lock);
    mutex_unlock(&pool.lock);
}
