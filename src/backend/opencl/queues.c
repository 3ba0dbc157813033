#include "backend/opencl/queues.h"

#include "backend/opencl/event.h"
#include "backend/opencl/overlap.h"
#include "core/error.h"

static const char ordering[] = "put queued work in order";

void needs_add(Needs *needs, const Usage *usage, bool writes)
{
    const uint64_t *tickets = writes ? usage->used : usage->written;
    for (size_t i = 0; i < MAX_QUEUES; i++) {
        if (needs->tickets[i] < tickets[i])
            needs->tickets[i] = tickets[i];
    }
}

/* Whether new work could overtake the launch that has this ticket. */
static bool is_pending(const Queues *queues, size_t index, uint64_t ticket)
{
    return ticket > queues->general && ticket > queues->all[index].finished;
}

bool queues_have_launches(const Queues *queues)
{
    for (size_t i = 0; i < MAX_QUEUES; i++) {
        if (is_pending(queues, i, queues->all[i].last))
            return true;
    }
    return false;
}

/* ---- Waiting across queues ------------------------------------------------------------------- */

/* The flush lets another queue wait for the mark. */
static clave_status mark_end(const Executor *executor, const Queue *queue, cl_event *mark)
{
    TRY(opencl_check(executor->driver->clEnqueueMarkerWithWaitList(queue->commands, 0, NULL, mark),
                     ordering));
    return opencl_check(executor->driver->clFlush(queue->commands), ordering);
}

static clave_status await_mark(const Executor *executor, const Queue *queue, cl_event mark)
{
    return opencl_check(
        executor->driver->clEnqueueBarrierWithWaitList(queue->commands, 1, &mark, NULL), ordering);
}

/* An event for each launch would cost more than the launch, so a queue is marked only when another
 * must follow it. */
static clave_status follow(Executor *executor, Queue *queue, size_t index, uint64_t ticket)
{
    const Queue *other = &executor->queues.all[index];
    if (other == queue || ticket <= queue->awaited[index] || ticket <= other->finished)
        return CLAVE_OK;
    cl_event mark = NULL;
    clave_status status = mark_end(executor, other, &mark);
    if (status == CLAVE_OK)
        status = await_mark(executor, queue, mark);
    if (status == CLAVE_OK)
        queue->awaited[index] = other->last;
    event_release(executor, mark);
    return status;
}

/* Once a launch lies behind general work, other queues cannot wait for that work alone. So it is
 * marked beforehand, unless that was in vain the last time. */
static clave_status prepare_fork(Executor *executor)
{
    Queues *queues = &executor->queues;
    const Queue *main_queue = queues->all;
    if (queues->count == 1 || queues->is_fork_unused || queues->fork ||
        main_queue->last != queues->general || main_queue->finished == queues->general)
        return CLAVE_OK;
    queues->is_fork_unused = true;
    return mark_end(executor, main_queue, &queues->fork);
}

static clave_status follow_general_work(Executor *executor, Queue *queue)
{
    Queues *queues = &executor->queues;
    if (queue == queues->all)
        return prepare_fork(executor);
    queues->is_fork_unused = false;
    if (!queues->fork || queues->general <= queue->awaited[0])
        return follow(executor, queue, 0, queues->general);
    TRY(await_mark(executor, queue, queues->fork));
    queue->awaited[0] = queues->general;
    return CLAVE_OK;
}

static void drop_fork(Executor *executor)
{
    event_release(executor, executor->queues.fork);
    executor->queues.fork = NULL;
}

clave_status queues_join(Executor *executor)
{
    Queues *queues = &executor->queues;
    for (size_t i = 1; i < MAX_QUEUES; i++)
        TRY(follow(executor, queues->all, i, queues->all[i].last));
    drop_fork(executor);
    queues->general = queues->all[0].last = ++queues->ticket;
    return CLAVE_OK;
}

/* ---- Choosing -------------------------------------------------------------------------------- */

/* The first queue with no launch pending, or else the one that has gone longest without a new
 * one. */
static Queue *freest_queue(Queues *queues)
{
    Queue *stalest = queues->all;
    for (size_t i = 0; i < queues->count; i++) {
        Queue *queue = &queues->all[i];
        if (!is_pending(queues, i, queue->last))
            return queue;
        if (queue->last < stalest->last)
            stalest = queue;
    }
    return stalest;
}

clave_status queues_choose(Executor *executor, const Needs *needs, Queue **out)
{
    Queues *queues = &executor->queues;
    Queue *queue = NULL;
    uint64_t latest = 0;
    for (size_t i = 0; i < queues->count; i++) {
        if (needs->tickets[i] > latest && is_pending(queues, i, needs->tickets[i])) {
            latest = needs->tickets[i];
            queue = &queues->all[i];
        }
    }
    if (!queue)
        queue = freest_queue(queues);
    if (!queue->commands)
        queue->commands = executor->driver->clCreateCommandQueue(executor->context,
                                                                 executor->device->id, 0, NULL);
    if (!queue->commands)
        queue = queues->all;
    *out = queue;
    for (size_t i = 0; i < queues->count; i++) {
        if (is_pending(queues, i, needs->tickets[i]))
            TRY(follow(executor, queue, i, needs->tickets[i]));
    }
    return follow_general_work(executor, queue);
}

void queues_take_ticket(Queues *queues, Queue *queue)
{
    queue->last = ++queues->ticket;
}

void queues_note_use(const Queues *queues, const Queue *queue, Usage *usage, bool writes)
{
    usage->used[queue - queues->all] = queue->last;
    if (writes)
        usage->written[queue - queues->all] = queue->last;
}

/* ---- Finishing ------------------------------------------------------------------------------- */

clave_status queue_finish(Executor *executor, Queue *queue)
{
    if (!executor->is_lost)
        TRY(opencl_check(executor->driver->clFinish(queue->commands), "finish the queued work"));
    overlap_forget(executor, queue->commands);
    queue->finished = queue->last;
    return CLAVE_OK;
}

void queues_close(Executor *executor)
{
    drop_fork(executor);
    for (Queue *queue = executor->queues.all; queue < executor->queues.all + MAX_QUEUES; queue++) {
        event_release(executor, queue->milestone);
        overlap_forget(executor, queue->commands);
        if (queue->commands)
            executor->driver->clReleaseCommandQueue(queue->commands);
    }
}
