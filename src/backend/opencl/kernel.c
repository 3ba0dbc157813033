#include "backend/opencl/kernel.h"

#include "backend/opencl/overlap.h"
#include "core/error.h"

#include <string.h>

/* Drivers queue without limit, at a cost in memory for every launch. A wait takes a CPU's driver
 * a while to recover from, so users' launches, which vie with plain OpenCL, are let run further. */
enum { LAUNCHES_BETWEEN_MILESTONES = 512, OWN_LAUNCHES_BETWEEN_MILESTONES = 4096 };

clave_status kernel_create(Executor *executor, cl_program program, const char *name, cl_kernel *out)
{
    cl_int status;
    *out = executor->driver->clCreateKernel(program, name, &status);
    return opencl_check(status, "create a kernel");
}

void kernel_release(Executor *executor, cl_kernel kernel)
{
    if (kernel)
        executor->driver->clReleaseKernel(kernel);
}

size_t kernel_largest_group(const Executor *executor, cl_kernel kernel)
{
    size_t largest = executor->device->largest_group;
    executor->driver->clGetKernelWorkGroupInfo(
        kernel, executor->device->id, CL_KERNEL_WORK_GROUP_SIZE, sizeof largest, &largest, NULL);
    return largest;
}

KernelLimits kernel_limits(const Executor *executor, cl_kernel kernel)
{
    enum { MAX_DIMENSIONS = 16 };
    const Driver *driver = executor->driver;
    cl_device_id id = executor->device->id;
    KernelLimits limits = {.largest_group = kernel_largest_group(executor, kernel)};
    size_t longest[MAX_DIMENSIONS] = {1, 1, 1};
    driver->clGetDeviceInfo(id, CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof longest, longest, NULL);
    memcpy(limits.longest_group, longest, sizeof limits.longest_group);
    driver->clGetDeviceInfo(id, CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, sizeof limits.constant_bytes,
                            &limits.constant_bytes, NULL);
    driver->clGetKernelWorkGroupInfo(kernel, id, CL_KERNEL_COMPILE_WORK_GROUP_SIZE,
                                     sizeof limits.required_group, limits.required_group, NULL);
    driver->clGetKernelWorkGroupInfo(kernel, id, CL_KERNEL_LOCAL_MEM_SIZE,
                                     sizeof limits.local_bytes, &limits.local_bytes, NULL);
    return limits;
}

clave_status kernel_set_value(Executor *executor, cl_kernel kernel, size_t index, const void *value,
                              size_t bytes)
{
    return opencl_check(executor->driver->clSetKernelArg(kernel, (cl_uint)index, bytes, value),
                        "set a kernel's argument");
}

clave_status kernel_set_buffer(Executor *executor, cl_kernel kernel, size_t index,
                               const Buffer *buffer)
{
    return kernel_set_value(executor, kernel, index, &buffer->memory, sizeof buffer->memory);
}

/* Waits for the milestone before this one, which leaves the device plenty to get on with. */
static cl_int pass_milestone(const Executor *executor, Queue *queue, cl_event reached)
{
    cl_int status = executor->driver->clFlush(queue->commands);
    if (queue->milestone) {
        if (status == CL_SUCCESS)
            status = executor->driver->clWaitForEvents(1, &queue->milestone);
        executor->driver->clReleaseEvent(queue->milestone);
    }
    queue->milestone = reached;
    queue->launches = 0;
    return status;
}

static cl_int enqueue(Executor *executor, Queue *queue, cl_kernel kernel, const Grid *grid,
                      cl_event *event)
{
    executor->statistics.launches++;
    bool is_general = queue->last == executor->queues.general;
    bool is_milestone = ++queue->launches >= (is_general ? LAUNCHES_BETWEEN_MILESTONES
                                                         : OWN_LAUNCHES_BETWEEN_MILESTONES);
    bool has_offset = grid->offset[0] || grid->offset[1] || grid->offset[2];
    cl_event launched = NULL;
    overlap_begin_launch(executor, queue->commands, kernel, grid);
    cl_int status = executor->driver->clEnqueueNDRangeKernel(
        queue->commands, kernel, (cl_uint)grid->dimensions, has_offset ? grid->offset : NULL,
        grid->size, grid->group[0] ? grid->group : NULL, 0, NULL,
        is_milestone || event ? &launched : NULL);
    overlap_end_launch(executor);
    if (status != CL_SUCCESS)
        return status;
    if (event)
        *event = launched;
    if (event && is_milestone)
        executor->driver->clRetainEvent(launched);
    return is_milestone ? pass_milestone(executor, queue, launched) : status;
}

clave_status kernel_launch_in(Executor *executor, Queue *queue, cl_kernel kernel, const Grid *grid,
                              cl_event *event)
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

clave_status kernel_launch(Executor *executor, cl_kernel kernel, size_t groups, size_t group_size)
{
    TRY(queues_join(executor));
    Grid grid = {.dimensions = 1, .size = {groups * group_size}, .group = {group_size}};
    return kernel_launch_in(executor, executor->queues.all, kernel, &grid, NULL);
}

static cl_int time_grid(Executor *executor, cl_kernel kernel, const Grid *grid, double *seconds)
{
    const Driver *driver = executor->driver;
    cl_event event;
    cl_ulong start = 0, end = 0;
    cl_int status = enqueue(executor, &(Queue){executor->timed}, kernel, grid, &event);
    if (status != CL_SUCCESS)
        return status;
    status = driver->clFinish(executor->timed);
    if (status == CL_SUCCESS)
        status = driver->clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start,
                                                 &start, NULL);
    if (status == CL_SUCCESS)
        status = driver->clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end,
                                                 NULL);
    driver->clReleaseEvent(event);
    *seconds += 1e-9 * (double)(end - start);
    return status;
}

clave_status kernel_time(Executor *executor, cl_kernel kernel, const Grid *grids, size_t count,
                         double *seconds)
{
    TRY(executor_finish(executor));
    cl_int status = CL_SUCCESS;
    if (!executor->timed)
        executor->timed = executor->driver->clCreateCommandQueue(
            executor->context, executor->device->id, CL_QUEUE_PROFILING_ENABLE, &status);
    *seconds = 0;
    for (size_t i = 0; i < count && status == CL_SUCCESS; i++)
        status = time_grid(executor, kernel, &grids[i], seconds);
    return opencl_check(status, "time a kernel");
}
