#include "backend/opencl/lanes.h"

#include "backend/opencl/event.h"
#include "backend/opencl/overlap.h"
#include "core/error.h"

static const char ordering[] = "put queued work in order";

void needs_add(Needs *needs, const Usage *usage, bool writes)
{
    const uint64_t *tickets = writes ? usage->used : usage->written;
    for (size_t i = 0; i < MOST_LANES; i++) {
        if (needs->tickets[i] < tickets[i])
            needs->tickets[i] = tickets[i];
    }
}

/* Whether new work could overtake the launch that has this ticket. */
static bool is_pending(const Lanes *lanes, size_t index, uint64_t ticket)
{
    return ticket > lanes->general && ticket > lanes->all[index].finished;
}

bool lanes_have_launches(const Lanes *lanes)
{
    for (size_t i = 0; i < MOST_LANES; i++) {
        if (is_pending(lanes, i, lanes->all[i].last))
            return true;
    }
    return false;
}

/* ---- Waiting across lanes -------------------------------------------------------------------- */

/* The flush lets another lane wait for the mark. */
static clave_status mark_end(const Queue *queue, const Lane *lane, cl_event *mark)
{
    TRY(opencl_check(queue->driver->clEnqueueMarkerWithWaitList(lane->commands, 0, NULL, mark),
                     ordering));
    return opencl_check(queue->driver->clFlush(lane->commands), ordering);
}

static clave_status await_mark(const Queue *queue, const Lane *lane, cl_event mark)
{
    return opencl_check(queue->driver->clEnqueueBarrierWithWaitList(lane->commands, 1, &mark, NULL),
                        ordering);
}

/* An event for each launch would cost more than the launch, so a lane is marked only when another
 * must follow it. */
static clave_status follow(Queue *queue, Lane *lane, size_t index, uint64_t ticket)
{
    const Lane *other = &queue->lanes.all[index];
    if (other == lane || ticket <= lane->awaited[index] || ticket <= other->finished)
        return CLAVE_OK;
    cl_event mark = NULL;
    clave_status status = mark_end(queue, other, &mark);
    if (status == CLAVE_OK)
        status = await_mark(queue, lane, mark);
    if (status == CLAVE_OK)
        lane->awaited[index] = other->last;
    event_release(queue, mark);
    return status;
}

/* Once a launch lies behind general work, other lanes cannot wait for that work alone. So it is
 * marked beforehand, unless that was in vain the last time. */
static clave_status prepare_fork(Queue *queue)
{
    Lanes *lanes = &queue->lanes;
    const Lane *main_lane = lanes->all;
    if (lanes->count == 1 || lanes->is_fork_unused || lanes->fork ||
        main_lane->last != lanes->general || main_lane->finished == lanes->general)
        return CLAVE_OK;
    lanes->is_fork_unused = true;
    return mark_end(queue, main_lane, &lanes->fork);
}

static clave_status follow_general_work(Queue *queue, Lane *lane)
{
    Lanes *lanes = &queue->lanes;
    if (lane == lanes->all)
        return prepare_fork(queue);
    lanes->is_fork_unused = false;
    if (!lanes->fork || lanes->general <= lane->awaited[0])
        return follow(queue, lane, 0, lanes->general);
    TRY(await_mark(queue, lane, lanes->fork));
    lane->awaited[0] = lanes->general;
    return CLAVE_OK;
}

static void drop_fork(Queue *queue)
{
    event_release(queue, queue->lanes.fork);
    queue->lanes.fork = NULL;
}

clave_status lanes_join(Queue *queue)
{
    Lanes *lanes = &queue->lanes;
    for (size_t i = 1; i < MOST_LANES; i++)
        TRY(follow(queue, lanes->all, i, lanes->all[i].last));
    drop_fork(queue);
    lanes->general = lanes->all[0].last = ++lanes->ticket;
    return CLAVE_OK;
}

/* ---- Choosing -------------------------------------------------------------------------------- */

/* The first lane with no launch pending, or else the one that has gone longest without a new one.
 */
static Lane *freest_lane(Lanes *lanes)
{
    Lane *stalest = lanes->all;
    for (size_t i = 0; i < lanes->count; i++) {
        Lane *lane = &lanes->all[i];
        if (!is_pending(lanes, i, lane->last))
            return lane;
        if (lane->last < stalest->last)
            stalest = lane;
    }
    return stalest;
}

clave_status lanes_choose(Queue *queue, const Needs *needs, Lane **out)
{
    Lanes *lanes = &queue->lanes;
    Lane *lane = NULL;
    uint64_t latest = 0;
    for (size_t i = 0; i < lanes->count; i++) {
        if (needs->tickets[i] > latest && is_pending(lanes, i, needs->tickets[i])) {
            latest = needs->tickets[i];
            lane = &lanes->all[i];
        }
    }
    if (!lane)
        lane = freest_lane(lanes);
    if (!lane->commands)
        lane->commands =
            queue->driver->clCreateCommandQueue(queue->context, queue->device->id, 0, NULL);
    if (!lane->commands)
        lane = lanes->all;
    *out = lane;
    for (size_t i = 0; i < lanes->count; i++) {
        if (is_pending(lanes, i, needs->tickets[i]))
            TRY(follow(queue, lane, i, needs->tickets[i]));
    }
    return follow_general_work(queue, lane);
}

void lanes_take_ticket(Lanes *lanes, Lane *lane)
{
    lane->last = ++lanes->ticket;
}

void lanes_note_use(const Lanes *lanes, const Lane *lane, Usage *usage, bool writes)
{
    usage->used[lane - lanes->all] = lane->last;
    if (writes)
        usage->written[lane - lanes->all] = lane->last;
}

/* ---- Finishing ------------------------------------------------------------------------------- */

clave_status lane_finish(Queue *queue, Lane *lane)
{
    if (!queue->is_lost)
        TRY(opencl_check(queue->driver->clFinish(lane->commands), "finish the queued work"));
    overlap_forget(queue, lane->commands);
    lane->finished = lane->last;
    return CLAVE_OK;
}

void lanes_close(Queue *queue)
{
    drop_fork(queue);
    for (Lane *lane = queue->lanes.all; lane < queue->lanes.all + MOST_LANES; lane++) {
        event_release(queue, lane->milestone);
        overlap_forget(queue, lane->commands);
        if (lane->commands)
            queue->driver->clReleaseCommandQueue(lane->commands);
    }
}
