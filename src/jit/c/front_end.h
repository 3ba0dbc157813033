/* OpenCL C in, routines out. */
#ifndef CLAVE_JIT_C_FRONT_END_H
#define CLAVE_JIT_C_FRONT_END_H

#include "jit/ssa/translator.h"

typedef LIST(const Routine *) Routines;

/* The kernels of the texts, which are read as one and end with NULL. A failure in either arena must
 * abandon the work. */
Routines front_end_compile(Arena *scratch, const Translator *translator, const char *const *texts);

#endif
