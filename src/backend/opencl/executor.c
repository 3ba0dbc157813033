#include "backend/opencl/executor.h"

#include "backend/opencl/buffer.h"
#include "backend/opencl/overlap.h"
#include "backend/opencl/program.h"
#include "backend/opencl/transfer.h"
#include "core/error.h"

/* OpenCL lets a driver keep its own copy of host memory, and some do for an odd address. One that
 * sees a change made behind its back does not. */
static bool works_on_host_memory(const Executor *executor)
{
    static const cl_uint probes[] = {1, 2};
    _Alignas(16) cl_uint memory[4] = {0};
    cl_mem buffer = executor->driver->clCreateBuffer(executor->context, CL_MEM_USE_HOST_PTR,
                                                     2 * sizeof *memory, memory + 1, NULL);
    if (!buffer)
        return false;
    bool is_shared = true;
    for (size_t i = 0; i < COUNT_OF(probes); i++) {
        memory[1] = probes[i];
        is_shared &= executor->driver->clEnqueueCopyBuffer(executor->commands, buffer, buffer, 0,
                                                           sizeof *memory, sizeof *memory, 0, NULL,
                                                           NULL) == CL_SUCCESS &&
                     executor->driver->clFinish(executor->commands) == CL_SUCCESS &&
                     memory[2] == probes[i];
    }
    executor->driver->clReleaseMemObject(buffer);
    return is_shared;
}

/* Makes whichever of the context and the main queue it does not have yet. */
static clave_status open_handles(Executor *executor)
{
    const Device *device = executor->device;
    TRY(tuning_find(device, &executor->tuning));
    cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                          (cl_context_properties)device->platform, 0};
    cl_int status = CL_SUCCESS;
    if (!executor->context)
        executor->context =
            executor->driver->clCreateContext(properties, 1, &device->id, NULL, NULL, &status);
    if (status == CL_SUCCESS && !executor->commands)
        executor->commands =
            executor->driver->clCreateCommandQueue(executor->context, device->id, 0, &status);
    clave_status result = opencl_check(status, "open the device");
    return result == CLAVE_OK ? result : FAIL(result, "%s: %s", device->name, clave_last_error());
}

/* Takes over a reference to each handle that is not NULL. */
static clave_status open_device(Executor *executor, const Device *device, cl_context context,
                                cl_command_queue commands, uint64_t memory_limit)
{
    *executor = (Executor){.device = device,
                           .driver = device->driver,
                           .context = context,
                           .commands = commands,
                           .memory_limit = memory_limit};
    clave_status status = open_handles(executor);
    executor->queues.all[0].commands = executor->commands;
    executor->queues.count = commands ? 1 : (size_t)executor->tuning.queues;
    if (status == CLAVE_OK)
        executor->shares_memory = executor->tuning.share_memory && works_on_host_memory(executor);
    else
        executor_close(executor);
    return status;
}

clave_status executor_open_device(Executor *executor, const Device *device, uint64_t memory_limit)
{
    return open_device(executor, device, NULL, NULL, memory_limit);
}

clave_status executor_open(Executor *executor, const char *request, uint64_t memory_limit)
{
    const Device *devices[MAX_DEVICES];
    size_t count;
    TRY(device_choose(request, devices, &count));
    clave_status status = CLAVE_ERROR_DEVICE;
    for (size_t i = 0; i < count && status != CLAVE_OK; i++)
        status = executor_open_device(executor, devices[i], memory_limit);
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

clave_status executor_adopt(Executor *executor, cl_context context, cl_device_id id,
                            cl_command_queue commands, uint64_t memory_limit)
{
    const Device *device;
    TRY(find_device(id, &device));
    if (commands)
        TRY(check_adoptable(device, context, commands));
    TRY(opencl_check(device->driver->clRetainContext(context), "adopt the context"));
    if (commands)
        device->driver->clRetainCommandQueue(commands);
    return open_device(executor, device, context, commands, memory_limit);
}

clave_status executor_expose(Executor *executor)
{
    TRY(queues_join(executor));
    executor->queues.count = 1;
    return CLAVE_OK;
}

void executor_drain(Executor *executor)
{
    for (Queue *queue = executor->queues.all; queue < executor->queues.all + MAX_QUEUES; queue++) {
        if (queue->commands)
            executor->driver->clFinish(queue->commands);
    }
}

void executor_close(Executor *executor)
{
    if (executor->commands) {
        executor_drain(executor);
        transfer_close(executor);
        buffer_release(executor, executor->halt);
        buffer_empty_pool(executor);
        program_forget_all(executor);
        queues_close(executor);
    }
    if (executor->timed) {
        overlap_forget(executor, executor->timed);
        executor->driver->clReleaseCommandQueue(executor->timed);
    }
    if (executor->context)
        executor->driver->clReleaseContext(executor->context);
}

clave_status executor_finish(Executor *executor)
{
    Queue *main_queue = executor->queues.all;
    for (Queue *queue = main_queue; queue < main_queue + MAX_QUEUES; queue++) {
        if (queue == main_queue || queue->last > queue->finished)
            TRY(queue_finish(executor, queue));
    }
    return CLAVE_OK;
}

clave_status executor_flush(Executor *executor)
{
    return opencl_check(executor->driver->clFlush(executor->commands), "start the queued work");
}
