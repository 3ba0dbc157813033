/* OpenCL cannot end a running kernel. So a loop inside one now and then compares a word of memory
 * with its run's token, and gives up if the host has put that there. */
#ifndef CLAVE_BACKEND_OPENCL_HALT_H
#define CLAVE_BACKEND_OPENCL_HALT_H

#include "backend/opencl/buffer.h"

/* Gives a run a token that no other has had. The queue's `halt` is the word from then on. */
clave_status halt_take_token(Queue *queue, uint64_t *token);

/* Ends the loops of that run, and waits for all queued work. A driver that holds the word back
 * until its kernel has finished only makes this slow. */
clave_status halt_run(Queue *queue, uint64_t token);

#endif
