/* A device's buffers in host memory, for the steps of a plan that the host does: LAPACK's, and
 * those in f64 if the device has none. A copy lasts until the device next works. */
#ifndef CLAVE_RUNTIME_HOST_COPIES_H
#define CLAVE_RUNTIME_HOST_COPIES_H

#include "backend/buffer.h"
#include "compiler/ir/plan.h"

/* Starts as NULL. */
typedef struct HostCopy *HostCopies;

/* Gives the buffer itself if the host can address it. `access` has the bits of Access, and `bytes`
 * says how far the step may reach. */
clave_status host_copies_find(HostCopies *copies, Buffer *buffer, size_t bytes, int64_t access,
                              char **memory);
/* Forgets what has been written to a buffer that nothing will read. */
void host_copies_discard(HostCopies *copies, const Buffer *buffer);
/* Frees them all. While `status` is CLAVE_OK, those that were written go to the device first. */
clave_status host_copies_return(HostCopies *copies, clave_status status);

#endif
