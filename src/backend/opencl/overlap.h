/* Keeps a kernel from running over two different grids at once, anywhere in the process.
 *
 * PoCL 3.1 and 5.0 load a kernel's code anew for a wider grid, and count the users of each copy. A
 * launch that ends is taken off the count of the newest copy, whichever it used, so the next to end
 * finds a count of zero and aborts the process. Copies are shared by all contexts, which is why
 * this has a lock of its own. It does nothing unless the tuning has `separate_grids`. */
#ifndef CLAVE_BACKEND_OPENCL_OVERLAP_H
#define CLAVE_BACKEND_OPENCL_OVERLAP_H

#include "backend/opencl/kernel.h"

/* These go round a launch. The first waits for any that it must not overlap, and takes the lock. */
void overlap_begin_launch(const Queue *queue, cl_command_queue commands, cl_kernel kernel,
                          const Grid *grid);
void overlap_end_launch(const Queue *queue);

/* For commands that have all finished. It must be called before they are released. */
void overlap_forget(const Queue *queue, cl_command_queue commands);

#endif
