/* Machine code for x86-64, with AVX2 or AVX-512. */
#ifndef CLAVE_JIT_X86_X86_H
#define CLAVE_JIT_X86_X86_H

#include "jit/ssa/translator.h"

/* The widest vectors that this processor has code for, in bytes: 32, 64, or 0 for none. */
size_t x86_vector_bytes(void);

Translator x86_translator(Arena *scratch, Arena *lasting, size_t vector_bytes);

/* Puts all that was translated where it can run, and sets each routine's `run`. Returns memory for
 * system_free_code, or NULL if the system allows none. */
void *x86_install(const Translator *translator, size_t *bytes);

#endif
