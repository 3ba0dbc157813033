#include "backend/opencl/queue.h"

#include "backend/opencl/buffer.h"
#include "backend/opencl/overlap.h"
#include "backend/opencl/program.h"
#include "backend/opencl/transfer.h"
#include "core/error.h"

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

/* Makes whichever of the context and the main queue it does not have yet. */
static clave_status open_handles(Queue *queue)
{
    const Device *device = queue->device;
    TRY(tuning_find(device, &queue->tuning));
    cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                          (cl_context_properties)device->platform, 0};
    cl_int status = CL_SUCCESS;
    if (!queue->context)
        queue->context =
            queue->driver->clCreateContext(properties, 1, &device->id, NULL, NULL, &status);
    if (status == CL_SUCCESS && !queue->commands)
        queue->commands =
            queue->driver->clCreateCommandQueue(queue->context, device->id, 0, &status);
    clave_status result = opencl_check(status, "open the device");
    return result == CLAVE_OK ? result : FAIL(result, "%s: %s", device->name, clave_last_error());
}

/* Takes over a reference to each handle that is not NULL. */
static clave_status open_device(Queue *queue, const Device *device, cl_context context,
                                cl_command_queue commands, uint64_t memory_limit)
{
    *queue = (Queue){.device = device,
                     .driver = device->driver,
                     .context = context,
                     .commands = commands,
                     .memory_limit = memory_limit};
    clave_status status = open_handles(queue);
    queue->lanes.all[0].commands = queue->commands;
    queue->lanes.count = commands ? 1 : (size_t)queue->tuning.queues;
    if (status == CLAVE_OK)
        queue->shares_memory = queue->tuning.share_memory && works_on_host_memory(queue);
    else
        queue_close(queue);
    return status;
}

clave_status queue_open_device(Queue *queue, const Device *device, uint64_t memory_limit)
{
    return open_device(queue, device, NULL, NULL, memory_limit);
}

clave_status queue_open(Queue *queue, const char *request, uint64_t memory_limit)
{
    const Device *devices[MOST_DEVICES];
    size_t count;
    TRY(device_choose(request, devices, &count));
    clave_status status = CLAVE_ERROR_DEVICE;
    for (size_t i = 0; i < count && status != CLAVE_OK; i++)
        status = queue_open_device(queue, devices[i], memory_limit);
    return status;
}

static clave_status find_device(cl_device_id id, const Device **out)
{
    const Device *devices;
    size_t count;
    TRY(device_list(&devices, &count));
    for (*out = devices; *out < devices + count; ++*out) {
        if ((*out)->id == id && (*out)->info.problem)
            return FAIL(CLAVE_ERROR_DEVICE, "cannot use %s: %s", (*out)->name,
                        (*out)->info.problem);
        if ((*out)->id == id)
            return CLAVE_OK;
    }
    return FAIL(CLAVE_ERROR_ARGUMENT,
                "the cl_device_id is none that `clave devices` lists; a sub-device cannot be used");
}

static clave_status check_adoptable(const Device *device, cl_context context,
                                    cl_command_queue commands)
{
    cl_context its_context = NULL;
    cl_device_id its_device = NULL;
    cl_command_queue_properties properties = 0;
    const Driver *driver = device->driver;
    driver->clGetCommandQueueInfo(commands, CL_QUEUE_CONTEXT, sizeof its_context, &its_context,
                                  NULL);
    driver->clGetCommandQueueInfo(commands, CL_QUEUE_DEVICE, sizeof its_device, &its_device, NULL);
    driver->clGetCommandQueueInfo(commands, CL_QUEUE_PROPERTIES, sizeof properties, &properties,
                                  NULL);
    if (its_context != context || its_device != device->id)
        return FAIL(CLAVE_ERROR_ARGUMENT, "the queue belongs to another context or device");
    if (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
        return FAIL(CLAVE_ERROR_ARGUMENT,
                    "the queue is out-of-order; give an in-order one, or NULL for a new one");
    return CLAVE_OK;
}

clave_status queue_adopt(Queue *queue, cl_context context, cl_device_id id,
                         cl_command_queue commands, uint64_t memory_limit)
{
    const Device *device;
    TRY(find_device(id, &device));
    if (commands)
        TRY(check_adoptable(device, context, commands));
    TRY(opencl_check(device->driver->clRetainContext(context), "adopt the context"));
    if (commands)
        device->driver->clRetainCommandQueue(commands);
    return open_device(queue, device, context, commands, memory_limit);
}

clave_status queue_expose(Queue *queue)
{
    TRY(lanes_join(queue));
    queue->lanes.count = 1;
    return CLAVE_OK;
}

void queue_drain(Queue *queue)
{
    for (Lane *lane = queue->lanes.all; lane < queue->lanes.all + MOST_LANES; lane++) {
        if (lane->commands)
            queue->driver->clFinish(lane->commands);
    }
}

void queue_close(Queue *queue)
{
    if (queue->commands) {
        queue_drain(queue);
        transfer_close(queue);
        buffer_release(queue, queue->halt);
        buffer_empty_pool(queue);
        program_forget_all(queue);
        lanes_close(queue);
    }
    if (queue->timed) {
        overlap_forget(queue, queue->timed);
        queue->driver->clReleaseCommandQueue(queue->timed);
    }
    if (queue->context)
        queue->driver->clReleaseContext(queue->context);
}

clave_status queue_finish(Queue *queue)
{
    Lane *main_lane = queue->lanes.all;
    for (Lane *lane = main_lane; lane < main_lane + MOST_LANES; lane++) {
        if (lane == main_lane || lane->last > lane->finished)
            TRY(lane_finish(queue, lane));
    }
    return CLAVE_OK;
}

clave_status queue_flush(Queue *queue)
{
    return opencl_check(queue->driver->clFlush(queue->commands), "start the queued work");
}
