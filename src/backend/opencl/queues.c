#include "backend/opencl/queues.h"

#include "backend/opencl/driver_threads.h"
#include "backend/opencl/overlap.h"
#include "backend/opencl/state.h"
#include "core/error.h"

static const char ordering[] = "put queued work in order";

static Usage *usage_of(Executor *executor, Buffer *buffer)
{
    return buffer->is_pooled || buffer->is_private ? &((OpenclBuffer *)buffer)->usage
                                                   : &opencl_of(executor)->queues.borrowed;
}

void needs_add(Executor *executor, Needs *needs, Buffer *buffer, bool writes)
{
    const Usage *usage = usage_of(executor, buffer);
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
    TRY(opencl_check(
        driver_of(executor)->clEnqueueMarkerWithWaitList(queue->commands, 0, NULL, mark),
        ordering));
    return opencl_check(driver_of(executor)->clFlush(queue->commands), ordering);
}

static clave_status await_mark(const Executor *executor, const Queue *queue, cl_event mark)
{
    return opencl_check(
        driver_of(executor)->clEnqueueBarrierWithWaitList(queue->commands, 1, &mark, NULL),
        ordering);
}

/* An event for each launch would cost more than the launch, so a queue is marked only when another
 * must follow it. */
static clave_status follow(Executor *executor, Queue *queue, size_t index, uint64_t ticket)
{
    const Queue *other = &opencl_of(executor)->queues.all[index];
    if (other == queue || ticket <= queue->awaited[index] || ticket <= other->finished)
        return CLAVE_OK;
    cl_event mark = NULL;
    clave_status status = mark_end(executor, other, &mark);
    if (status == CLAVE_OK)
        status = await_mark(executor, queue, mark);
    if (status == CLAVE_OK)
        queue->awaited[index] = other->last;
    event_release(executor, (Event *)mark);
    return status;
}

/* Once a launch lies behind general work, other queues cannot wait for that work alone. So it is
 * marked beforehand, unless that was in vain the last time. */
static clave_status prepare_fork(Executor *executor)
{
    Queues *queues = &opencl_of(executor)->queues;
    const Queue *main_queue = queues->all;
    if (queues->count == 1 || queues->is_fork_unused || queues->fork ||
        main_queue->last != queues->general || main_queue->finished == queues->general)
        return CLAVE_OK;
    queues->is_fork_unused = true;
    return mark_end(executor, main_queue, &queues->fork);
}

static clave_status follow_general_work(Executor *executor, Queue *queue)
{
    Queues *queues = &opencl_of(executor)->queues;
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
    event_release(executor, (Event *)opencl_of(executor)->queues.fork);
    opencl_of(executor)->queues.fork = NULL;
}

clave_status queues_join(Executor *executor)
{
    Queues *queues = &opencl_of(executor)->queues;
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
    Queues *queues = &opencl_of(executor)->queues;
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
        queue->commands = driver_of(executor)->clCreateCommandQueue(
            opencl_of(executor)->context, opencl_of(executor)->device, 0, NULL);
    if (!queue->commands)
        queue = queues->all;
    *out = queue;
    for (size_t i = 0; i < queues->count; i++) {
        if (is_pending(queues, i, needs->tickets[i]))
            TRY(follow(executor, queue, i, needs->tickets[i]));
    }
    return follow_general_work(executor, queue);
}

Queue *queues_main(const Executor *executor)
{
    return opencl_of(executor)->queues.all;
}

void queues_take_ticket(Executor *executor, Queue *queue)
{
    queue->last = ++opencl_of(executor)->queues.ticket;
}

void queues_note_use(Executor *executor, const Queue *queue, Buffer *buffer, bool writes)
{
    Usage *usage = usage_of(executor, buffer);
    ptrdiff_t index = queue - queues_main(executor);
    usage->used[index] = queue->last;
    if (writes)
        usage->written[index] = queue->last;
}

/* ---- Finishing ------------------------------------------------------------------------------- */

clave_status queue_finish(Executor *executor, Queue *queue)
{
    if (!executor->is_lost)
        TRY(opencl_check(driver_of(executor)->clFinish(queue->commands), "finish the queued work"));
    overlap_forget(executor, queue->commands);
    queue->finished = queue->last;
    driver_threads_hold(executor, true);
    return CLAVE_OK;
}

void queues_close(Executor *executor)
{
    drop_fork(executor);
    for (Queue *queue = opencl_of(executor)->queues.all;
         queue < opencl_of(executor)->queues.all + MAX_QUEUES; queue++) {
        event_release(executor, (Event *)queue->milestone);
        overlap_forget(executor, queue->commands);
        if (queue->commands)
            driver_of(executor)->clReleaseCommandQueue(queue->commands);
    }
}
