#include "backend/opencl/kernel.h"

#include "backend/opencl/overlap.h"
#include "core/error.h"

#include <string.h>

/* Drivers queue without limit, at a cost in memory for every launch. A wait takes a CPU's driver
 * a while to recover from, so users' launches, which vie with plain OpenCL, are let run further. */
enum { LAUNCHES_BETWEEN_MILESTONES = 512, OWN_LAUNCHES_BETWEEN_MILESTONES = 4096 };

clave_status kernel_create(Queue *queue, cl_program program, const char *name, cl_kernel *out)
{
    cl_int status;
    *out = queue->driver->clCreateKernel(program, name, &status);
    return opencl_check(status, "create a kernel");
}

void kernel_release(Queue *queue, cl_kernel kernel)
{
    if (kernel)
        queue->driver->clReleaseKernel(kernel);
}

size_t kernel_largest_group(const Queue *queue, cl_kernel kernel)
{
    size_t largest = queue->device->largest_group;
    queue->driver->clGetKernelWorkGroupInfo(kernel, queue->device->id, CL_KERNEL_WORK_GROUP_SIZE,
                                            sizeof largest, &largest, NULL);
    return largest;
}

KernelLimits kernel_limits(const Queue *queue, cl_kernel kernel)
{
    enum { MOST_DIMENSIONS = 16 };
    const Driver *driver = queue->driver;
    cl_device_id id = queue->device->id;
    KernelLimits limits = {.largest_group = kernel_largest_group(queue, kernel)};
    size_t longest[MOST_DIMENSIONS] = {1, 1, 1};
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

clave_status kernel_set_value(Queue *queue, cl_kernel kernel, size_t index, const void *value,
                              size_t bytes)
{
    return opencl_check(queue->driver->clSetKernelArg(kernel, (cl_uint)index, bytes, value),
                        "set a kernel's argument");
}

clave_status kernel_set_buffer(Queue *queue, cl_kernel kernel, size_t index, const Buffer *buffer)
{
    return kernel_set_value(queue, kernel, index, &buffer->memory, sizeof buffer->memory);
}

/* Waits for the milestone before this one, which leaves the device plenty to get on with. */
static cl_int pass_milestone(const Queue *queue, Lane *lane, cl_event reached)
{
    cl_int status = queue->driver->clFlush(lane->commands);
    if (lane->milestone) {
        if (status == CL_SUCCESS)
            status = queue->driver->clWaitForEvents(1, &lane->milestone);
        queue->driver->clReleaseEvent(lane->milestone);
    }
    lane->milestone = reached;
    lane->launches = 0;
    return status;
}

static cl_int enqueue(Queue *queue, Lane *lane, cl_kernel kernel, const Grid *grid, cl_event *event)
{
    queue->statistics.launches++;
    bool is_general = lane->last == queue->lanes.general;
    bool is_milestone = ++lane->launches >= (is_general ? LAUNCHES_BETWEEN_MILESTONES
                                                        : OWN_LAUNCHES_BETWEEN_MILESTONES);
    bool has_offset = grid->offset[0] || grid->offset[1] || grid->offset[2];
    cl_event launched = NULL;
    overlap_begin_launch(queue, lane->commands, kernel, grid);
    cl_int status = queue->driver->clEnqueueNDRangeKernel(
        lane->commands, kernel, (cl_uint)grid->dimensions, has_offset ? grid->offset : NULL,
        grid->size, grid->group[0] ? grid->group : NULL, 0, NULL,
        is_milestone || event ? &launched : NULL);
    overlap_end_launch(queue);
    if (status != CL_SUCCESS)
        return status;
    if (event)
        *event = launched;
    if (event && is_milestone)
        queue->driver->clRetainEvent(launched);
    return is_milestone ? pass_milestone(queue, lane, launched) : status;
}

clave_status kernel_launch_in(Queue *queue, Lane *lane, cl_kernel kernel, const Grid *grid,
                              cl_event *event)
{
    if (queue->is_lost)
        return FAIL(CLAVE_ERROR_DEVICE, "%s has failed; create a new context", queue->device->name);
    cl_int status = enqueue(queue, lane, kernel, grid, event);
    /* Buffers get their memory at first use, so this is where a shortage shows. */
    if (status == CL_MEM_OBJECT_ALLOCATION_FAILURE && queue->pool) {
        buffer_empty_pool(queue);
        uint64_t finished = lane->finished;
        TRY(queue_finish(queue));
        lane->finished = finished; /* its last ticket is this launch's, which is yet to run */
        status = enqueue(queue, lane, kernel, grid, event);
    }
    return opencl_check(status, "launch a kernel");
}

clave_status kernel_launch(Queue *queue, cl_kernel kernel, size_t groups, size_t group_size)
{
    TRY(lanes_join(queue));
    Grid grid = {.dimensions = 1, .size = {groups * group_size}, .group = {group_size}};
    return kernel_launch_in(queue, queue->lanes.all, kernel, &grid, NULL);
}

static cl_int time_grid(Queue *queue, cl_kernel kernel, const Grid *grid, double *seconds)
{
    const Driver *driver = queue->driver;
    cl_event event;
    cl_ulong start = 0, end = 0;
    cl_int status = enqueue(queue, &(Lane){queue->timed}, kernel, grid, &event);
    if (status != CL_SUCCESS)
        return status;
    status = driver->clFinish(queue->timed);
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

clave_status kernel_time(Queue *queue, cl_kernel kernel, const Grid *grids, size_t count,
                         double *seconds)
{
    TRY(queue_finish(queue));
    cl_int status = CL_SUCCESS;
    if (!queue->timed)
        queue->timed = queue->driver->clCreateCommandQueue(queue->context, queue->device->id,
                                                           CL_QUEUE_PROFILING_ENABLE, &status);
    *seconds = 0;
    for (size_t i = 0; i < count && status == CL_SUCCESS; i++)
        status = time_grid(queue, kernel, &grids[i], seconds);
    return opencl_check(status, "time a kernel");
}
