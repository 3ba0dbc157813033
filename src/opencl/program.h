/* From source to a built program, by way of the caches in memory and on disk. */
#ifndef CLAVE_OPENCL_PROGRAM_H
#define CLAVE_OPENCL_PROGRAM_H

#include "opencl/queue.h"

/* The program stays the queue's, and is valid until the next call. Kernels made from it keep it
 * alive. `is_exact` asks for correctly rounded division and square root, where the device can. */
clave_status program_find(Queue *queue, const char *source, bool is_exact, cl_program *out);

void program_forget_all(Queue *queue);

#endif
