/* Host memory that a device reaches at the speed of its bus. */
#ifndef CLAVE_BACKEND_OPENCL_PINNED_H
#define CLAVE_BACKEND_OPENCL_PINNED_H

#include "backend/opencl/lanes.h"

/* All zeros while there is none. */
typedef struct Pinned {
    cl_mem memory;
    char *host;
} Pinned;

/* False if the driver has none to give. */
bool pinned_open(const Queue *queue, size_t bytes, Pinned *out);
void pinned_close(const Queue *queue, Pinned *pinned);

/* On several threads, since one cannot keep up with the bus. It needs no lock. */
void pinned_copy_out(const Queue *queue, const Pinned *pinned, void *destination, size_t bytes);

#endif
