/* Copies between host memory and buffers. Each takes its turn in the queue and, unless it says
 * otherwise, returns when the host memory is the caller's again. */
#ifndef CLAVE_BACKEND_OPENCL_TRANSFER_H
#define CLAVE_BACKEND_OPENCL_TRANSFER_H

#include "backend/opencl/buffer.h"

clave_status transfer_upload(Queue *queue, Buffer *buffer, size_t offset, const void *source,
                             size_t bytes);
clave_status transfer_download(Queue *queue, Buffer *buffer, size_t offset, void *destination,
                               size_t bytes);

/* These two only queue their copy, as general work. */
clave_status transfer_start_download(Queue *queue, Buffer *buffer, void *destination, size_t bytes);
clave_status transfer_between(Queue *queue, Buffer *source, Buffer *destination, size_t bytes);

void transfer_close(Queue *queue);

#endif
