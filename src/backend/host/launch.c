/* Running a kernel's work-items, which threads take in order. */
#include "backend/host/state.h"
#include "core/error.h"
#include "core/system.h"

#include <math.h>
#include <string.h>

/* Less work than this is not worth a thread. */
static const double SHARE_SECONDS = 5e-6;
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

/* Returns how many this thread has done. The arguments lie behind the frame. */
static size_t take_work_items(Grid *grid, char *frame)
{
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
    return done;
}

static void help(void *grid, char *frame)
{
    take_work_items(grid, frame);
}

/* How many threads a launch is worth. Which of them takes a work-item changes no result. */
static size_t count_threads(const Executor *executor, const HostKernel *kernel, size_t groups)
{
    double most = fmin(executor->device->info.compute_units, (double)groups);
    return (size_t)fmax(1,
                        kernel->seconds > 0 ? fmin(most, kernel->seconds / SHARE_SECONDS) : most);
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

    bool is_watched = executor->keep_watch != NULL;
    size_t threads = count_threads(executor, own, groups);
    Grid grid = {own, groups, threads > 1 ? 1 + groups / threads / TURNS_FOR_EACH_THREAD : groups};
    Task task = {help, &grid, bytes, threads - !is_watched};
    bool is_shared = task.wanted > 0;
    if (is_shared && thread_pool_offer(&task) && is_watched) {
        double start = system_seconds();
        while (grid.done < groups && (!task.was_joined || task.present))
            executor->keep_watch(executor->watcher, start);
    }
    double start = groups > 1 ? system_seconds() : 0;
    size_t done = take_work_items(&grid, frame->memory);
    if (groups > 1 && done)
        own->seconds = (system_seconds() - start) * (double)groups / (double)done;
    if (is_shared)
        thread_pool_withdraw(&task);
    return CLAVE_OK;
}
