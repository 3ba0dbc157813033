/* The running totals of a reducing pass. A reducer is a template that defines:
 *
 *   Block, start(State), step(Block, values, which of them count, their positions)
 *       a cheap tally, only ever given a few values, so that its rounding errors stay small
 *   State, empty(), absorb(State, Block), merge(State, State)
 *       a careful tally, of any number of values
 *   finish(State)
 *       the result. A node with the variant N takes finishN instead, from the same tally
 *   must_retry(State), retry(State)
 *       if it `may_retry`: whether a work-item's values were out of the range that it was ready
 *       for, and an empty State that is ready for them. The work-item then takes them once more
 *
 * and ends by including kernels/reducer.cl, which adds the way to merge lanes. */
#ifndef CLAVE_COMPILER_CODEGEN_EMIT_TALLY_H
#define CLAVE_COMPILER_CODEGEN_EMIT_TALLY_H

#include "compiler/codegen/emit.h"

/* One reducer's Block and State, for one copy of the body. */
typedef struct Tally {
    const char *name, *suffix;
    int64_t offset; /* the bytes of the States before it */
    bool may_retry;
} Tally;

typedef struct Tallies {
    Emitter *emitter;
    Tally *items;
    size_t count;
    int64_t total_bytes; /* of their States */
    int64_t steps_per_block;
} Tallies;

Tallies tallies_find(Emitter *emitter);

/* One line for each tally, with its name for @ and its suffix for $. */
void emit_each(const Tallies *tallies, const char *pattern);

/* Round a work-item's steps: a loop that takes them again if a tally asks for that. */
void emit_begin_retries(const Tallies *tallies);
void emit_end_retries(const Tallies *tallies);

bool reduces_lanes(const Emitter *emitter);
bool has_scalar_tallies(const Emitter *emitter);

#endif
