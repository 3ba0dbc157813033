/* The part of a Job that algorithms do not see. */
#ifndef CLAVE_COMPILER_CODEGEN_HOOKS_H
#define CLAVE_COMPILER_CODEGEN_HOOKS_H

#include "compiler/codegen/emit.h"
#include "compiler/codegen/job.h"

struct Hooks {
    const FusionGroup *group;
    Nest *store, *loads; /* one of those for each operand */
    /* Its launch gathers the arguments that HOOKS stands for, and its body the hooks. */
    Emitter emitter;
    int width;
    bool are_declared; /* HOOKS and HOOKED, in this program */
    int64_t bytes_lent;
};

#endif
