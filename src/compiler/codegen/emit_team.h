/* Who does what in a reducing kernel. A *slot* is one part of one task. On a GPU a team of
 * work-items takes each, and on a CPU each work-item takes a share of them, as a team of one. */
#ifndef CLAVE_COMPILER_CODEGEN_EMIT_TEAM_H
#define CLAVE_COMPILER_CODEGEN_EMIT_TEAM_H

#include "compiler/codegen/division.h"
#include "compiler/codegen/emit_accumulator.h"

/* How a team's members reach each other's States, as a bit for each way. */
enum { BY_LOCAL_MEMORY = 1, BY_SHUFFLES = 2 };

typedef struct Teams {
    Emitter *emitter;
    Division division;
    unsigned ways;
    bool is_fitted;
} Teams;

/* Unless `is_fitted`, the source serves teams of any size. */
Teams teams_for(Emitter *emitter, Division division, bool is_fitted);

/* Begins a kernel, and declares `slot`, `is_active`, `member` and `team_bits`. */
void emit_begin_slots(const Teams *teams, const Accumulators *accumulators, const char *kind,
                      int64_t tasks);
void emit_end_slots(const Teams *teams);

/* After the slots, for a target that has fences: opens a block that only the last work-group to
 * arrive runs, as one team. It sees all that the others have written. */
void emit_begin_last_group(const Teams *teams);

/* Into the first member's States. */
void emit_team_merge(const Teams *teams, const Accumulators *accumulators);
/* From there to all the others'. */
void emit_team_broadcast(const Teams *teams, const Accumulators *accumulators);

#endif
