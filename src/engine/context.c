#include "engine/context.h"

#include <stdlib.h>

const char *clave_version(void)
{
    return CLAVE_VERSION;
}

clave_status clave_context_create(const char *device, clave_context **out)
{
    return clave_context_create_with_options(device, NULL, out);
}

clave_status clave_context_create_with_options(const char *device, const clave_options *options,
                                               clave_context **out)
{
    REQUIRE(out);
    *out = NULL;
    clave_context *context = calloc(1, sizeof *context);
    if (!context)
        return FAIL_NO_MEMORY();
    context->options = options_over(options, context->options);
    clave_status status = queue_open(&context->queue, device, context->options.memory_limit);
    if (status != CLAVE_OK) {
        free(context);
        return status;
    }
    mutex_create(&context->lock);
    *out = context_retain(context);
    return CLAVE_OK;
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

void clave_context_statistics(clave_context *context, clave_statistics *out)
{
    mutex_lock(&context->lock);
    *out = context->queue.statistics;
    mutex_unlock(&context->lock);
}
