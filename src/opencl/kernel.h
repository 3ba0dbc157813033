/* Kernels: their arguments, which last from one launch to the next, and their launch. */
#ifndef CLAVE_OPENCL_KERNEL_H
#define CLAVE_OPENCL_KERNEL_H

#include "opencl/buffer.h"

clave_status kernel_create(Queue *queue, cl_program program, const char *name, cl_kernel *out);
void kernel_release(Queue *queue, cl_kernel kernel);

/* Can be far below the device's own limit. */
size_t kernel_largest_group(const Queue *queue, cl_kernel kernel);

clave_status kernel_set_value(Queue *queue, cl_kernel kernel, size_t index, const void *value,
                              size_t bytes);
clave_status kernel_set_buffer(Queue *queue, cl_kernel kernel, size_t index, const Buffer *buffer);

/* Blocks only when the device has fallen far behind. */
clave_status kernel_launch(Queue *queue, cl_kernel kernel, size_t groups, size_t group_size);

#endif
