/* Host memory that a device reaches at the speed of its bus. */
#ifndef CLAVE_BACKEND_OPENCL_PINNED_H
#define CLAVE_BACKEND_OPENCL_PINNED_H

#include "backend/executor.h"

/* All zeros while there is none. */
typedef struct Pinned {
    void *memory;
    char *host;
} Pinned;

/* False if the driver has none to give. */
bool pinned_open(const Executor *executor, size_t bytes, Pinned *out);
void pinned_close(const Executor *executor, Pinned *pinned);

/* On several threads, since one cannot keep up with the bus. It needs no lock. */
void pinned_copy_out(const Executor *executor, const Pinned *pinned, void *destination,
                     size_t bytes);

#endif
