/* Running a kernel's work-items, which threads take in order. */
#include "backend/host/state.h"
#include "core/error.h"
#include "core/integer.h"
#include "core/system.h"

#include <string.h>

/* A launch that one thread does in less is not worth a helper. */
static const double SHARED_SECONDS = 15e-6;
enum { TURNS_FOR_EACH_THREAD = 64 };

typedef struct Grid {
    const HostKernel *kernel;
    size_t count, step;
    atomic_size_t taken, done;
} Grid;

clave_status host_set_argument(Executor *executor, Kernel *kernel, size_t index, const void *value,
                               size_t bytes)
{
    (void)executor;
    HostKernel *own = (HostKernel *)kernel;
    if (!value || index >= own->routine->parameter_count ||
        bytes > own->routine->parameters[index].bytes)
        return FAIL(CLAVE_ERROR_DEVICE, "%s cannot take its argument %zu on the host",
                    own->routine->name, index);
    memcpy(own->arguments + own->routine->parameters[index].offset, value, bytes);
    return CLAVE_OK;
}

/* The arguments lie behind the frame. */
static void take_work_items(void *state, char *frame)
{
    Grid *grid = state;
    const Routine *routine = grid->kernel->routine;
    WorkItem *item =
        memcpy(frame + routine->frame_bytes, grid->kernel->arguments, routine->argument_bytes);
    item->count = grid->count;
    size_t done = 0;
    for (size_t first; (first = atomic_fetch_add(&grid->taken, grid->step)) < grid->count;) {
        for (size_t i = first; i < first + grid->step && i < grid->count; i++, done++) {
            item->index = i;
            routine->run(item, frame, routine);
        }
    }
    grid->done += done;
}

clave_status host_launch(Executor *executor, Kernel *kernel, size_t groups, size_t group_size)
{
    (void)group_size;
    HostKernel *own = (HostKernel *)kernel;
    Frame *frame = &host_of(executor)->frame;
    size_t bytes = own->routine->frame_bytes + own->routine->argument_bytes;
    if (!frame_reserve(frame, bytes))
        return FAIL_NO_MEMORY();
    executor->statistics.launches++;
    executor->statistics.host_launches++;

    bool is_long = own->seconds == 0 || own->seconds >= SHARED_SECONDS;
    bool is_watched = executor->keep_watch != NULL;
    int64_t cores = is_long ? executor->device->info.compute_units : 1;
    size_t threads = (size_t)max_i64(1, min_i64(cores, (int64_t)groups));
    Grid grid = {own, groups, threads > 1 ? 1 + groups / threads / TURNS_FOR_EACH_THREAD : groups};
    Task task = {take_work_items, &grid, bytes, threads - !is_watched};
    bool is_shared = task.wanted > 0;
    double start = threads > 1 || groups > 1 || is_watched ? system_seconds() : 0;
    if (is_shared && thread_pool_offer(&task) && is_watched) {
        while (grid.done < groups && (task.present || !grid.taken))
            executor->keep_watch(executor->watcher, start);
    }
    take_work_items(&grid, frame->memory);
    if (is_shared)
        thread_pool_withdraw(&task);
    if (groups > 1)
        own->seconds = (system_seconds() - start) * (double)threads;
    return CLAVE_OK;
}
