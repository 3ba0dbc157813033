#include "engine/context.h"

#include <clave/native.h>
#include <stdlib.h>

const char *clave_version(void)
{
    return CLAVE_VERSION;
}

clave_status clave_context_create(const char *device, clave_context **out)
{
    return clave_context_create_with_options(device, NULL, out);
}

/* Begins a call that makes a context, whose queue is then opened before end_opening. */
static clave_status begin_opening(const clave_options *options, clave_context **out)
{
    *out = calloc(1, sizeof **out);
    if (!*out)
        return FAIL_NO_MEMORY();
    (*out)->options = options_over(options, (*out)->options);
    return CLAVE_OK;
}

static clave_status end_opening(clave_status status, clave_context **out)
{
    if (status == CLAVE_OK) {
        mutex_create(&(*out)->lock);
        context_retain(*out);
    } else {
        free(*out);
        *out = NULL;
    }
    return status;
}

clave_status clave_context_create_with_options(const char *device, const clave_options *options,
                                               clave_context **out)
{
    REQUIRE(out);
    TRY(begin_opening(options, out));
    return end_opening(queue_open(&(*out)->queue, device, (*out)->options.memory_limit), out);
}

clave_status clave_context_from_native(cl_context context, cl_device_id device,
                                       cl_command_queue queue, const clave_options *options,
                                       clave_context **out)
{
    REQUIRE(out);
    *out = NULL;
    REQUIRE(context);
    REQUIRE(device);
    TRY(begin_opening(options, out));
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

clave_context *context_retain(clave_context *context)
{
    context->references++;
    return context;
}

void clave_context_release(clave_context *context)
{
    if (!context || --context->references)
        return;
    crew_close(&context->crew);
    plan_cache_close(&context->plans, &context->queue);
    faults_close(&context->faults, &context->queue);
    queue_close(&context->queue);
    mutex_destroy(&context->lock);
    free(context);
}

const char *clave_context_device_name(const clave_context *context)
{
    return context ? context->queue.device->name : NULL;
}

const clave_device_info *clave_context_device(const clave_context *context)
{
    return &context->queue.device->info;
}

clave_status clave_context_wait(clave_context *context)
{
    REQUIRE(context);
    mutex_lock(&context->lock);
    clave_status status = queue_finish(&context->queue);
    if (status == CLAVE_OK)
        status = faults_check_all(&context->faults, &context->queue);
    mutex_unlock(&context->lock);
    return status;
}

void clave_context_set_progress(clave_context *context, clave_progress progress, void *state)
{
    mutex_lock(&context->lock);
    context->crew.progress = progress;
    context->crew.progress_state = state;
    mutex_unlock(&context->lock);
}

void clave_context_statistics(clave_context *context, clave_statistics *out)
{
    mutex_lock(&context->lock);
    *out = context->queue.statistics;
    mutex_unlock(&context->lock);
}
