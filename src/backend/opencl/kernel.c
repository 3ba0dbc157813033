#include "backend/opencl/kernel.h"

#include "backend/opencl/driver_threads.h"
#include "backend/opencl/overlap.h"
#include "backend/opencl/state.h"
#include "core/error.h"

#include <string.h>

/* Drivers queue without limit, at a cost in memory for every launch. A wait takes a CPU's driver
 * a while to recover from, so users' launches, which vie with plain OpenCL, are let run further. */
enum { LAUNCHES_BETWEEN_MILESTONES = 512, OWN_LAUNCHES_BETWEEN_MILESTONES = 4096 };

clave_status opencl_create_kernel(Executor *executor, Program *program, const char *name,
                                  Kernel **out)
{
    cl_int status;
    driver_threads_hold(executor, false);
    *out = (Kernel *)driver_of(executor)->clCreateKernel((cl_program)program, name, &status);
    return opencl_check(status, "create a kernel");
}

void opencl_release_kernel(Executor *executor, Kernel *kernel)
{
    driver_of(executor)->clReleaseKernel((cl_kernel)kernel);
}

size_t opencl_largest_group(const Executor *executor, Kernel *kernel)
{
    size_t largest = executor->device->largest_group;
    driver_of(executor)->clGetKernelWorkGroupInfo((cl_kernel)kernel, opencl_of(executor)->device,
                                                  CL_KERNEL_WORK_GROUP_SIZE, sizeof largest,
                                                  &largest, NULL);
    return largest;
}

KernelLimits kernel_limits(const Executor *executor, Kernel *kernel)
{
    enum { MAX_DIMENSIONS = 16 };
    const Driver *driver = driver_of(executor);
    cl_device_id id = opencl_of(executor)->device;
    KernelLimits limits = {.largest_group = kernel_largest_group(executor, kernel)};
    size_t longest[MAX_DIMENSIONS] = {1, 1, 1};
    driver->clGetDeviceInfo(id, CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof longest, longest, NULL);
    memcpy(limits.longest_group, longest, sizeof limits.longest_group);
    driver->clGetDeviceInfo(id, CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, sizeof limits.constant_bytes,
                            &limits.constant_bytes, NULL);
    driver->clGetKernelWorkGroupInfo((cl_kernel)kernel, id, CL_KERNEL_COMPILE_WORK_GROUP_SIZE,
                                     sizeof limits.required_group, limits.required_group, NULL);
    driver->clGetKernelWorkGroupInfo((cl_kernel)kernel, id, CL_KERNEL_LOCAL_MEM_SIZE,
                                     sizeof limits.local_bytes, &limits.local_bytes, NULL);
    return limits;
}

clave_status opencl_set_argument(Executor *executor, Kernel *kernel, size_t index,
                                 const void *value, size_t bytes)
{
    return opencl_check(
        driver_of(executor)->clSetKernelArg((cl_kernel)kernel, (cl_uint)index, bytes, value),
        "set a kernel's argument");
}

/* Waits for the milestone before this one, which leaves the device plenty to get on with. */
static cl_int pass_milestone(const Executor *executor, Queue *queue, cl_event reached)
{
    cl_int status = driver_of(executor)->clFlush(queue->commands);
    if (queue->milestone) {
        if (status == CL_SUCCESS)
            status = driver_of(executor)->clWaitForEvents(1, &queue->milestone);
        driver_of(executor)->clReleaseEvent(queue->milestone);
    }
    queue->milestone = reached;
    queue->launches = 0;
    return status;
}

static cl_int enqueue(Executor *executor, Queue *queue, Kernel *kernel, const Grid *grid,
                      Event **event)
{
    executor->statistics.launches++;
    bool is_general = queue->last == opencl_of(executor)->queues.general;
    bool is_milestone = ++queue->launches >= (is_general ? LAUNCHES_BETWEEN_MILESTONES
                                                         : OWN_LAUNCHES_BETWEEN_MILESTONES);
    bool has_offset = grid->offset[0] || grid->offset[1] || grid->offset[2];
    cl_event launched = NULL;
    overlap_begin_launch(executor, queue->commands, kernel, grid);
    cl_int status = driver_of(executor)->clEnqueueNDRangeKernel(
        queue->commands, (cl_kernel)kernel, (cl_uint)grid->dimensions,
        has_offset ? grid->offset : NULL, grid->size, grid->group[0] ? grid->group : NULL, 0, NULL,
        is_milestone || event ? &launched : NULL);
    overlap_end_launch(executor);
    if (status != CL_SUCCESS)
        return status;
    if (event)
        *event = (Event *)launched;
    if (event && is_milestone)
        driver_of(executor)->clRetainEvent(launched);
    return is_milestone ? pass_milestone(executor, queue, launched) : status;
}

clave_status kernel_launch_in(Executor *executor, Queue *queue, Kernel *kernel, const Grid *grid,
                              Event **event)
{
    if (executor->is_lost)
        return FAIL(CLAVE_ERROR_DEVICE, "%s has failed; create a new context",
                    executor->device->name);
    cl_int status = enqueue(executor, queue, kernel, grid, event);
    /* Buffers get their memory at first use, so this is where a shortage shows. */
    if (status == CL_MEM_OBJECT_ALLOCATION_FAILURE && executor->pool) {
        buffer_empty_pool(executor);
        uint64_t finished = queue->finished;
        TRY(executor_finish(executor));
        queue->finished = finished; /* its last ticket is this launch's, which is yet to run */
        status = enqueue(executor, queue, kernel, grid, event);
    }
    return opencl_check(status, "launch a kernel");
}

clave_status opencl_launch(Executor *executor, Kernel *kernel, size_t groups, size_t group_size)
{
    TRY(queues_join(executor));
    Grid grid = {.dimensions = 1, .size = {groups * group_size}, .group = {group_size}};
    return kernel_launch_in(executor, opencl_of(executor)->queues.all, kernel, &grid, NULL);
}

static cl_int time_grid(Executor *executor, Kernel *kernel, const Grid *grid, double *seconds)
{
    const Driver *driver = driver_of(executor);
    Event *event;
    cl_ulong start = 0, end = 0;
    cl_int status = enqueue(executor, &(Queue){opencl_of(executor)->timed}, kernel, grid, &event);
    if (status != CL_SUCCESS)
        return status;
    status = driver->clFinish(opencl_of(executor)->timed);
    if (status == CL_SUCCESS)
        status = driver->clGetEventProfilingInfo((cl_event)event, CL_PROFILING_COMMAND_START,
                                                 sizeof start, &start, NULL);
    if (status == CL_SUCCESS)
        status = driver->clGetEventProfilingInfo((cl_event)event, CL_PROFILING_COMMAND_END,
                                                 sizeof end, &end, NULL);
    driver->clReleaseEvent((cl_event)event);
    *seconds += 1e-9 * (double)(end - start);
    return status;
}

clave_status kernel_time(Executor *executor, Kernel *kernel, const Grid *grids, size_t count,
                         double *seconds)
{
    TRY(executor_finish(executor));
    cl_int status = CL_SUCCESS;
    if (!opencl_of(executor)->timed)
        opencl_of(executor)->timed = driver_of(executor)->clCreateCommandQueue(
            opencl_of(executor)->context, opencl_of(executor)->device, CL_QUEUE_PROFILING_ENABLE,
            &status);
    *seconds = 0;
    for (size_t i = 0; i < count && status == CL_SUCCESS; i++)
        status = time_grid(executor, kernel, &grids[i], seconds);
    return opencl_check(status, "time a kernel");
}
