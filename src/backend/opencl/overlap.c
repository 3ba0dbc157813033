#include "backend/opencl/overlap.h"

#include "core/hash.h"
#include "core/system.h"

#include <string.h>

enum { KERNEL_SLOTS = 64, MOST_RUNNERS = 16 };

typedef struct Runner {
    const Driver *driver;
    cl_command_queue commands;
} Runner;

/* Who may still be running a kernel. Kernels are told apart only by a hash of the name; to confuse
 * two costs no more than a needless wait. */
typedef struct Running {
    Grid grid; /* zeros, which match no launch, if there may be several */
    size_t count;
    Runner runners[MOST_RUNNERS];
} Running;

static Mutex lock = MUTEX_INITIALIZER;
static Running slots[KERNEL_SLOTS];

static Running *slot_of(const Driver *driver, cl_kernel kernel)
{
    char name[NAME_CAPACITY] = "";
    driver->clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name - 1, name, NULL);
    return &slots[hash_bytes(name, strlen(name)) % KERNEL_SLOTS];
}

/* Says whether it was there. */
static bool remove_runner(Running *running, cl_command_queue commands)
{
    for (size_t i = 0; i < running->count; i++) {
        if (running->runners[i].commands == commands) {
            running->runners[i] = running->runners[--running->count];
            return true;
        }
    }
    return false;
}

/* A failure is left for the runner's owner to meet. */
static void finish_runners(Running *running)
{
    while (running->count) {
        const Runner *runner = &running->runners[--running->count];
        runner->driver->clFinish(runner->commands);
    }
}

void overlap_begin_launch(const Queue *queue, cl_command_queue commands, cl_kernel kernel,
                          const Grid *grid)
{
    if (!queue->tuning.separate_grids)
        return;
    Running *running = slot_of(queue->driver, kernel);
    mutex_lock(&lock);
    bool was_running = remove_runner(running, commands);
    bool differs = memcmp(&running->grid, grid, sizeof *grid) != 0;
    if (differs || running->count == MOST_RUNNERS)
        finish_runners(running);
    running->grid = was_running && differs ? (Grid){0} : *grid;
    running->runners[running->count++] = (Runner){queue->driver, commands};
}

void overlap_end_launch(const Queue *queue)
{
    if (queue->tuning.separate_grids)
        mutex_unlock(&lock);
}

void overlap_forget(const Queue *queue, cl_command_queue commands)
{
    if (!queue->tuning.separate_grids)
        return;
    mutex_lock(&lock);
    for (size_t i = 0; i < KERNEL_SLOTS; i++)
        remove_runner(&slots[i], commands);
    mutex_unlock(&lock);
}
