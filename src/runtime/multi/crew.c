#include "runtime/multi/crew.h"

#include "core/integer.h"

#include <stdlib.h>
#include <string.h>

static const char unexplained[] = "a device has failed";

void crew_open(Crew *crew, const Queue *home, Catalogue catalogue)
{
    crew->catalogue = catalogue;
    crew->members[crew->count++] = (Member){home->device, home->tuning};
}

/* Left to choose, Clave weighs the fastest device against the one that needs no transfers. */
clave_status crew_recruit(Crew *crew, const char *request)
{
    const Device *devices[MOST_DEVICES], *home = crew->members[HOME].device;
    size_t count;
    DeviceWish wish = device_wish(request);
    TRY(device_choose(request, devices, &count));
    for (size_t i = 0; i < count && crew->count < MOST_MEMBERS; i++) {
        bool is_first_cpu = devices[i]->is_cpu && !home->is_cpu && crew->count == 1;
        if (devices[i] == home || !(wish == WISH_EACH || (wish == WISH_ANY && is_first_cpu)))
            continue;
        Member *member = &crew->members[crew->count++];
        member->device = devices[i];
        TRY(tuning_find(devices[i], &member->tuning));
    }
    crew->shares = wish == WISH_EACH && crew->count > 1;
    return CLAVE_OK;
}

void crew_close(Crew *crew)
{
    for (Member *member = crew->members; member < crew->members + crew->count; member++) {
        for (size_t i = 0; i < member->worker_count; i++)
            context_release(member->workers[i]);
        if (member->failure != unexplained)
            free((char *)member->failure);
    }
    context_release(crew->deputy);
    free(crew->records);
}

/* All the workers' transfers run at once. Their threads spin while they wait, so they must leave
 * processors for the driver. */
static Tuning tuning_for_worker(Tuning tuning)
{
    int64_t threads = (int64_t)system_processor_count() * 3 / 4 / tuning.workers;
    tuning.staging_threads = lesser(tuning.staging_threads, greater(1, threads));
    return tuning;
}

static clave_status create_worker(const Crew *crew, const Member *member, const Queue *home,
                                  clave_context **out)
{
    const Queue *sibling = member->device == home->device ? home
                           : member->worker_count         ? &member->workers[0]->queue
                                                          : NULL;
    clave_context *worker = calloc(1, sizeof *worker);
    if (!worker)
        return FAIL_NO_MEMORY();
    clave_status status =
        sibling ? queue_adopt(&worker->queue, sibling->context, member->device->id, NULL, 0)
                : queue_open_device(&worker->queue, member->device, 0);
    if (status != CLAVE_OK) {
        free(worker);
        return status;
    }
    worker->queue.tuning = tuning_for_worker(member->tuning);
    if (sibling)
        worker->queue.shares_memory = sibling->shares_memory;
    worker->plans.catalogue = crew->catalogue;
    mutex_create(&worker->lock);
    *out = context_retain(worker);
    return CLAVE_OK;
}

clave_status crew_hire(const Crew *crew, Member *member, const Queue *home, size_t count)
{
    for (; member->worker_count < count; member->worker_count++)
        TRY(create_worker(crew, member, home, &member->workers[member->worker_count]));
    return CLAVE_OK;
}

static size_t first_left(const Crew *crew, size_t other_than)
{
    size_t index = 0;
    while (index < crew->count && (index == other_than || crew->members[index].failure))
        index++;
    return index;
}

bool crew_dismiss(Crew *crew, Queue *home, size_t index)
{
    Member *member = &crew->members[index];
    if (first_left(crew, index) == crew->count)
        return false;
    error_format("%s has failed, and its work was done elsewhere: %s", member->device->name,
                 clave_last_error());
    char *message = strdup(clave_last_error());
    member->failure = message ? message : unexplained;
    home->is_lost |= index == HOME;
    home->shares_memory &= index != HOME;
    if (crew->deputy && crew->deputy->queue.device == member->device)
        crew->deputy->queue.is_lost = true;
    return true;
}

clave_status crew_find_deputy(Crew *crew, Queue *home)
{
    if (crew->deputy && !crew->deputy->queue.is_lost)
        return CLAVE_OK;
    context_release(crew->deputy);
    crew->deputy = NULL;
    return create_worker(crew, &crew->members[first_left(crew, HOME)], home, &crew->deputy);
}

static void add_statistics(clave_statistics *all, const Member *member, double *longest_build)
{
    uint64_t peak = 0;
    for (size_t i = 0; i < member->worker_count; i++) {
        Queue *queue = &member->workers[i]->queue;
        buffer_empty_pool(queue);
        clave_statistics *own = &queue->statistics;
        all->plans_made += own->plans_made;
        all->programs_built += own->programs_built;
        all->programs_from_disk += own->programs_from_disk;
        all->launches += own->launches;
        peak += own->peak_bytes_held;
        *longest_build = own->build_seconds > *longest_build ? own->build_seconds : *longest_build;
        *own = (clave_statistics){.bytes_held = own->bytes_held};
    }
    peak += all->bytes_held;
    all->peak_bytes_held = peak > all->peak_bytes_held ? peak : all->peak_bytes_held;
}

void crew_rest(const Crew *crew, clave_statistics *all)
{
    double longest_build = 0;
    for (size_t i = 0; i < crew->count; i++)
        add_statistics(all, &crew->members[i], &longest_build);
    all->build_seconds += longest_build;
}
