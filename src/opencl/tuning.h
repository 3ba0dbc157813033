/* What suits each device. */
#ifndef CLAVE_OPENCL_TUNING_H
#define CLAVE_OPENCL_TUNING_H

#include "formula/target.h"
#include "opencl/device.h"

enum { MOST_STAGING_THREADS = 16, MOST_LANES = 4 };

typedef struct Tuning {
    Target target;
    int64_t share_memory;    /* try to let kernels work on host memory where it lies */
    int64_t staging_threads; /* threads that feed the pinned ring; 0 for no ring */
    int64_t staging_bytes;   /* one slot of the ring; each thread has two */
    int64_t queues;          /* the lanes on which independent launches overlap */
} Tuning;

/* The table's rows that match the device, then $CLAVE_TUNING, held to the device's limits. */
clave_status tuning_find(const Device *device, Tuning *tuning);

#endif
