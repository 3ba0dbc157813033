/* How the work of a reducing fusion group is shared out. It follows from the sizes and the target
 * alone, never from timing, so a reduction gives the same bits on every run. */
#ifndef CLAVE_COMPILER_CODEGEN_DIVISION_H
#define CLAVE_COMPILER_CODEGEN_DIVISION_H

#include "compiler/ir/target.h"

#include <stdbool.h>

/* A task makes one result, or one vector of them, in so many steps. */
typedef struct Workload {
    int64_t tasks, steps;
    bool steps_are_adjacent; /* in memory; otherwise neighbouring tasks are */
    int64_t run;             /* of adjacent steps, before a jump past other tasks' */
    bool steps_are_long;     /* as they are with a loop inside, so that even one is worth sharing */
    bool steps_are_cached;   /* what they load, so that their order hardly matters */
    int64_t neighbours;      /* how many adjacent steps it takes to make a coalesced access */
    int64_t state_bytes;     /* of all of a task's states */
} Workload;

/* A task's steps are cut into parts, and a team of work-items in one group takes each part. */
typedef struct Division {
    int64_t parts, steps_per_part;
    int64_t team, group_size; /* powers of two */
    /* So many parts in a row go to one of a CPU's work-items, and merge into one State there. */
    int64_t parts_merged;
} Division;

Division divide_work(const Workload *workload, const Target *target, bool may_split);

/* How many States each task leaves to be merged. */
int64_t division_states(const Division *division);

/* With one part, and so that each member has at most so many steps, if a team can be that large. */
Division divide_rows(const Workload *workload, const Target *target, int64_t most_steps);
/* Whether that keeps the device about as busy as parts would. */
bool division_suffices(const Workload *workload, const Target *target, Division division);

#endif
