/* The public calls that share handles with OpenCL and OpenGL. */
#include "backend/opencl/native.h"
#include "api/catalogue.h"
#include "api/context.h"
#include "backend/discovery/choose.h"
#include "runtime/array/migration.h"
#include "runtime/choice.h"
#include "runtime/handle.h"

#include <clave/native.h>

static clave_status require_driver(clave_context *context)
{
    return choice_require_driver(context, "sharing OpenCL's handles");
}

clave_status clave_context_from_native(cl_context context, cl_device_id device,
                                       cl_command_queue queue, const clave_options *options,
                                       clave_context **out)
{
    REQUIRE(out);
    *out = NULL;
    REQUIRE(context);
    REQUIRE(device);
    TRY(context_start_opening(options, out));
    return context_finish_opening(executor_adopt(&(*out)->device.executor,
                                                 (NativeHandles){context, device, queue},
                                                 (*out)->options.memory_limit),
                                  NULL, out);
}

clave_status clave_context_get_native(clave_context *context, cl_context *native_context,
                                      cl_device_id *device, cl_command_queue *queue)
{
    REQUIRE(context);
    mutex_lock(&context->lock);
    clave_status status = require_driver(context);
    if (status == CLAVE_OK && queue)
        status = executor_expose(&context->device.executor);
    mutex_unlock(&context->lock);
    TRY(status);
    NativeHandles handles = executor_handles(&context->device.executor);
    if (native_context)
        *native_context = handles.context;
    if (device)
        *device = handles.device;
    if (queue)
        *queue = handles.commands;
    return CLAVE_OK;
}

clave_status clave_array_from_native(clave_context *context, clave_type type, size_t rank,
                                     const int64_t *shape, const int64_t *strides, cl_mem buffer,
                                     int64_t offset, clave_array **out)
{
    Layout layout;
    TRY(handle_begin_making(context, type, rank, shape, strides, &layout, out));
    Buffer *adopted;
    clave_status status = require_driver(context);
    if (status == CLAVE_OK)
        status = buffer ? buffer_adopt(&context->device.executor, buffer, &adopted)
                        : FAIL(CLAVE_ERROR_ARGUMENT, "the cl_mem is NULL");
    if (status == CLAVE_OK)
        status = array_over_buffer(layout, adopted, offset, &(*out)->array);
    if (status == CLAVE_OK)
        status = executor_expose(&context->device.executor);
    return handle_end_making(status, out);
}

static clave_status expose_array(clave_context *context, const Array *array, cl_mem *buffer)
{
    Executor *executor = &context->device.executor;
    Storage *storage = array->storage;
    TRY(require_driver(context));
    TRY(array_bring(executor, array, true));
    if (storage->remote)
        return FAIL(CLAVE_ERROR_ARGUMENT,
                    "the array borrows memory that %s cannot reach, so it has no cl_mem; copy it "
                    "with clave_array_create",
                    executor->device->name);
    if (buffer)
        *buffer = storage->buffer->memory;
    storage->is_blank = false;
    return executor_expose(executor);
}

clave_status clave_array_get_native(clave_array *array, cl_mem *buffer, int64_t *offset)
{
    REQUIRE(array);
    if (offset)
        *offset = (int64_t)array_offset_bytes(&array->array);
    mutex_lock(&array->context->lock);
    clave_status status = expose_array(array->context, &array->array, buffer);
    mutex_unlock(&array->context->lock);
    return status;
}

clave_status clave_context_create_sharing(const char *device, const clave_options *options,
                                          const clave_gl_handles *gl, clave_context **out)
{
    const Device *devices[MAX_DEVICES];
    size_t count;
    *out = NULL;
    TRY(device_choose(device, devices, &count));
    bool is_wanted =
        context_would_choose(device) ? device_beats_host(devices[0]) : !devices[0]->is_host;
    NativeHandles shared = is_wanted ? sharing_create_context(devices[0], gl) : (NativeHandles){0};
    if (shared.context) {
        clave_context_from_native(shared.context, shared.device, NULL, options, out);
        sharing_drop_context(devices[0], shared.context);
    }
    return *out ? CLAVE_OK : clave_context_create_with_options(device, options, out);
}
