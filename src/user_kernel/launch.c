/* The public calls that launch a user's kernel, and those on the events of launches. */
#include "backend/opencl/fork.h"
#include "user_kernel/copies.h"

#include "backend/event.h"
#include "core/text.h"

#include <stdlib.h>

struct clave_event {
    clave_context *context;
    Event *handle;
};

/* ---- Checking -------------------------------------------------------------------------------- */

static clave_status fail_missing(const clave_kernel *kernel)
{
    const Signature *signature = kernel->signature;
    error_format("the kernel %s is missing an argument for", signature->name);
    for (size_t i = 0, missing = 0; i < signature->parameters.count; i++) {
        const clave_parameter_info *info = &signature->parameters.items[i].info;
        if (!kernel->attachments[i].is_set)
            error_format("%s%s '%s' (%s)", clave_last_error(), missing++ ? "," : "", info->name,
                         info->declaration);
    }
    return CLAVE_ERROR_ARGUMENT;
}

static clave_status check_arguments(clave_kernel *kernel)
{
    const Device *device = kernel->context->device.executor.device;
    uint64_t local_bytes = kernel->request.limits.local_bytes;
    for (size_t i = 0; i < kernel->signature->parameters.count; i++) {
        const Attachment *attachment = &kernel->attachments[i];
        const Storage *storage = attachment->array.storage;
        if (!attachment->is_set)
            return fail_missing(kernel);
        if (storage && storage->is_blank && attachment->role != ROLE_OUTPUT &&
            array_bytes(&attachment->array))
            return signature_blame(kernel->signature, i,
                                   FAIL(CLAVE_ERROR_ARGUMENT,
                                        "the array was never written; write to it first or, if "
                                        "the kernel fills it, bind it as an output"));
        local_bytes += attachment->local_bytes;
    }
    if (local_bytes > device->info.local_memory_bytes)
        return FAIL(CLAVE_ERROR_ARGUMENT, "the kernel %s needs %s of local memory, and %s has %s",
                    kernel->signature->name, byte_count(local_bytes).text, device->name,
                    byte_count(device->info.local_memory_bytes).text);
    return CLAVE_OK;
}

static clave_status prepare(clave_kernel *kernel)
{
    TRY(fork_check());
    TRY(check_arguments(kernel));
    if (kernel->is_tiled)
        return CLAVE_OK;
    /* A driver would choose the size, and such a kernel's tiles would then not fit. */
    if (kernel->use.indexes_by_local_id && !kernel->use.asks_group_size &&
        !kernel->request.group.dimensions && !kernel->request.limits.required_group[0])
        return FAIL(
            CLAVE_ERROR_ARGUMENT,
            "the kernel %s indexes by get_local_id and never calls get_local_size, so it is "
            "written for one size of work-group; give that with clave_kernel_set_group",
            kernel->signature->name);
    TRY(own_kernel_range(kernel, &kernel->request.range));
    clave_status status =
        tiling_plan(&kernel->context->device.executor, &kernel->request, &kernel->tiling);
    kernel->is_tiled = status == CLAVE_OK;
    return status;
}

/* ---- Queueing -------------------------------------------------------------------------------- */

static clave_status explain_refusal(const clave_kernel *kernel, clave_status status)
{
    const int64_t *group = kernel->tiling.info.group;
    size_t largest = kernel->request.limits.largest_group;
    error_format("%s: %s", kernel->signature->name, clave_last_error());
    if ((size_t)(group[0] * group[1] * group[2]) > largest)
        error_format("%s; this kernel is sure to run only in work-groups of up to %zu",
                     clave_last_error(), largest);
    return status;
}

static clave_status queue_grids(clave_kernel *kernel, Queue *queue, Event **event)
{
    size_t count = kernel->tiling.info.launches;
    for (size_t i = 0; i < count; i++) {
        clave_status status =
            kernel_launch_in(&kernel->context->device.executor, queue, kernel->handle,
                             &kernel->tiling.grids[i], i + 1 == count ? event : NULL);
        if (status != CLAVE_OK)
            return explain_refusal(kernel, status);
    }
    return CLAVE_OK;
}

static clave_status time_grids(clave_kernel *kernel, double *seconds)
{
    clave_status status = kernel_time(&kernel->context->device.executor, kernel->handle,
                                      kernel->tiling.grids, kernel->tiling.info.launches, seconds);
    return status == CLAVE_OK ? status : explain_refusal(kernel, status);
}

/* The usual way, and the quick one: every array is used where it lies. */
static clave_status queue_in_a_queue(clave_kernel *kernel, Event **event)
{
    Executor *executor = &kernel->context->device.executor;
    Needs needs = {0};
    EACH_ARRAY (attachment, kernel)
        needs_add(executor, &needs, attachment->array.storage->buffer, attachment->is_written);
    Queue *queue;
    TRY(queues_choose(executor, &needs, &queue));
    queues_take_ticket(executor, queue);
    EACH_ARRAY (attachment, kernel)
        queues_note_use(executor, queue, attachment->array.storage->buffer, attachment->is_written);
    return queue_grids(kernel, queue, event);
}

static clave_status queue_as_general_work(clave_kernel *kernel, Event **event, double *seconds)
{
    Executor *executor = &kernel->context->device.executor;
    TRY(copies_bring_in(kernel));
    TRY(queues_join(executor));
    TRY(seconds ? time_grids(kernel, seconds) : queue_grids(kernel, queues_main(executor), NULL));
    TRY(copies_check_guard_zones(kernel));
    TRY(copies_take_out(kernel));
    return event ? event_mark(executor, event) : CLAVE_OK;
}

/* An output keeps its own deferred errors too, since the kernel may skip or read some of it. */
static clave_status launch(clave_kernel *kernel, Event **event, double *seconds)
{
    TRY(prepare(kernel));
    TRY(copies_choose(kernel));
    /* With no arrays to order it, a kernel is there for what it prints. */
    bool is_general = seconds || kernel->tiling.info.launches == 0, has_arrays = false;
    DeferredErrors deferred = {0};
    EACH_ARRAY (attachment, kernel) {
        has_arrays = true;
        is_general |=
            attachment->needs_copy || attachment->is_protected || attachment->image.memory;
        deferred_errors_add(&deferred, &attachment->array.storage->deferred);
    }
    clave_status status;
    if (is_general || !has_arrays) {
        status = queue_as_general_work(kernel, event, seconds);
        copies_release(kernel);
    } else {
        status = queue_in_a_queue(kernel, event);
    }
    EACH_ARRAY (attachment, kernel) {
        if (status == CLAVE_OK && attachment->is_written)
            array_note_written(&attachment->array, &deferred);
    }
    deferred_errors_clear(&deferred);
    return status;
}

static clave_status lock_and_launch(clave_kernel *kernel, Event **event, double *seconds)
{
    mutex_lock(&kernel->context->lock);
    clave_status status = launch(kernel, event, seconds);
    mutex_unlock(&kernel->context->lock);
    return status;
}

/* ---- Launching ------------------------------------------------------------------------------- */

clave_status clave_kernel_set_guards(clave_kernel *kernel, int32_t has_guard_zones)
{
    REQUIRE(kernel);
    if (kernel->protection != PROTECTION_EXACT_BUFFERS)
        kernel->protection = has_guard_zones ? PROTECTION_GUARD_ZONES : PROTECTION_NONE;
    return CLAVE_OK;
}

clave_status clave_kernel_launch(clave_kernel *kernel, clave_event **event)
{
    if (event)
        *event = NULL;
    REQUIRE(kernel);
    if (!event)
        return lock_and_launch(kernel, NULL, NULL);
    clave_event *made = calloc(1, sizeof *made);
    if (!made)
        return FAIL_NO_MEMORY();
    made->context = context_retain(kernel->context);
    clave_status status = lock_and_launch(kernel, &made->handle, NULL);
    if (status == CLAVE_OK)
        *event = made;
    else
        clave_event_release(made);
    return status;
}

clave_status clave_kernel_run(clave_kernel *kernel)
{
    REQUIRE(kernel);
    TRY(lock_and_launch(kernel, NULL, NULL));
    return context_wait(kernel->context);
}

clave_status clave_kernel_time(clave_kernel *kernel, double *seconds)
{
    REQUIRE(kernel);
    REQUIRE(seconds);
    TRY(lock_and_launch(kernel, NULL, seconds));
    return context_wait(kernel->context);
}

clave_status clave_kernel_describe_launch(clave_kernel *kernel, clave_launch_info *out)
{
    REQUIRE(kernel);
    REQUIRE(out);
    mutex_lock(&kernel->context->lock);
    clave_status status = prepare(kernel);
    mutex_unlock(&kernel->context->lock);
    *out = kernel->tiling.info;
    return status;
}

/* ---- Events ---------------------------------------------------------------------------------- */

clave_status clave_event_wait(clave_event *event)
{
    REQUIRE(event);
    TRY(fork_check());
    return event_wait(&event->context->device.executor, event->handle);
}

int32_t clave_event_is_done(const clave_event *event)
{
    return !event || fork_check() != CLAVE_OK ||
           event_is_done(&event->context->device.executor, event->handle);
}

void clave_event_release(clave_event *event)
{
    if (!event)
        return;
    event_release(&event->context->device.executor, event->handle);
    context_release(event->context);
    free(event);
}
