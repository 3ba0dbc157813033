/* Guessing how long a device takes over the kernels of a plan. */
#ifndef CLAVE_RUNTIME_KERNEL_LOAD_H
#define CLAVE_RUNTIME_KERNEL_LOAD_H

#include "backend/device.h"
#include "compiler/ir/plan.h"

/* Of the host's memory and of the way to a card, in bytes a second. */
#define HOST_RATE 8e10
#define BUS_RATE 2e10
/* Of a driver's launch. */
#define LAUNCH_SECONDS 6e-6

typedef struct KernelLoad {
    double operations, bytes;
} KernelLoad;

KernelLoad kernel_load_of(const Plan *plan);
double kernel_load_seconds(const KernelLoad *load, const Device *device);

#endif
