/* What the files that write a reducing kernel share. */
#ifndef CLAVE_COMPILER_CODEGEN_REDUCTION_H
#define CLAVE_COMPILER_CODEGEN_REDUCTION_H

#include "compiler/codegen/emit_team.h"
#include "compiler/codegen/phases.h"

typedef struct Reduction {
    Emitter *emitter;
    Accumulators accumulators;
    Digits tasks, steps;
    Workload workload;
    Teams teams;
    PlanBuffer *partials;
    Phases phases;
    /* A member holds so many of its steps at a time. On a GPU they are in registers, and a row that
     * is too long for those has several batches. */
    int64_t turns, batches;
} Reduction;

/* rows.c */

/* Gives each row to one team, and holds what there is room for. Returns false, having marked some
 * reductions in `ends_group`, if the phases would be faster as kernels of their own. */
bool reduction_plan_rows(Reduction *reduction, bool *ends_group);

/* emit_steps.c */

/* Before the first phase: declares the held arrays, and stages the loads. */
void emit_held_arrays(const Reduction *reduction);
/* A member's steps in the phase that is the emitter's nest, from its States to its States. */
void emit_steps(const Reduction *reduction);
/* After the last phase. */
void emit_staged_stores(const Reduction *reduction);

#endif
