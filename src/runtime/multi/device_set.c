#include "runtime/multi/device_set.h"

#include "backend/discovery/choose.h"
#include "backend/host/device.h"
#include "core/integer.h"

#include <stdlib.h>
#include <string.h>

static const char unexplained[] = "a device has failed";

void device_set_open(DeviceSet *device_set, const Executor *home, Catalogue catalogue)
{
    device_set->catalogue = catalogue;
    device_set->members[device_set->count++] = (Member){home->device, home->tuning};
}

/* Where no device was named, the host stands by in case home fails. */
clave_status device_set_add_devices(DeviceSet *device_set, const char *request)
{
    const Device *devices[MAX_DEVICES] = {host_device()};
    DeviceWish wish = *request ? device_wish(request) : WISH_ANY;
    size_t count = wish == WISH_ANY;
    if (wish == WISH_EACH)
        TRY(device_choose(request, devices, &count));
    for (size_t i = 0; i < count && device_set->count < MAX_MEMBERS; i++) {
        if (devices[i] == device_set->members[HOME].device)
            continue;
        Member *member = &device_set->members[device_set->count++];
        member->device = devices[i];
        TRY(tuning_find(devices[i], wish == WISH_EACH ? tuning_overrides() : NULL,
                        &member->tuning));
    }
    device_set->shares = wish == WISH_EACH && device_set->count > 1;
    return CLAVE_OK;
}

void device_set_close(DeviceSet *device_set)
{
    for (Member *member = device_set->members; member < device_set->members + device_set->count;
         member++) {
        for (size_t i = 0; i < member->worker_count; i++)
            context_release(member->workers[i]);
        if (member->failure != unexplained)
            free((char *)member->failure);
    }
    context_release(device_set->fallback);
    free(device_set->records);
}

/* All the workers' transfers run at once. Their threads spin while they wait, so they must leave
 * processors for the driver. */
static Tuning tuning_for_worker(Tuning tuning)
{
    int64_t threads = (int64_t)system_processor_count() * 3 / 4 / tuning.workers;
    tuning.staging_threads = min_i64(tuning.staging_threads, max_i64(1, threads));
    return tuning;
}

static clave_status create_worker(const DeviceSet *device_set, const Member *member,
                                  const Executor *home, clave_context **out)
{
    const Executor *sibling = member->device == home->device ? home
                              : member->worker_count         ? &member->workers[0]->device.executor
                                                             : NULL;
    TRY(context_begin_opening(NULL, device_set->catalogue, out));
    Executor *executor = &(*out)->device.executor;
    TRY(context_end_opening(sibling ? executor_open_beside(executor, sibling)
                                    : executor_open_device(executor, member->device, 0),
                            out));
    executor->tuning = tuning_for_worker(member->tuning);
    if (sibling)
        executor->shares_memory = sibling->shares_memory;
    return CLAVE_OK;
}

clave_status device_set_make_workers(const DeviceSet *device_set, Member *member,
                                     const Executor *home, size_t count)
{
    for (; member->worker_count < count; member->worker_count++)
        TRY(create_worker(device_set, member, home, &member->workers[member->worker_count]));
    return CLAVE_OK;
}

static size_t first_left(const DeviceSet *device_set, size_t other_than)
{
    size_t index = 0;
    while (index < device_set->count && (index == other_than || device_set->members[index].failure))
        index++;
    return index;
}

bool device_set_drop(DeviceSet *device_set, Executor *home, size_t index)
{
    Member *member = &device_set->members[index];
    if (first_left(device_set, index) == device_set->count)
        return false;
    error_format("%s has failed, and its work was done elsewhere: %s", member->device->name,
                 clave_last_error());
    char *message = strdup(clave_last_error());
    member->failure = message ? message : unexplained;
    home->is_lost |= index == HOME;
    home->shares_memory &= index != HOME;
    if (device_set->fallback && device_set->fallback->device.executor.device == member->device)
        device_set->fallback->device.executor.is_lost = true;
    return true;
}

clave_status device_set_find_fallback(DeviceSet *device_set, Executor *home)
{
    if (device_set->fallback && !device_set->fallback->device.executor.is_lost)
        return CLAVE_OK;
    context_release(device_set->fallback);
    device_set->fallback = NULL;
    return create_worker(device_set, &device_set->members[first_left(device_set, HOME)], home,
                         &device_set->fallback);
}

static void add_statistics(clave_statistics *all, const Member *member, double *longest_build)
{
    uint64_t peak = 0;
    for (size_t i = 0; i < member->worker_count; i++) {
        Executor *executor = &member->workers[i]->device.executor;
        buffer_empty_pool(executor);
        buffer_empty_pool(&member->workers[i]->host.executor);
        clave_statistics *own = &executor->statistics;
        statistics_add(all, own);
        statistics_add(all, &member->workers[i]->host.executor.statistics);
        member->workers[i]->host.executor.statistics = (clave_statistics){0};
        peak += own->peak_bytes_held;
        *longest_build = own->build_seconds > *longest_build ? own->build_seconds : *longest_build;
        *own = (clave_statistics){.bytes_held = own->bytes_held};
    }
    peak += all->bytes_held;
    all->peak_bytes_held = peak > all->peak_bytes_held ? peak : all->peak_bytes_held;
}

void device_set_trim(const DeviceSet *device_set, clave_statistics *all)
{
    double longest_build = 0;
    for (size_t i = 0; i < device_set->count; i++)
        add_statistics(all, &device_set->members[i], &longest_build);
    all->build_seconds += longest_build;
}
