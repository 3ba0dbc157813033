/* Memory that OpenGL sees too: through cl_khr_gl_sharing, or as external memory. Some drivers end
 * the process at a call that they do not list, so ask before using either. */
#ifndef CLAVE_BACKEND_OPENCL_SHARING_H
#define CLAVE_BACKEND_OPENCL_SHARING_H

#include "backend/opencl/buffer.h"

#include <clave/unstable/surface.h>

/* NULL if the device does not list sharing, or cannot share with this OpenGL context. */
cl_context sharing_create_context(const Device *device, const clave_gl_handles *gl);
void sharing_drop_context(const Device *device, cl_context context);

bool sharing_reaches(const Queue *queue, const clave_gl_handles *gl);
bool sharing_can_import(const Queue *queue);

/* For a shared or an imported surface. */
clave_status sharing_open(Queue *queue, const clave_surface_memory *memory, Buffer **out);

/* Work on such a buffer is queued between these two. */
clave_status sharing_acquire(Queue *queue, clave_surface_kind kind, Buffer *buffer);
clave_status sharing_release(Queue *queue, clave_surface_kind kind, Buffer *buffer);

#endif
