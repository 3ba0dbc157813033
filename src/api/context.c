/* The public calls on contexts. */
#include "api/context.h"

#include "api/catalogue.h"
#include "backend/discovery/choose.h"
#include "runtime/multi/distribute.h"

const char *clave_version(void)
{
    return CLAVE_VERSION;
}

clave_status clave_context_create(const char *device, clave_context **out)
{
    return clave_context_create_with_options(device, NULL, out);
}

clave_status context_finish_opening(clave_status status, clave_context **out)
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
    TRY(context_finish_opening(
        executor_open(&(*out)->executor, device, (*out)->options.memory_limit), out));
    clave_status status = device_set_add_devices((*out)->device_set, device);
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
    return context_finish_opening(
        executor_open_device(&(*out)->executor, device, (*out)->options.memory_limit), out);
}

clave_status clave_context_create_each(const char *device, const clave_options *options,
                                       size_t capacity, clave_context **contexts, size_t *count)
{
    REQUIRE(count);
    *count = 0;
    REQUIRE(contexts);
    if (capacity == 0)
        return FAIL(CLAVE_ERROR_ARGUMENT, "the capacity is 0, so there is room for no context");
    const Device *devices[MAX_DEVICES];
    size_t found;
    TRY(device_choose(device, devices, &found));
    clave_status status = CLAVE_OK;
    for (size_t i = 0; i < found && *count < capacity; i++) {
        status = context_create_on(devices[i], options, &contexts[*count]);
        *count += status == CLAVE_OK;
    }
    return *count ? CLAVE_OK : status;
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
    return context ? context->executor.device->name : NULL;
}

const clave_device_info *clave_context_device(const clave_context *context)
{
    return &context->executor.device->info;
}

const char *clave_context_device_failure(clave_context *context, size_t index)
{
    const char *failure = NULL;
    if (!context)
        return NULL;
    mutex_lock(&context->lock);
    for (size_t i = 0, found = 0; i < context->device_set->count && !failure; i++) {
        if (context->device_set->members[i].failure && found++ == index)
            failure = context->device_set->members[i].failure;
    }
    mutex_unlock(&context->lock);
    return failure;
}

const clave_device_info *clave_context_member(clave_context *context, size_t index,
                                              uint64_t *chunks)
{
    if (index >= context->device_set->count)
        return NULL;
    mutex_lock(&context->lock);
    *chunks = context->device_set->members[index].chunks;
    mutex_unlock(&context->lock);
    return &context->device_set->members[index].device->info;
}

void clave_context_want_results_on_host(clave_context *context)
{
    mutex_lock(&context->lock);
    context->device_set->wants_host = true;
    mutex_unlock(&context->lock);
}

void clave_context_free_idle_memory(clave_context *context)
{
    mutex_lock(&context->lock);
    buffer_empty_pool(&context->executor);
    context->executor.is_resting = true;
    mutex_unlock(&context->lock);
}

void clave_context_set_progress(clave_context *context, clave_progress progress, void *state)
{
    mutex_lock(&context->lock);
    context->progress = progress;
    context->progress_state = state;
    mutex_unlock(&context->lock);
}

void clave_context_statistics(clave_context *context, clave_statistics *out)
{
    mutex_lock(&context->lock);
    *out = context->executor.statistics;
    mutex_unlock(&context->lock);
}
