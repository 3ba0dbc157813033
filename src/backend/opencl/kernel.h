/* What users' kernels and LZ4 need beyond backend/kernel.h: limits, grids, queues and times. */
#ifndef CLAVE_BACKEND_OPENCL_KERNEL_H
#define CLAVE_BACKEND_OPENCL_KERNEL_H

#include "backend/kernel.h"
#include "backend/opencl/queues.h"

typedef struct KernelLimits {
    size_t largest_group;     /* that it is sure to run in */
    size_t longest_group[3];  /* in each dimension */
    size_t required_group[3]; /* zeros if it requires none */
    uint64_t local_bytes;     /* that it declares, and that its arguments so far ask for */
    uint64_t constant_bytes;  /* the most behind a `constant` pointer */
} KernelLimits;

KernelLimits kernel_limits(const Executor *executor, Kernel *kernel);

/* The work-items of one launch. A group of zeros leaves its size to the driver. */
typedef struct Grid {
    size_t dimensions;
    size_t offset[3], size[3], group[3];
} Grid;

/* `event`, unless NULL, gets a reference to the launch's event. */
clave_status kernel_launch_in(Executor *executor, Queue *queue, Kernel *kernel, const Grid *grid,
                              Event **event);

/* Runs the grids in turn with the device to themselves, and gives the time that they took there. */
clave_status kernel_time(Executor *executor, Kernel *kernel, const Grid *grids, size_t count,
                         double *seconds);

#endif
