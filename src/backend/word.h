/* A word of memory that an executor keeps for its kernels. */
#ifndef CLAVE_BACKEND_WORD_H
#define CLAVE_BACKEND_WORD_H

#include "backend/buffer.h"

/* Unless `*word` is there already, makes it: 64 bits of 0. On a CPU it has a `host`. */
clave_status word_ensure(Executor *executor, Buffer **word);

#endif
