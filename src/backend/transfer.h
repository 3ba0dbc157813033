/* Copies between host memory and buffers. Each takes its turn among the queued work, and returns
 * when the host memory is the caller's again. */
#ifndef CLAVE_BACKEND_TRANSFER_H
#define CLAVE_BACKEND_TRANSFER_H

#include "backend/buffer.h"

static inline clave_status transfer_upload(Buffer *buffer, size_t offset, const void *source,
                                           size_t bytes)
{
    return buffer->executor->backend->transfer(buffer->executor, buffer, offset, (void *)source,
                                               bytes, true);
}

static inline clave_status transfer_download(Buffer *buffer, size_t offset, void *destination,
                                             size_t bytes)
{
    return buffer->executor->backend->transfer(buffer->executor, buffer, offset, destination, bytes,
                                               false);
}

#endif
