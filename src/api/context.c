/* The public calls on contexts. */
#include "api/context.h"

#include "api/catalogue.h"
#include "api/conformance.h"
#include "backend/discovery/choose.h"
#include "backend/host/device.h"
#include "backend/verdict.h"
#include "core/integer.h"
#include "runtime/multi/device_set.h"
#include "runtime/multi/distribute.h"

const char *clave_version(void)
{
    return CLAVE_VERSION;
}

clave_status clave_context_create(const char *device, clave_context **out)
{
    return clave_context_create_with_options(device, NULL, out);
}

clave_status context_start_opening(const clave_options *options, clave_context **out)
{
    verdict_set_examiner(conformance_examine);
    return context_begin_opening(options, all_functions, out);
}

clave_status context_finish_opening(clave_status status, const char *request, clave_context **out)
{
    TRY(context_end_opening(status, out));
    status = distribute_work(*out, request);
    if (status != CLAVE_OK) {
        context_release(*out);
        *out = NULL;
    }
    return status;
}

/* Settings for the device would be idle if the host took the work. */
bool context_would_choose(const char *device)
{
    return device_wish(device) == WISH_ANY && !tuning_overrides();
}

clave_status clave_context_create_with_options(const char *device, const clave_options *options,
                                               clave_context **out)
{
    REQUIRE(out);
    TRY(context_start_opening(options, out));
    clave_status status =
        context_would_choose(device)
            ? CLAVE_OK
            : executor_open(&(*out)->device.executor, device, (*out)->options.memory_limit);
    return context_finish_opening(status, device_request(device), out);
}

clave_status context_create_on(const Device *device, const clave_options *options,
                               clave_context **out)
{
    TRY(context_start_opening(options, out));
    return context_finish_opening(
        executor_open_device(&(*out)->device.executor, device, (*out)->options.memory_limit), NULL,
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

static const Device *device_of(const clave_context *context)
{
    const Executor *executor = &context->device.executor;
    if (context->is_named)
        return executor->device;
    if (!verdict_refusal(device_fastest()))
        return device_fastest();
    return executor_is_open(executor) ? executor->device : host_device();
}

const char *clave_context_device_name(const clave_context *context)
{
    return context ? device_of(context)->name : NULL;
}

const clave_device_info *clave_context_device(const clave_context *context)
{
    return &device_of(context)->info;
}

/* Those of its device, and then of its host. The lock is held. */
static const Member *member_at(const clave_context *context, size_t index)
{
    const DeviceSet *sets[] = {context->device.device_set, context->host.device_set};
    for (size_t i = 0; i < COUNT_OF(sets); i++) {
        size_t count = sets[i] ? sets[i]->count : 0;
        if (index < count)
            return &sets[i]->members[index];
        index -= count;
    }
    return NULL;
}

const char *clave_context_device_failure(clave_context *context, size_t index)
{
    const char *failure = NULL;
    if (!context)
        return NULL;
    mutex_lock(&context->lock);
    const char *refusal = context->has_sought_device ? verdict_refusal(device_fastest()) : NULL;
    failure = index == 0 ? refusal : NULL;
    for (size_t i = 0, found = refusal != NULL; member_at(context, i) && !failure; i++) {
        if (member_at(context, i)->failure && found++ == index)
            failure = member_at(context, i)->failure;
    }
    mutex_unlock(&context->lock);
    return failure;
}

const clave_device_info *clave_context_member(clave_context *context, size_t index,
                                              uint64_t *chunks)
{
    mutex_lock(&context->lock);
    const Member *member = member_at(context, index);
    *chunks = member ? member->chunks : 0;
    mutex_unlock(&context->lock);
    return member ? &member->device->info : NULL;
}

const clave_device_info *clave_host(void)
{
    return &host_device()->info;
}

void clave_context_want_results_on_host(clave_context *context)
{
    mutex_lock(&context->lock);
    context->wants_host = true;
    mutex_unlock(&context->lock);
}

void clave_context_expect_one_run(clave_context *context)
{
    mutex_lock(&context->lock);
    context->runs_once = true;
    mutex_unlock(&context->lock);
}

int32_t clave_context_is_busy(clave_context *context)
{
    if (!mutex_try_lock(&context->lock))
        return true;
    mutex_unlock(&context->lock);
    return false;
}

static void rest(Executor *executor)
{
    buffer_empty_pool(executor);
    executor->is_resting = true;
}

void clave_context_free_idle_memory(clave_context *context)
{
    mutex_lock(&context->lock);
    rest(&context->host.executor);
    rest(&context->device.executor);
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
    *out = context->device.executor.statistics;
    statistics_add(out, &context->host.executor.statistics);
    out->bytes_held += context->host.executor.statistics.bytes_held;
    out->peak_bytes_held += context->host.executor.statistics.peak_bytes_held;
    out->build_seconds += context->host.executor.statistics.build_seconds;
    mutex_unlock(&context->lock);
}
