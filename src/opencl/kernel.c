#include "opencl/kernel.h"

#include "base/error.h"

/* Drivers queue without limit, at a cost in memory for every launch. */
enum { LAUNCHES_BETWEEN_MILESTONES = 512 };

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
static cl_int pass_milestone(Queue *queue, cl_event reached)
{
    cl_int status = queue->driver->clFlush(queue->commands);
    if (queue->milestone) {
        if (status == CL_SUCCESS)
            status = queue->driver->clWaitForEvents(1, &queue->milestone);
        queue->driver->clReleaseEvent(queue->milestone);
    }
    queue->milestone = reached;
    return status;
}

static cl_int enqueue(Queue *queue, cl_kernel kernel, size_t groups, size_t group_size)
{
    bool is_milestone = ++queue->statistics.launches % LAUNCHES_BETWEEN_MILESTONES == 0;
    size_t items = groups * group_size;
    cl_event event = NULL;
    cl_int status =
        queue->driver->clEnqueueNDRangeKernel(queue->commands, kernel, 1, NULL, &items, &group_size,
                                              0, NULL, is_milestone ? &event : NULL);
    return status == CL_SUCCESS && event ? pass_milestone(queue, event) : status;
}

clave_status kernel_launch(Queue *queue, cl_kernel kernel, size_t groups, size_t group_size)
{
    cl_int status = enqueue(queue, kernel, groups, group_size);
    /* Buffers get their memory at first use, so this is where a shortage shows. */
    if (status == CL_MEM_OBJECT_ALLOCATION_FAILURE && queue->pool) {
        buffer_empty_pool(queue);
        TRY(queue_finish(queue));
        status = enqueue(queue, kernel, groups, group_size);
    }
    return opencl_check(status, "launch a kernel");
}
