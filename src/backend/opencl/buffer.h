/* What only OpenCL's buffers can do. */
#ifndef CLAVE_BACKEND_OPENCL_BUFFER_H
#define CLAVE_BACKEND_OPENCL_BUFFER_H

#include "backend/buffer.h"

/* Part of a buffer, for a kernel's argument. `*out` is NULL, and that is no failure, if the device
 * cannot start a buffer there. Work on the part counts as use of the whole. */
void buffer_take_part(Executor *executor, const Buffer *whole, size_t offset, size_t bytes,
                      Buffer **out);

#endif
