/* The processors that the program itself runs on, as a device that needs no driver. */
#ifndef CLAVE_BACKEND_HOST_DEVICE_H
#define CLAVE_BACKEND_HOST_DEVICE_H

#include "backend/executor.h"

const Device *host_device(void);

/* The user's settings describe a device that is named, so they do not hold for this one. */
clave_status executor_open_host(Executor *executor, uint64_t memory_limit);

#endif
