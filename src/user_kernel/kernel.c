/* The public calls that make a user's kernel and describe it. */
#include "user_kernel/kernel.h"

#include <stdlib.h>

clave_status own_kernel_create(clave_context *context, Module *module, const Signature *signature,
                               clave_kernel **out)
{
    size_t count = signature->parameters.count;
    clave_kernel *kernel = calloc(1, sizeof *kernel + count * sizeof(Attachment));
    if (!kernel)
        return FAIL_NO_MEMORY();
    kernel->context = context_retain(context);
    kernel->module = module;
    kernel->signature = signature;
    kernel->request.group = (NdRange){0, {1, 1, 1}};
    kernel->uses = calloc(count + 1, sizeof *kernel->uses);
    clave_status status = kernel->uses
                              ? module_study(module, signature, &kernel->request.is_independent,
                                             &kernel->use, kernel->uses)
                              : FAIL_NO_MEMORY();

    mutex_lock(&context->lock);
    module->references++;
    if (status == CLAVE_OK)
        status = kernel_create(&context->device.executor, module->program, signature->driver_name,
                               &kernel->handle);
    if (status == CLAVE_OK)
        kernel->request.limits = kernel_limits(&context->device.executor, kernel->handle);
    mutex_unlock(&context->lock);
    if (status == CLAVE_OK)
        *out = kernel;
    else
        clave_kernel_release(kernel);
    return status;
}

void clave_kernel_release(clave_kernel *kernel)
{
    if (!kernel)
        return;
    clave_context *context = kernel->context;
    mutex_lock(&context->lock);
    kernel_release(&context->device.executor, kernel->handle);
    for (size_t i = 0; i < kernel->signature->parameters.count; i++) {
        attachment_clear(&context->device.executor, &kernel->attachments[i]);
        guard_zones_release(&kernel->attachments[i].zones);
    }
    module_release(&context->device.executor, kernel->module);
    mutex_unlock(&context->lock);
    free(kernel->uses);
    free(kernel);
    context_release(context);
}

/* ---- Asking ---------------------------------------------------------------------------------- */

const char *clave_kernel_name(const clave_kernel *kernel)
{
    return kernel ? kernel->signature->name : NULL;
}

size_t clave_kernel_parameter_count(const clave_kernel *kernel)
{
    return kernel ? kernel->signature->parameters.count : 0;
}

const clave_parameter_info *clave_kernel_parameter_at(const clave_kernel *kernel, size_t position)
{
    return position < clave_kernel_parameter_count(kernel)
               ? &kernel->signature->parameters.items[position].info
               : NULL;
}

const char *clave_kernel_parameter_name(const clave_kernel *kernel, size_t position)
{
    const clave_parameter_info *info = clave_kernel_parameter_at(kernel, position);
    return info ? info->name : NULL;
}

clave_status clave_kernel_find_parameter(const clave_kernel *kernel, const char *parameter,
                                         size_t *position)
{
    if (!kernel || !parameter || !position)
        return FAIL(CLAVE_ERROR_ARGUMENT, "the kernel, or the name of its parameter, is NULL");
    return signature_find(kernel->signature, parameter, position);
}

clave_type clave_kernel_pixel_type(const clave_kernel *kernel, size_t position)
{
    return pixels_call_type(&kernel->uses[position]);
}
