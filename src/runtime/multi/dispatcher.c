/* Workers take chunks as they come free, so each device does what it can. The lead starts at the
 * front. The others start with the short chunks at the back, which show their pace, and take no
 * chunk that they would still have in hand when the rest were done. */
#include "runtime/multi/dispatcher.h"

#include "core/integer.h"
#include "runtime/multi/worker.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_THREADS = MAX_MEMBERS * MAX_WORKERS, CHUNK_SIZES_IN_A_DOUBLING = 16 };

/* ---- Who works ------------------------------------------------------------------------------- */

static const Member *member_at(const Dispatcher *dispatcher, size_t index)
{
    return &dispatcher->placement->engine->device_set->members[index];
}

static bool is_placed(const Dispatcher *dispatcher, size_t index)
{
    const Placement *placement = dispatcher->placement;
    return index == placement->lead || (placement->is_shared && placement->seconds[index] > 0);
}

static size_t count_workers(const Dispatcher *dispatcher, size_t index, bool is_roomy)
{
    return is_roomy ? 1 : (size_t)member_at(dispatcher, index)->tuning.workers;
}

/* A context's memory limit holds on each of its devices. */
static uint64_t worker_bytes(const Dispatcher *dispatcher, size_t index, bool is_roomy)
{
    const Executor *home = &dispatcher->placement->engine->executor;
    uint64_t room = member_at(dispatcher, index)->device->info.memory_bytes;
    if (index == HOME)
        room = buffer_room(home);
    else if (home->memory_limit && home->memory_limit < room)
        room = home->memory_limit;
    return room / count_workers(dispatcher, index, is_roomy) + 1;
}

static int64_t step_between_sizes(int64_t bytes)
{
    return power_of_two_within(max_i64(1, bytes / CHUNK_SIZES_IN_A_DOUBLING));
}

int64_t chunk_size_from(int64_t bytes)
{
    return divide_up(bytes, step_between_sizes(bytes)) * step_between_sizes(bytes);
}

int64_t chunk_size_below(int64_t bytes)
{
    return bytes - 1 - (bytes - 1) % step_between_sizes(bytes - 1);
}

/* A buffer is a little larger than was asked for, and a chunk's layouts differ from the plan's. */
int64_t dispatcher_chunk_bytes(const Dispatcher *dispatcher, bool is_roomy)
{
    int64_t bytes = INT64_MAX;
    for (size_t i = 0; i < MAX_MEMBERS; i++) {
        if (!is_placed(dispatcher, i))
            continue;
        const Member *member = member_at(dispatcher, i);
        uint64_t room = worker_bytes(dispatcher, i, is_roomy);
        bytes = min_i64(bytes, chunk_size_from((int64_t)(room - room / 4)));
        bytes = min_i64(bytes, (int64_t)member->device->info.largest_buffer_bytes);
        bytes = is_roomy ? bytes : min_i64(bytes, member->tuning.piece_bytes);
    }
    return bytes;
}

void dispatcher_begin(Dispatcher *dispatcher)
{
    for (size_t i = 0; i < MAX_MEMBERS; i++)
        mutex_create(&dispatcher->pools[i].building);
}

void dispatcher_end(Dispatcher *dispatcher)
{
    Engine *engine = dispatcher->placement->engine;
    for (size_t i = 0; i < MAX_MEMBERS; i++)
        mutex_destroy(&dispatcher->pools[i].building);
    device_set_trim(engine->device_set, &engine->executor.statistics);
}

static bool can_join(const Dispatcher *dispatcher, size_t index)
{
    return dispatcher->placement->seconds[index] > 0 && !dispatcher->pools[index].has_left;
}

/* Takes a member off the stage after an error. False if that leaves none who could do the work. */
static bool let_go(Dispatcher *dispatcher, size_t index, clave_status status)
{
    Engine *engine = dispatcher->placement->engine;
    WorkerPool *pool = &dispatcher->pools[index];
    bool had_left = pool->has_left, has_others = false;
    pool->has_left = true;
    pool->workers = 0;
    for (size_t i = 0; i < MAX_MEMBERS; i++)
        has_others |= can_join(dispatcher, i);
    if (has_others && !had_left && status == CLAVE_ERROR_DEVICE)
        device_set_drop(engine->device_set, &engine->executor, index);
    return has_others;
}

static clave_status set_to_work(Dispatcher *dispatcher, size_t index, bool is_roomy)
{
    Engine *engine = dispatcher->placement->engine;
    Member *member = &engine->device_set->members[index];
    size_t count = count_workers(dispatcher, index, is_roomy);
    clave_status status =
        device_set_make_workers(engine->device_set, member, &engine->executor, count);
    if (status != CLAVE_OK)
        return let_go(dispatcher, index, status) ? CLAVE_OK : status;
    for (size_t i = 0; i < count; i++)
        member->workers[i]->device.executor.memory_limit =
            worker_bytes(dispatcher, index, is_roomy);
    dispatcher->pools[index].workers = count;
    return CLAVE_OK;
}

/* Those that were placed; or else one more, for whom the chunks were not measured. */
static clave_status muster(Dispatcher *dispatcher)
{
    bool has_any = false;
    for (size_t i = 0; i < MAX_MEMBERS; i++) {
        if (is_placed(dispatcher, i) && can_join(dispatcher, i) && !dispatcher->pools[i].workers)
            TRY(set_to_work(dispatcher, i, dispatcher->is_roomy));
        has_any |= dispatcher->pools[i].workers > 0;
    }
    for (size_t i = 0; !has_any && i < MAX_MEMBERS; i++) {
        if (can_join(dispatcher, i))
            TRY(set_to_work(dispatcher, i, true));
        has_any = dispatcher->pools[i].workers > 0;
    }
    return CLAVE_OK;
}

/* ---- One phase ------------------------------------------------------------------------------- */

typedef struct Seat {
    size_t member, worker;
} Seat;

typedef struct PhaseRun {
    Dispatcher *dispatcher;
    const Phase *phase;
    Seat seats[MAX_THREADS]; /* the lead's first */
    size_t seat_count;
    atomic_size_t seats_at_work;
    Mutex lock;         /* over the dispatcher's pools and progress, and all below */
    size_t front, back; /* the chunks that are not yet taken */
    size_t dropped[MAX_THREADS], dropped_count; /* by devices that failed */
    /* Of the earliest chunk that failed, so that the message does not depend on timing. */
    size_t failed;
    clave_status status;
    char *message;
} PhaseRun;

static double steps_between(const PhaseRun *phase_run, size_t first, size_t end)
{
    return (double)(phase_run->phase->starts.items[end] - phase_run->phase->starts.items[first]);
}

/* Whether no member is faster, or else the others have enough left to outlast this chunk. */
static bool holds_nobody_up(const PhaseRun *phase_run, size_t index, size_t number)
{
    const Dispatcher *dispatcher = phase_run->dispatcher;
    const double *alone = dispatcher->placement->seconds;
    const WorkerPool *own = &dispatcher->pools[index];
    double others_rate = 0;
    bool is_fastest = true;
    for (size_t i = 0; i < MAX_MEMBERS; i++) {
        const WorkerPool *other = &dispatcher->pools[i];
        if (i == index || !other->workers)
            continue;
        double pace = other->pace > 0 ? other->pace : own->pace * alone[i] / alone[index];
        others_rate += 1 / pace;
        is_fastest &= !(pace < own->pace);
    }
    return is_fastest || steps_between(phase_run, number, number + 1) * own->pace *
                                 (double)own->workers * others_rate <=
                             steps_between(phase_run, phase_run->front, phase_run->back);
}

static bool take_chunk(PhaseRun *phase_run, size_t index, size_t *number)
{
    const WorkerPool *pool = &phase_run->dispatcher->pools[index];
    if (!pool->workers)
        return false;
    if (phase_run->dropped_count) {
        *number = phase_run->dropped[--phase_run->dropped_count];
        return true;
    }
    if (phase_run->front >= phase_run->back)
        return false;
    bool is_timed = pool->pace > 0;
    if (is_timed ? holds_nobody_up(phase_run, index, phase_run->front)
                 : index == phase_run->seats[0].member)
        *number = phase_run->front++;
    else if (is_timed ? holds_nobody_up(phase_run, index, phase_run->back - 1)
                      : phase_run->back > 1)
        *number = --phase_run->back;
    else
        return false;
    return true;
}

static void note_success(PhaseRun *phase_run, size_t index, size_t number, double seconds)
{
    Dispatcher *dispatcher = phase_run->dispatcher;
    DeviceSet *device_set = dispatcher->placement->engine->device_set;
    WorkerPool *pool = &dispatcher->pools[index];
    if (pool->workers)
        pool->pace = seconds / steps_between(phase_run, number, number + 1) / (double)pool->workers;
    device_set->members[index].chunks++;
    const clave_context *context = dispatcher->placement->context;
    if (context->progress && !dispatcher->placement->executable->plan.graph.rounds_done)
        context->progress(context->progress_state, ++dispatcher->done, dispatcher->chunk_count);
}

/* A fault in the data, or an interruption, would be the same on any device. */
static void note_failure(PhaseRun *phase_run, size_t index, size_t number, clave_status status)
{
    if (status != CLAVE_ERROR_DATA && status != CLAVE_ERROR_INTERRUPTED &&
        let_go(phase_run->dispatcher, index, status)) {
        phase_run->dropped[phase_run->dropped_count++] = number;
    } else if (phase_run->status == CLAVE_OK || number < phase_run->failed) {
        free(phase_run->message);
        phase_run->message = strdup(clave_last_error());
        phase_run->failed = number;
        phase_run->back = number < phase_run->back ? number : phase_run->back;
        phase_run->status = status;
    }
}

static void take_chunks(PhaseRun *phase_run, Seat seat)
{
    Dispatcher *dispatcher = phase_run->dispatcher;
    Assignment assignment = {member_at(dispatcher, seat.member)->workers[seat.worker],
                             dispatcher->arrays, &dispatcher->pools[seat.member].building};
    mutex_lock(&phase_run->lock);
    for (size_t number; take_chunk(phase_run, seat.member, &number);) {
        mutex_unlock(&phase_run->lock);
        double seconds;
        clave_status status = worker_run_chunk(&assignment, dispatcher->partition, phase_run->phase,
                                               number, &seconds);
        mutex_lock(&phase_run->lock);
        if (status == CLAVE_OK)
            note_success(phase_run, seat.member, number, seconds);
        else
            note_failure(phase_run, seat.member, number, status);
    }
    mutex_unlock(&phase_run->lock);
}

static void work_or_listen(void *state, size_t thread)
{
    PhaseRun *phase_run = state;
    if (thread < phase_run->seat_count) {
        take_chunks(phase_run, phase_run->seats[thread]);
        phase_run->seats_at_work--;
        return;
    }
    Interruption *interruption = phase_run->dispatcher->partition->interruption;
    double start = system_seconds();
    while (phase_run->seats_at_work && interruption_doze(interruption, start) == CLAVE_OK)
        ;
}

/* Only the caller's thread, which is the last, can learn of an interruption. As one of several
 * workers it might wait for the others' kernels, so then it only listens. */
static void work_in_seats(PhaseRun *phase_run, size_t count)
{
    phase_run->seats_at_work = phase_run->seat_count = count;
    bool listens = count > 1 && phase_run->dispatcher->partition->interruption;
    system_run_parallel(count + listens, work_or_listen, phase_run);
}

static size_t fill_seats(PhaseRun *phase_run)
{
    size_t count = 0, left = phase_run->back - phase_run->front + phase_run->dropped_count;
    for (size_t turn = 0; turn < MAX_MEMBERS; turn++) {
        size_t index = (phase_run->dispatcher->placement->lead + turn) % MAX_MEMBERS;
        for (size_t i = 0; i < phase_run->dispatcher->pools[index].workers && count < left; i++)
            phase_run->seats[count++] = (Seat){index, i};
    }
    return count;
}

/* Chunks are left over when a device fails after the others have stopped. */
static clave_status work_off(PhaseRun *phase_run)
{
    while (phase_run->status == CLAVE_OK &&
           (phase_run->front < phase_run->back || phase_run->dropped_count)) {
        TRY(muster(phase_run->dispatcher));
        for (size_t i = 0; i < MAX_MEMBERS; i++)
            phase_run->dispatcher->pools[i].pace = 0;
        work_in_seats(phase_run, fill_seats(phase_run));
    }
    return phase_run->status == CLAVE_OK
               ? CLAVE_OK
               : FAIL(phase_run->status, "%s",
                      phase_run->message ? phase_run->message : "out of host memory");
}

clave_status dispatcher_phase(Dispatcher *dispatcher, const Phase *phase, size_t first, size_t end)
{
    PhaseRun phase_run = {dispatcher, phase, .front = first, .back = end};
    mutex_create(&phase_run.lock);
    clave_status status = work_off(&phase_run);
    mutex_destroy(&phase_run.lock);
    free(phase_run.message);
    return status;
}
