/* Workers take pieces as they come free, so each device does what it can. The lead starts at the
 * front. The others start with the short pieces at the back, which show their pace, and take no
 * piece that they would still have in hand when the rest were done. */
#include "runtime/multi/shift.h"

#include "core/integer.h"
#include "runtime/multi/worker.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_THREADS = MOST_MEMBERS * MOST_WORKERS, PIECE_SIZES_IN_A_DOUBLING = 16 };

/* ---- Who works ------------------------------------------------------------------------------- */

static const Member *member_at(const Shift *shift, size_t index)
{
    return &shift->placement->context->crew->members[index];
}

static bool is_placed(const Shift *shift, size_t index)
{
    const Placement *placement = shift->placement;
    return index == placement->lead || (placement->is_shared && placement->seconds[index] > 0);
}

static size_t count_workers(const Shift *shift, size_t index, bool is_roomy)
{
    return is_roomy ? 1 : (size_t)member_at(shift, index)->tuning.workers;
}

/* A context's memory limit holds on each of its devices. */
static uint64_t worker_bytes(const Shift *shift, size_t index, bool is_roomy)
{
    const Queue *home = &shift->placement->context->queue;
    uint64_t room = member_at(shift, index)->device->info.memory_bytes;
    if (index == HOME)
        room = buffer_room(home);
    else if (home->memory_limit && home->memory_limit < room)
        room = home->memory_limit;
    return room / count_workers(shift, index, is_roomy) + 1;
}

static int64_t step_between_sizes(int64_t bytes)
{
    return power_of_two_within(greater(1, bytes / PIECE_SIZES_IN_A_DOUBLING));
}

int64_t piece_size_from(int64_t bytes)
{
    return divide_up(bytes, step_between_sizes(bytes)) * step_between_sizes(bytes);
}

int64_t piece_size_below(int64_t bytes)
{
    return bytes - 1 - (bytes - 1) % step_between_sizes(bytes - 1);
}

/* A buffer is a little larger than was asked for, and a piece's layouts differ from the plan's. */
int64_t shift_piece_bytes(const Shift *shift, bool is_roomy)
{
    int64_t bytes = INT64_MAX;
    for (size_t i = 0; i < MOST_MEMBERS; i++) {
        if (!is_placed(shift, i))
            continue;
        const Member *member = member_at(shift, i);
        uint64_t room = worker_bytes(shift, i, is_roomy);
        bytes = lesser(bytes, piece_size_from((int64_t)(room - room / 4)));
        bytes = lesser(bytes, (int64_t)member->device->info.largest_buffer_bytes);
        bytes = is_roomy ? bytes : lesser(bytes, member->tuning.piece_bytes);
    }
    return bytes;
}

void shift_begin(Shift *shift)
{
    for (size_t i = 0; i < MOST_MEMBERS; i++)
        mutex_create(&shift->hands[i].building);
}

void shift_end(Shift *shift)
{
    clave_context *context = shift->placement->context;
    for (size_t i = 0; i < MOST_MEMBERS; i++)
        mutex_destroy(&shift->hands[i].building);
    crew_rest(context->crew, &context->queue.statistics);
}

static bool can_join(const Shift *shift, size_t index)
{
    return shift->placement->seconds[index] > 0 && !shift->hands[index].has_left;
}

/* Takes a member off the stage after an error. False if that leaves none who could do the work. */
static bool let_go(Shift *shift, size_t index, clave_status status)
{
    clave_context *context = shift->placement->context;
    Hand *hand = &shift->hands[index];
    bool had_left = hand->has_left, has_others = false;
    hand->has_left = true;
    hand->workers = 0;
    for (size_t i = 0; i < MOST_MEMBERS; i++)
        has_others |= can_join(shift, i);
    if (has_others && !had_left && status == CLAVE_ERROR_DEVICE)
        crew_dismiss(context->crew, &context->queue, index);
    return has_others;
}

static clave_status set_to_work(Shift *shift, size_t index, bool is_roomy)
{
    clave_context *context = shift->placement->context;
    Member *member = &context->crew->members[index];
    size_t count = count_workers(shift, index, is_roomy);
    clave_status status = crew_hire(context->crew, member, &context->queue, count);
    if (status != CLAVE_OK)
        return let_go(shift, index, status) ? CLAVE_OK : status;
    for (size_t i = 0; i < count; i++)
        member->workers[i]->queue.memory_limit = worker_bytes(shift, index, is_roomy);
    shift->hands[index].workers = count;
    return CLAVE_OK;
}

/* Those that were placed; or else one more, for whom the pieces were not measured. */
static clave_status muster(Shift *shift)
{
    bool has_any = false;
    for (size_t i = 0; i < MOST_MEMBERS; i++) {
        if (is_placed(shift, i) && can_join(shift, i) && !shift->hands[i].workers)
            TRY(set_to_work(shift, i, shift->is_roomy));
        has_any |= shift->hands[i].workers > 0;
    }
    for (size_t i = 0; !has_any && i < MOST_MEMBERS; i++) {
        if (can_join(shift, i))
            TRY(set_to_work(shift, i, true));
        has_any = shift->hands[i].workers > 0;
    }
    return CLAVE_OK;
}

/* ---- One sweep ------------------------------------------------------------------------------- */

typedef struct Seat {
    size_t member, worker;
} Seat;

typedef struct Sweeping {
    Shift *shift;
    const Sweep *sweep;
    Seat seats[MOST_THREADS]; /* the lead's first */
    size_t seat_count;
    atomic_size_t seats_at_work;
    Mutex lock;         /* over the shift's hands and progress, and all below */
    size_t front, back; /* the pieces that are not yet taken */
    size_t dropped[MOST_THREADS], dropped_count; /* by devices that failed */
    /* Of the earliest piece that failed, so that the message does not depend on timing. */
    size_t failed;
    clave_status status;
    char *message;
} Sweeping;

static double steps_between(const Sweeping *sweeping, size_t first, size_t end)
{
    return (double)(sweeping->sweep->starts.items[end] - sweeping->sweep->starts.items[first]);
}

/* Whether no member is faster, or else the others have enough left to outlast this piece. */
static bool holds_nobody_up(const Sweeping *sweeping, size_t index, size_t number)
{
    const Shift *shift = sweeping->shift;
    const double *alone = shift->placement->seconds;
    const Hand *own = &shift->hands[index];
    double others_rate = 0;
    bool is_fastest = true;
    for (size_t i = 0; i < MOST_MEMBERS; i++) {
        const Hand *other = &shift->hands[i];
        if (i == index || !other->workers)
            continue;
        double pace = other->pace > 0 ? other->pace : own->pace * alone[i] / alone[index];
        others_rate += 1 / pace;
        is_fastest &= !(pace < own->pace);
    }
    return is_fastest || steps_between(sweeping, number, number + 1) * own->pace *
                                 (double)own->workers * others_rate <=
                             steps_between(sweeping, sweeping->front, sweeping->back);
}

static bool take_piece(Sweeping *sweeping, size_t index, size_t *number)
{
    const Hand *hand = &sweeping->shift->hands[index];
    if (!hand->workers)
        return false;
    if (sweeping->dropped_count) {
        *number = sweeping->dropped[--sweeping->dropped_count];
        return true;
    }
    if (sweeping->front >= sweeping->back)
        return false;
    bool is_timed = hand->pace > 0;
    if (is_timed ? holds_nobody_up(sweeping, index, sweeping->front)
                 : index == sweeping->seats[0].member)
        *number = sweeping->front++;
    else if (is_timed ? holds_nobody_up(sweeping, index, sweeping->back - 1) : sweeping->back > 1)
        *number = --sweeping->back;
    else
        return false;
    return true;
}

static void note_success(Sweeping *sweeping, size_t index, size_t number, double seconds)
{
    Shift *shift = sweeping->shift;
    Crew *crew = shift->placement->context->crew;
    Hand *hand = &shift->hands[index];
    if (hand->workers)
        hand->pace = seconds / steps_between(sweeping, number, number + 1) / (double)hand->workers;
    crew->members[index].pieces++;
    if (crew->progress)
        crew->progress(crew->progress_state, (double)++shift->done / (double)shift->piece_count);
}

/* A fault in the data, or an interruption, would be the same on any device. */
static void note_failure(Sweeping *sweeping, size_t index, size_t number, clave_status status)
{
    if (status != CLAVE_ERROR_DATA && status != CLAVE_ERROR_INTERRUPTED &&
        let_go(sweeping->shift, index, status)) {
        sweeping->dropped[sweeping->dropped_count++] = number;
    } else if (sweeping->status == CLAVE_OK || number < sweeping->failed) {
        free(sweeping->message);
        sweeping->message = strdup(clave_last_error());
        sweeping->failed = number;
        sweeping->back = number < sweeping->back ? number : sweeping->back;
        sweeping->status = status;
    }
}

static void take_pieces(Sweeping *sweeping, Seat seat)
{
    Shift *shift = sweeping->shift;
    Duty duty = {member_at(shift, seat.member)->workers[seat.worker], shift->arrays,
                 &shift->hands[seat.member].building};
    mutex_lock(&sweeping->lock);
    for (size_t number; take_piece(sweeping, seat.member, &number);) {
        mutex_unlock(&sweeping->lock);
        double seconds;
        clave_status status =
            worker_run_piece(&duty, shift->partition, sweeping->sweep, number, &seconds);
        mutex_lock(&sweeping->lock);
        if (status == CLAVE_OK)
            note_success(sweeping, seat.member, number, seconds);
        else
            note_failure(sweeping, seat.member, number, status);
    }
    mutex_unlock(&sweeping->lock);
}

static void work_or_listen(void *state, size_t thread)
{
    Sweeping *sweeping = state;
    if (thread < sweeping->seat_count) {
        take_pieces(sweeping, sweeping->seats[thread]);
        sweeping->seats_at_work--;
        return;
    }
    Interruption *interruption = sweeping->shift->partition->interruption;
    double start = system_seconds();
    while (sweeping->seats_at_work && interruption_doze(interruption, start) == CLAVE_OK)
        ;
}

/* Only the caller's thread, which is the last, can learn of an interruption. As one of several
 * workers it might wait for the others' kernels, so then it only listens. */
static void work_in_seats(Sweeping *sweeping, size_t count)
{
    sweeping->seats_at_work = sweeping->seat_count = count;
    bool listens = count > 1 && sweeping->shift->partition->interruption;
    system_run_parallel(count + listens, work_or_listen, sweeping);
}

static size_t fill_seats(Sweeping *sweeping)
{
    size_t count = 0, left = sweeping->back - sweeping->front + sweeping->dropped_count;
    for (size_t turn = 0; turn < MOST_MEMBERS; turn++) {
        size_t index = (sweeping->shift->placement->lead + turn) % MOST_MEMBERS;
        for (size_t i = 0; i < sweeping->shift->hands[index].workers && count < left; i++)
            sweeping->seats[count++] = (Seat){index, i};
    }
    return count;
}

/* Pieces are left over when a device fails after the others have stopped. */
static clave_status work_off(Sweeping *sweeping)
{
    while (sweeping->status == CLAVE_OK &&
           (sweeping->front < sweeping->back || sweeping->dropped_count)) {
        TRY(muster(sweeping->shift));
        for (size_t i = 0; i < MOST_MEMBERS; i++)
            sweeping->shift->hands[i].pace = 0;
        work_in_seats(sweeping, fill_seats(sweeping));
    }
    return sweeping->status == CLAVE_OK
               ? CLAVE_OK
               : FAIL(sweeping->status, "%s",
                      sweeping->message ? sweeping->message : "out of host memory");
}

clave_status shift_sweep(Shift *shift, const Sweep *sweep, size_t first, size_t end)
{
    Sweeping sweeping = {shift, sweep, .front = first, .back = end};
    mutex_create(&sweeping.lock);
    clave_status status = work_off(&sweeping);
    mutex_destroy(&sweeping.lock);
    free(sweeping.message);
    return status;
}
