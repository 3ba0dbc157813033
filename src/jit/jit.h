/* Compiles Clave's own OpenCL C for the host or to PTX, in milliseconds. See
 * docs/internals/host.md. */
#ifndef CLAVE_JIT_JIT_H
#define CLAVE_JIT_JIT_H

#include "jit/ssa/routine.h"

#include <clave/clave.h>

typedef struct JitModule JitModule;

/* The widest vectors that machine code can use here, in bytes, up to $CLAVE_VECTOR_BYTES; or 0, if
 * all must be interpreted. */
size_t jit_vector_bytes(void);

clave_status jit_compile(const char *source, JitModule **out);
/* NULL if there is none. */
const Routine *jit_kernel(const JitModule *module, const char *name);
void jit_free(JitModule *module);

/* The same source for NVIDIA's driver, to free. NULL if it needs what only the driver's compiler
 * has, such as its maths. */
char *jit_write_ptx(const char *source);

#endif
