/* Memory that OpenGL sees too: through cl_khr_gl_sharing, or as external memory. Some drivers end
 * the process at a call that they do not list, so ask before using either. */
#ifndef CLAVE_BACKEND_OPENCL_SHARING_H
#define CLAVE_BACKEND_OPENCL_SHARING_H

#include "backend/buffer.h"

#include <clave/unstable/surface.h>

bool sharing_reaches(const Executor *executor, const clave_gl_handles *gl);
bool sharing_can_import(const Executor *executor);

/* For a shared or an imported surface. */
clave_status sharing_open(Executor *executor, const clave_surface_memory *memory, Buffer **out);

/* Work on such a buffer is queued between these two. */
clave_status sharing_acquire(Executor *executor, clave_surface_kind kind, Buffer *buffer);
clave_status sharing_release(Executor *executor, clave_surface_kind kind, Buffer *buffer);

#endif
