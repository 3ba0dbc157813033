/* What makes routines from SSA form, for one kind of processor. */
#ifndef CLAVE_JIT_SSA_TRANSLATOR_H
#define CLAVE_JIT_SSA_TRANSLATOR_H

#include "jit/ssa/routine.h"
#include "jit/ssa/ssa.h"

/* Without the second, only loads can be masked, and only in lanes of 4 bytes or more. */
#define HOST_MACROS "#define __CLAVE_HOST 1\n"
#define MASKS_MACRO "#define __MASKS_ALL 1\n"

typedef struct Translator {
    Machine machine;
    Arena *lasting; /* for routines and their tables */
    void *state;
    /* Sets the routine's `run`, `code` and `frame_bytes`, from a function that is scheduled. */
    void (*translate)(const struct Translator *self, Ssa *ssa, Routine *routine);
} Translator;

/* The most memory that a call from this function needs. */
static inline size_t callees_frame_bytes(const Ssa *ssa)
{
    size_t most = 0;
    for (size_t i = 0; i < ssa->values.count; i++) {
        const Routine *callee = ssa->values.items[i]->data;
        if (ssa->values.items[i]->opcode == OP_CALL && callee->frame_bytes > most)
            most = callee->frame_bytes;
    }
    return most;
}

#endif
