/* The phases of a reducing nest. Where its body uses its own reductions, it goes over each row once
 * for each of them, and once more for what it stores. A value that a later phase needs again is
 * computed again, or else *held*: in an array with a place for each step along the row. */
#ifndef CLAVE_COMPILER_CODEGEN_PHASES_H
#define CLAVE_COMPILER_CODEGEN_PHASES_H

#include "compiler/codegen/schedule.h"

typedef LIST(const Instruction *) Instructions;

typedef struct Phases {
    const Nest *whole;
    int count;
    int *numbers; /* by id, the first phase that can compute it */
    bool *is_held;
    Instructions held; /* among them the staged accesses */
    /* Loads that are all made before the first phase, and stores that wait until after the last. */
    Instructions staged;
} Phases;

/* Of a scheduled nest. Nothing is held yet. */
Phases phases_find(const Nest *nest);

/* Besides what a transposed schedule must hold, as a bit for each: values that are costly to make
 * again, and the loads of the rows themselves. */
enum { HOLD_COSTLY = 1, HOLD_ROWS = 2 };
void phases_hold(Phases *phases, const Schedule *schedule, unsigned what);

/* Stands for the phase that stages the loads. */
enum { STAGING = -1 };

/* The instructions of one phase, with their ids as they were. */
Nest *phase_nest(const Phases *phases, int phase);

#endif
