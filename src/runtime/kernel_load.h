/* Guessing how long a device takes over the kernels of a plan. */
#ifndef CLAVE_RUNTIME_KERNEL_LOAD_H
#define CLAVE_RUNTIME_KERNEL_LOAD_H

#include "backend/opencl/devices/device.h"
#include "compiler/ir/plan.h"

/* Of the host's memory, in bytes a second. */
#define HOST_RATE 8e10

typedef struct KernelLoad {
    double operations, bytes;
} KernelLoad;

KernelLoad kernel_load_of(const Plan *plan);
double kernel_load_seconds(const KernelLoad *load, const Device *device);

#endif
