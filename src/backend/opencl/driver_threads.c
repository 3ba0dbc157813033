#include "backend/opencl/driver_threads.h"

#include "backend/opencl/state.h"
#include "core/seat.h"
#include "core/system.h"

#include <stdatomic.h>

enum { MAX_THREADS = 1024 };
/* Threads that take longer to come are busy with other work, and all are left alone. */
static const double PATIENCE_SECONDS = 0.02, NAP_SECONDS = 5e-5;

static struct {
    Seat *seats[MAX_THREADS];
    size_t count;
    double deadline;
    atomic_size_t arrived, seated;
    atomic_bool is_sought, is_found, is_held;
} threads;

/* None returns until all have begun, so each call has a thread of its own. */
static void CL_CALLBACK report(void *unused)
{
    (void)unused;
    size_t rank = atomic_fetch_add(&threads.arrived, 1);
    while (threads.arrived < threads.count && system_seconds() < threads.deadline)
        system_sleep(NAP_SECONDS);
    if (threads.arrived == threads.count)
        threads.seats[rank] = seat_find(rank, threads.count);
    threads.seated += threads.seats[rank] != NULL;
}

void driver_threads_find(const Executor *executor)
{
    const Opencl *opencl = opencl_of(executor);
    size_t count = executor->device->info.compute_units;
    if (!executor->tuning.hold_threads || !opencl->driver->clEnqueueNativeKernel || count < 2 ||
        count > MAX_THREADS || count != system_processor_count() ||
        atomic_exchange(&threads.is_sought, true))
        return;
    cl_command_queue commands = opencl->driver->clCreateCommandQueue(
        opencl->context, opencl->device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, NULL);
    if (!commands)
        return;
    threads.count = count;
    threads.deadline = system_seconds() + PATIENCE_SECONDS;
    for (size_t i = 0; i < count; i++)
        opencl->driver->clEnqueueNativeKernel(commands, report, NULL, 0, 0, NULL, NULL, 0, NULL,
                                              NULL);
    opencl->driver->clFinish(commands);
    opencl->driver->clReleaseCommandQueue(commands);
    threads.is_found = threads.seated == count;
}

void driver_threads_hold(const Executor *executor, bool holds)
{
    if (!executor->tuning.hold_threads || !threads.is_found ||
        atomic_exchange(&threads.is_held, holds) == holds)
        return;
    for (size_t i = 0; i < threads.count; i++)
        seat_hold(threads.seats[i], holds);
}
