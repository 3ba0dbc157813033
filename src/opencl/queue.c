#include "opencl/queue.h"

#include "base/error.h"
#include "opencl/buffer.h"
#include "opencl/program.h"
#include "opencl/transfer.h"

/* OpenCL lets a driver keep its own copy of host memory, and some do for an odd address. One that
 * sees a change made behind its back does not. */
static bool works_on_host_memory(const Queue *queue)
{
    static const cl_uint probes[] = {1, 2};
    _Alignas(16) cl_uint memory[4] = {0};
    cl_mem buffer = queue->driver->clCreateBuffer(queue->context, CL_MEM_USE_HOST_PTR,
                                                  2 * sizeof *memory, memory + 1, NULL);
    if (!buffer)
        return false;
    bool is_shared = true;
    for (size_t i = 0; i < COUNT_OF(probes); i++) {
        memory[1] = probes[i];
        is_shared &=
            queue->driver->clEnqueueCopyBuffer(queue->commands, buffer, buffer, 0, sizeof *memory,
                                               sizeof *memory, 0, NULL, NULL) == CL_SUCCESS &&
            queue->driver->clFinish(queue->commands) == CL_SUCCESS && memory[2] == probes[i];
    }
    queue->driver->clReleaseMemObject(buffer);
    return is_shared;
}

static clave_status open_device(Queue *queue, const Device *device, uint64_t memory_limit)
{
    *queue = (Queue){.device = device, .driver = device->driver, .memory_limit = memory_limit};
    TRY(tuning_find(device, &queue->tuning));
    cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                          (cl_context_properties)device->platform, 0};
    cl_int status = CL_SUCCESS;
    queue->context =
        queue->driver->clCreateContext(properties, 1, &device->id, NULL, NULL, &status);
    if (status == CL_SUCCESS)
        queue->commands =
            queue->driver->clCreateCommandQueue(queue->context, device->id, 0, &status);
    clave_status result = opencl_check(status, "open the device");
    if (result != CLAVE_OK) {
        queue_close(queue);
        return FAIL(result, "%s: %s", device->name, clave_last_error());
    }
    queue->shares_memory = queue->tuning.share_memory && works_on_host_memory(queue);
    return CLAVE_OK;
}

clave_status queue_open(Queue *queue, const char *request, uint64_t memory_limit)
{
    const Device *devices[MOST_DEVICES];
    size_t count;
    TRY(device_choose(request, devices, &count));
    clave_status status = CLAVE_ERROR_DEVICE;
    for (size_t i = 0; i < count && status != CLAVE_OK; i++)
        status = open_device(queue, devices[i], memory_limit);
    return status;
}

void queue_close(Queue *queue)
{
    if (queue->commands) {
        queue->driver->clFinish(queue->commands);
        if (queue->milestone)
            queue->driver->clReleaseEvent(queue->milestone);
        transfer_close(queue);
        buffer_empty_pool(queue);
        program_forget_all(queue);
        queue->driver->clReleaseCommandQueue(queue->commands);
    }
    if (queue->context)
        queue->driver->clReleaseContext(queue->context);
}

clave_status queue_finish(Queue *queue)
{
    return opencl_check(queue->driver->clFinish(queue->commands), "finish the queued work");
}
