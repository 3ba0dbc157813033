/* No device can end a running kernel. So a loop inside one now and then compares a word of memory
 * with its run's token, and gives up if the host has put that there. */
#ifndef CLAVE_BACKEND_HALT_H
#define CLAVE_BACKEND_HALT_H

#include "backend/buffer.h"

/* Gives a run a token that no other has had. The executor's `halt` is the word from then on. */
clave_status halt_take_token(Executor *executor, uint64_t *token);

/* Ends the loops of that run, and waits for all queued work. A driver that holds the word back
 * until its kernel has finished only makes this slow. */
clave_status halt_run(Executor *executor, uint64_t token);

#endif
