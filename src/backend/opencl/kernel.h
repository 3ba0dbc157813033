/* Kernels: their arguments, which last from one launch to the next, and their launch. */
#ifndef CLAVE_BACKEND_OPENCL_KERNEL_H
#define CLAVE_BACKEND_OPENCL_KERNEL_H

#include "backend/opencl/buffer.h"

clave_status kernel_create(Queue *queue, cl_program program, const char *name, cl_kernel *out);
void kernel_release(Queue *queue, cl_kernel kernel);

/* Can be far below the device's own limit. */
size_t kernel_largest_group(const Queue *queue, cl_kernel kernel);

typedef struct KernelLimits {
    size_t largest_group;     /* that it is sure to run in */
    size_t longest_group[3];  /* in each dimension */
    size_t required_group[3]; /* zeros if it requires none */
    uint64_t local_bytes;     /* that it declares, and that its arguments so far ask for */
    uint64_t constant_bytes;  /* the most behind a `constant` pointer */
} KernelLimits;

KernelLimits kernel_limits(const Queue *queue, cl_kernel kernel);

/* A NULL value asks for local memory. */
clave_status kernel_set_value(Queue *queue, cl_kernel kernel, size_t index, const void *value,
                              size_t bytes);
clave_status kernel_set_buffer(Queue *queue, cl_kernel kernel, size_t index, const Buffer *buffer);

/* General work, in the terms of lanes.h. Blocks only when the device has fallen far behind. */
clave_status kernel_launch(Queue *queue, cl_kernel kernel, size_t groups, size_t group_size);

/* The work-items of one launch. A group of zeros leaves its size to the driver. */
typedef struct Grid {
    size_t dimensions;
    size_t offset[3], size[3], group[3];
} Grid;

/* `event`, unless NULL, gets a reference to the launch's event. */
clave_status kernel_launch_in(Queue *queue, Lane *lane, cl_kernel kernel, const Grid *grid,
                              cl_event *event);

/* Runs the grids in turn with the device to themselves, and gives the time that they took there. */
clave_status kernel_time(Queue *queue, cl_kernel kernel, const Grid *grids, size_t count,
                         double *seconds);

#endif
