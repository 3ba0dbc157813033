#include "engine/spread/crew.h"

#include "base/integer.h"
#include "engine/spread/worker.h"

#include <stdlib.h>
#include <string.h>

static clave_status hire(const Queue *queue, clave_context **out)
{
    clave_context *worker = calloc(1, sizeof *worker);
    if (!worker)
        return FAIL_NO_MEMORY();
    clave_status status = queue_adopt(&worker->queue, queue->context, queue->device->id, NULL, 0);
    if (status != CLAVE_OK) {
        free(worker);
        return status;
    }
    worker->queue.tuning = queue->tuning;
    worker->queue.shares_memory = queue->shares_memory;
    worker->is_worker = true;
    mutex_create(&worker->lock);
    *out = context_retain(worker);
    return CLAVE_OK;
}

clave_status crew_begin(const Shift *shift)
{
    Crew *crew = &shift->context->crew;
    for (; crew->count < shift->workers; crew->count++)
        TRY(hire(&shift->context->queue, &crew->workers[crew->count]));
    for (size_t i = 0; i < shift->workers; i++)
        crew->workers[i]->queue.memory_limit = shift->worker_bytes;
    return CLAVE_OK;
}

typedef struct Sweeping {
    Shift *shift;
    const Sweep *sweep;
    Mutex lock; /* over the shift's progress, and all below */
    size_t next;
    /* Of the earliest piece that failed, so that the message does not depend on timing. */
    size_t failed;
    clave_status status;
    char *message;
} Sweeping;

static void note_outcome(Sweeping *sweeping, size_t number, clave_status status)
{
    Shift *shift = sweeping->shift;
    const Crew *crew = &shift->context->crew;
    if (status == CLAVE_OK && crew->progress)
        crew->progress(crew->progress_state, (double)++shift->done / (double)shift->piece_count);
    if (status == CLAVE_OK || (sweeping->status != CLAVE_OK && sweeping->failed < number))
        return;
    free(sweeping->message);
    sweeping->message = strdup(clave_last_error());
    sweeping->failed = number;
    sweeping->status = status;
}

static void take_pieces(void *state, size_t index)
{
    Sweeping *sweeping = state;
    Shift *shift = sweeping->shift;
    mutex_lock(&sweeping->lock);
    while (sweeping->status == CLAVE_OK && sweeping->next < sweep_piece_count(sweeping->sweep)) {
        size_t number = sweeping->next++;
        mutex_unlock(&sweeping->lock);
        clave_status status =
            worker_run_piece(shift->context->crew.workers[index], shift, sweeping->sweep, number);
        mutex_lock(&sweeping->lock);
        note_outcome(sweeping, number, status);
    }
    mutex_unlock(&sweeping->lock);
}

clave_status crew_sweep(Shift *shift, const Sweep *sweep)
{
    Sweeping sweeping = {shift, sweep};
    mutex_create(&sweeping.lock);
    system_run_parallel((size_t)lesser((int64_t)shift->workers, (int64_t)sweep_piece_count(sweep)),
                        take_pieces, &sweeping);
    mutex_destroy(&sweeping.lock);
    if (sweeping.status != CLAVE_OK)
        error_format("%s", sweeping.message ? sweeping.message : "out of host memory");
    free(sweeping.message);
    return sweeping.status;
}

void crew_end(const Shift *shift)
{
    const Crew *crew = &shift->context->crew;
    clave_statistics *all = &shift->context->queue.statistics;
    uint64_t peak = all->bytes_held;
    double build_seconds = 0;
    for (size_t i = 0; i < crew->count; i++) {
        Queue *queue = &crew->workers[i]->queue;
        buffer_empty_pool(queue);
        clave_statistics *own = &queue->statistics;
        all->plans_made += own->plans_made;
        all->programs_built += own->programs_built;
        all->programs_from_disk += own->programs_from_disk;
        all->launches += own->launches;
        peak += own->peak_bytes_held;
        build_seconds = own->build_seconds > build_seconds ? own->build_seconds : build_seconds;
        *own = (clave_statistics){.bytes_held = own->bytes_held};
    }
    all->build_seconds += build_seconds;
    all->peak_bytes_held = peak > all->peak_bytes_held ? peak : all->peak_bytes_held;
}

void crew_close(Crew *crew)
{
    for (size_t i = 0; i < crew->count; i++)
        clave_context_release(crew->workers[i]);
}
