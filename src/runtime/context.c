#include "runtime/context.h"

#include "backend/host/device.h"

#include <stdlib.h>

static void close_engine(const clave_context *context, Engine *engine)
{
    if (engine->device_set)
        context->distributor->close(engine);
    plan_cache_close(&engine->plans, &engine->executor);
    executor_close(&engine->executor);
}

static void destroy(clave_context *context)
{
    faults_close(&context->faults);
    close_engine(context, &context->device);
    close_engine(context, &context->host);
    mutex_destroy(&context->lock);
    free(context);
}

clave_status context_begin_opening(const clave_options *options, Catalogue catalogue,
                                   clave_context **out)
{
    clave_context *context = *out = calloc(1, sizeof **out);
    if (!context)
        return FAIL_NO_MEMORY();
    mutex_create(&context->lock);
    context->options = options_over(options, context->options);
    context->host.plans.catalogue = context->device.plans.catalogue = catalogue;
    clave_status status =
        executor_open_host(&context->host.executor, context->options.memory_limit);
    return status == CLAVE_OK ? status : context_end_opening(status, out);
}

clave_status context_end_opening(clave_status status, clave_context **out)
{
    if (status == CLAVE_OK) {
        (*out)->is_named = executor_is_open(&(*out)->device.executor);
        context_retain(*out);
    } else {
        destroy(*out);
        *out = NULL;
    }
    return status;
}

clave_context *context_retain(clave_context *context)
{
    context->references++;
    return context;
}

void context_release(clave_context *context)
{
    if (context && !--context->references)
        destroy(context);
}

clave_status context_finish(clave_context *context)
{
    Executor *device = &context->device.executor;
    return executor_is_open(device) ? executor_finish(device) : CLAVE_OK;
}

clave_status context_wait(clave_context *context)
{
    mutex_lock(&context->lock);
    clave_status status = context_finish(context);
    if (status == CLAVE_OK)
        status = faults_check_all(&context->faults);
    mutex_unlock(&context->lock);
    return status;
}
