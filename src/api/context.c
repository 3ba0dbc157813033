/* The public calls on contexts. */
#include "api/context.h"

#include "api/catalogue.h"
#include "runtime/multi/distribute.h"

#include <clave/native.h>

const char *clave_version(void)
{
    return CLAVE_VERSION;
}

clave_status clave_context_create(const char *device, clave_context **out)
{
    return clave_context_create_with_options(device, NULL, out);
}

/* Follows context_begin_opening, and the opening of the context's queue. */
static clave_status end_opening(clave_status status, clave_context **out)
{
    TRY(context_end_opening(status, out));
    status = distribute_work(*out);
    if (status != CLAVE_OK) {
        context_release(*out);
        *out = NULL;
    }
    return status;
}

clave_status clave_context_create_with_options(const char *device, const clave_options *options,
                                               clave_context **out)
{
    REQUIRE(out);
    TRY(context_begin_opening(options, all_functions, out));
    TRY(end_opening(queue_open(&(*out)->queue, device, (*out)->options.memory_limit), out));
    clave_status status = crew_recruit((*out)->crew, device);
    if (status != CLAVE_OK) {
        clave_context_release(*out);
        *out = NULL;
    }
    return status;
}

clave_status context_create_on(const Device *device, const clave_options *options,
                               clave_context **out)
{
    TRY(context_begin_opening(options, all_functions, out));
    return end_opening(queue_open_device(&(*out)->queue, device, (*out)->options.memory_limit),
                       out);
}

clave_status clave_context_create_each(const char *device, const clave_options *options,
                                       size_t capacity, clave_context **contexts, size_t *count)
{
    REQUIRE(count);
    *count = 0;
    REQUIRE(contexts);
    if (capacity == 0)
        return FAIL(CLAVE_ERROR_ARGUMENT, "the capacity is 0, so there is room for no context");
    const Device *devices[MOST_DEVICES];
    size_t found;
    TRY(device_choose(device, devices, &found));
    clave_status status = CLAVE_OK;
    for (size_t i = 0; i < found && *count < capacity; i++) {
        status = context_create_on(devices[i], options, &contexts[*count]);
        *count += status == CLAVE_OK;
    }
    return *count ? CLAVE_OK : status;
}

clave_status clave_context_from_native(cl_context context, cl_device_id device,
                                       cl_command_queue queue, const clave_options *options,
                                       clave_context **out)
{
    REQUIRE(out);
    *out = NULL;
    REQUIRE(context);
    REQUIRE(device);
    TRY(context_begin_opening(options, all_functions, out));
    return end_opening(
        queue_adopt(&(*out)->queue, context, device, queue, (*out)->options.memory_limit), out);
}

clave_status clave_context_get_native(clave_context *context, cl_context *native_context,
                                      cl_device_id *device, cl_command_queue *queue)
{
    REQUIRE(context);
    if (native_context)
        *native_context = context->queue.context;
    if (device)
        *device = context->queue.device->id;
    if (!queue)
        return CLAVE_OK;
    *queue = context->queue.commands;
    mutex_lock(&context->lock);
    clave_status status = queue_expose(&context->queue);
    mutex_unlock(&context->lock);
    return status;
}

void clave_context_release(clave_context *context)
{
    context_release(context);
}

clave_status clave_context_wait(clave_context *context)
{
    REQUIRE(context);
    return context_wait(context);
}

const char *clave_context_device_name(const clave_context *context)
{
    return context ? context->queue.device->name : NULL;
}

const clave_device_info *clave_context_device(const clave_context *context)
{
    return &context->queue.device->info;
}

const char *clave_context_device_failure(clave_context *context, size_t index)
{
    const char *failure = NULL;
    if (!context)
        return NULL;
    mutex_lock(&context->lock);
    for (size_t i = 0, found = 0; i < context->crew->count && !failure; i++) {
        if (context->crew->members[i].failure && found++ == index)
            failure = context->crew->members[i].failure;
    }
    mutex_unlock(&context->lock);
    return failure;
}

const clave_device_info *clave_context_member(clave_context *context, size_t index,
                                              uint64_t *pieces)
{
    if (index >= context->crew->count)
        return NULL;
    mutex_lock(&context->lock);
    *pieces = context->crew->members[index].pieces;
    mutex_unlock(&context->lock);
    return &context->crew->members[index].device->info;
}

void clave_context_want_results_on_host(clave_context *context)
{
    mutex_lock(&context->lock);
    context->crew->wants_host = true;
    mutex_unlock(&context->lock);
}

void clave_context_free_idle_memory(clave_context *context)
{
    mutex_lock(&context->lock);
    buffer_empty_pool(&context->queue);
    context->queue.is_resting = true;
    mutex_unlock(&context->lock);
}

void clave_context_set_progress(clave_context *context, clave_progress progress, void *state)
{
    mutex_lock(&context->lock);
    context->crew->progress = progress;
    context->crew->progress_state = state;
    mutex_unlock(&context->lock);
}

void clave_context_statistics(clave_context *context, clave_statistics *out)
{
    mutex_lock(&context->lock);
    *out = context->queue.statistics;
    mutex_unlock(&context->lock);
}
