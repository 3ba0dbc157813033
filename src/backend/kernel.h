/* Programs and their kernels. Arguments last from one launch to the next. */
#ifndef CLAVE_BACKEND_KERNEL_H
#define CLAVE_BACKEND_KERNEL_H

#include "backend/buffer.h"

/* The program stays the executor's, and is valid until the next call. Kernels made from it keep it
 * alive. */
static inline clave_status program_find(Executor *executor, const char *source,
                                        ProgramTraits traits, Program **out)
{
    return executor->backend->find_program(executor, source, traits, out);
}

static inline clave_status kernel_create(Executor *executor, Program *program, const char *name,
                                         Kernel **out)
{
    return executor->backend->create_kernel(executor, program, name, out);
}

static inline void kernel_release(Executor *executor, Kernel *kernel)
{
    if (kernel)
        executor->backend->release_kernel(executor, kernel);
}

/* Can be far below the device's own limit. */
static inline size_t kernel_largest_group(const Executor *executor, Kernel *kernel)
{
    return executor->backend->largest_group(executor, kernel);
}

/* A NULL value asks for local memory. */
static inline clave_status kernel_set_value(Executor *executor, Kernel *kernel, size_t index,
                                            const void *value, size_t bytes)
{
    return executor->backend->set_argument(executor, kernel, index, value, bytes);
}

/* The buffer is the executor's own, or for the host any that lies in host memory. */
static inline clave_status kernel_set_buffer(Executor *executor, Kernel *kernel, size_t index,
                                             const Buffer *buffer)
{
    void *memory = executor->device->is_host ? buffer->host : buffer->memory;
    return kernel_set_value(executor, kernel, index, &memory, sizeof memory);
}

/* Follows all work so far. Blocks only when the device has fallen far behind. */
static inline clave_status kernel_launch(Executor *executor, Kernel *kernel, size_t groups,
                                         size_t group_size)
{
    return executor->backend->launch(executor, kernel, groups, group_size);
}

#endif
