#include "runtime/context.h"

#include <stdlib.h>

clave_status context_begin_opening(const clave_options *options, Catalogue catalogue,
                                   clave_context **out)
{
    *out = calloc(1, sizeof **out);
    if (!*out)
        return FAIL_NO_MEMORY();
    (*out)->options = options_over(options, (*out)->options);
    (*out)->plans.catalogue = catalogue;
    return CLAVE_OK;
}

clave_status context_end_opening(clave_status status, clave_context **out)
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

clave_context *context_retain(clave_context *context)
{
    context->references++;
    return context;
}

void context_release(clave_context *context)
{
    if (!context || --context->references)
        return;
    if (context->distributor)
        context->distributor->close(context);
    plan_cache_close(&context->plans, &context->queue);
    faults_close(&context->faults, &context->queue);
    queue_close(&context->queue);
    mutex_destroy(&context->lock);
    free(context);
}

clave_status context_wait(clave_context *context)
{
    mutex_lock(&context->lock);
    clave_status status = queue_finish(&context->queue);
    if (status == CLAVE_OK)
        status = faults_check_all(&context->faults, &context->queue);
    mutex_unlock(&context->lock);
    return status;
}
