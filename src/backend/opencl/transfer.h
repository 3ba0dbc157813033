/* Copies that are only queued, as general work in the terms of queues.h. */
#ifndef CLAVE_BACKEND_OPENCL_TRANSFER_H
#define CLAVE_BACKEND_OPENCL_TRANSFER_H

#include "backend/transfer.h"

clave_status transfer_start_download(Executor *executor, Buffer *buffer, void *destination,
                                     size_t bytes);
clave_status transfer_between(Executor *executor, Buffer *source, Buffer *destination,
                              size_t bytes);

#endif
