/* Opening and closing a device, and the table of the back end. */
#include "backend/opencl/devices.h"
#include "backend/opencl/driver_threads.h"
#include "backend/opencl/native.h"
#include "backend/opencl/overlap.h"
#include "backend/opencl/state.h"
#include "core/error.h"

#include <stdlib.h>

/* OpenCL lets a driver keep its own copy of host memory, and some do for an odd address. One that
 * sees a change made behind its back does not. */
static bool works_on_host_memory(const Executor *executor)
{
    static const cl_uint probes[] = {1, 2};
    _Alignas(16) cl_uint memory[4] = {0};
    cl_mem buffer = driver_of(executor)->clCreateBuffer(
        opencl_of(executor)->context, CL_MEM_USE_HOST_PTR, 2 * sizeof *memory, memory + 1, NULL);
    if (!buffer)
        return false;
    bool is_shared = true;
    for (size_t i = 0; i < COUNT_OF(probes); i++) {
        memory[1] = probes[i];
        is_shared &= driver_of(executor)->clEnqueueCopyBuffer(
                         opencl_of(executor)->commands, buffer, buffer, 0, sizeof *memory,
                         sizeof *memory, 0, NULL, NULL) == CL_SUCCESS &&
                     driver_of(executor)->clFinish(opencl_of(executor)->commands) == CL_SUCCESS &&
                     memory[2] == probes[i];
    }
    driver_of(executor)->clReleaseMemObject(buffer);
    return is_shared;
}

static void close_device(Executor *executor)
{
    Opencl *opencl = opencl_of(executor);
    if (opencl->commands) {
        transfer_close(executor);
        program_forget_all(executor);
        queues_close(executor);
    }
    if (opencl->timed) {
        overlap_forget(executor, opencl->timed);
        opencl->driver->clReleaseCommandQueue(opencl->timed);
    }
    if (opencl->context)
        opencl->driver->clReleaseContext(opencl->context);
    free(opencl);
}

/* Takes a reference to each handle that is given, and makes the others. */
static clave_status open_handles(const Device *device, NativeHandles given, Opencl *opencl)
{
    const Driver *driver = opencl->driver;
    cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                          (cl_context_properties)handles_of(device)->platform, 0};
    cl_int status = CL_SUCCESS;
    if (given.context)
        TRY(opencl_check(driver->clRetainContext(given.context), "adopt the context"));
    if (given.commands)
        driver->clRetainCommandQueue(given.commands);
    opencl->context = given.context;
    opencl->commands = given.commands;
    if (!opencl->context)
        opencl->context =
            driver->clCreateContext(properties, 1, &opencl->device, NULL, NULL, &status);
    if (status == CL_SUCCESS && !opencl->commands)
        opencl->commands =
            driver->clCreateCommandQueue(opencl->context, opencl->device, 0, &status);
    clave_status result = opencl_check(status, "open the device");
    return result == CLAVE_OK ? result : FAIL(result, "%s: %s", device->name, clave_last_error());
}

static clave_status open_with(Executor *executor, NativeHandles given)
{
    const DeviceHandles *handles = handles_of(executor->device);
    Opencl *opencl = executor->state = malloc(sizeof *opencl);
    if (!opencl)
        return FAIL_NO_MEMORY();
    *opencl = (Opencl){handles->driver, handles->id};
    clave_status status = open_handles(executor->device, given, opencl);
    opencl->queues.all[0].commands = opencl->commands;
    opencl->queues.count = given.commands ? 1 : (size_t)executor->tuning.queues;
    if (status != CLAVE_OK) {
        close_device(executor);
        executor->state = NULL;
        return status;
    }
    executor->shares_memory = executor->tuning.share_memory && works_on_host_memory(executor);
    driver_threads_find(executor);
    return CLAVE_OK;
}

static clave_status open_device(Executor *executor, const Executor *sibling)
{
    return open_with(executor, (NativeHandles){sibling ? opencl_of(sibling)->context : NULL});
}

static void drain(Executor *executor)
{
    for (Queue *queue = opencl_of(executor)->queues.all;
         queue < opencl_of(executor)->queues.all + MAX_QUEUES; queue++) {
        if (queue->commands)
            driver_of(executor)->clFinish(queue->commands);
    }
}

static clave_status finish(Executor *executor)
{
    Queue *main_queue = opencl_of(executor)->queues.all;
    for (Queue *queue = main_queue; queue < main_queue + MAX_QUEUES; queue++) {
        if (queue == main_queue || queue->last > queue->finished)
            TRY(queue_finish(executor, queue));
    }
    return CLAVE_OK;
}

static clave_status flush(Executor *executor)
{
    return opencl_check(driver_of(executor)->clFlush(opencl_of(executor)->commands),
                        "start the queued work");
}

Backend opencl_backend = {
    .open = open_device,
    .close = close_device,
    .flush = flush,
    .finish = finish,
    .drain = drain,
    .create_buffer = opencl_create_buffer,
    .destroy_buffer = opencl_destroy_buffer,
    .transfer = opencl_transfer,
    .overtake = opencl_overtake,
    .find_program = opencl_find_program,
    .create_kernel = opencl_create_kernel,
    .release_kernel = opencl_release_kernel,
    .largest_group = opencl_largest_group,
    .set_argument = opencl_set_argument,
    .launch = opencl_launch,
    .mark = opencl_mark,
    .wait = opencl_wait,
    .is_done = opencl_is_done,
    .release_event = opencl_release_event,
};

/* ---- Sharing handles ------------------------------------------------------------------------- */

static clave_status find_device(cl_device_id id, const Device **out)
{
    const Device *devices;
    size_t count;
    TRY(opencl_devices(&devices, &count));
    for (*out = devices; *out < devices + count; ++*out) {
        if (handles_of(*out)->id == id && (*out)->info.problem)
            return FAIL(CLAVE_ERROR_DEVICE, "cannot use %s: %s", (*out)->name,
                        (*out)->info.problem);
        if (handles_of(*out)->id == id)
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
    const Driver *driver = handles_of(device)->driver;
    driver->clGetCommandQueueInfo(commands, CL_QUEUE_CONTEXT, sizeof its_context, &its_context,
                                  NULL);
    driver->clGetCommandQueueInfo(commands, CL_QUEUE_DEVICE, sizeof its_device, &its_device, NULL);
    driver->clGetCommandQueueInfo(commands, CL_QUEUE_PROPERTIES, sizeof properties, &properties,
                                  NULL);
    if (its_context != context || its_device != handles_of(device)->id)
        return FAIL(CLAVE_ERROR_ARGUMENT, "the queue belongs to another context or device");
    if (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
        return FAIL(CLAVE_ERROR_ARGUMENT,
                    "the queue is out-of-order; give an in-order one, or NULL for a new one");
    return CLAVE_OK;
}

clave_status executor_adopt(Executor *executor, NativeHandles handles, uint64_t memory_limit)
{
    const Device *device;
    TRY(find_device(handles.device, &device));
    if (handles.commands)
        TRY(check_adoptable(device, handles.context, handles.commands));
    TRY(executor_prepare(executor, device, tuning_overrides(), memory_limit));
    return open_with(executor, handles);
}

NativeHandles executor_handles(const Executor *executor)
{
    const Opencl *opencl = opencl_of(executor);
    return (NativeHandles){opencl->context, opencl->device, opencl->commands};
}

clave_status executor_expose(Executor *executor)
{
    TRY(queues_join(executor));
    opencl_of(executor)->queues.count = 1;
    return CLAVE_OK;
}
