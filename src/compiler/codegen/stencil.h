/* A per-element fusion group as a stencil: every array of about its own shape is read at fixed
 * distances from the point at hand.
 *
 * Slices give such distances directly. pad, roll and assignment compute coordinates, but along an
 * axis those keep one distance for long stretches. A roll's distance is short once the axis is
 * taken to wrap round, and the few others at an edge become a choice between neighbours. */
#ifndef CLAVE_COMPILER_CODEGEN_STENCIL_H
#define CLAVE_COMPILER_CODEGEN_STENCIL_H

#include "compiler/lower/nest.h"

enum { MAX_STENCIL_RANK = MAX_OPERANDS, MAX_STENCIL_REACH = 8 };

/* How far round a box something reaches. */
typedef struct Halo {
    int64_t before[MAX_STENCIL_RANK], after[MAX_STENCIL_RANK];
} Halo;

typedef struct StencilRead {
    PlanBuffer *buffer;
    Halo halo;
    int64_t exchange; /* how many before it have its type and a halo */
} StencilRead;

typedef struct Stencil {
    Nest nest; /* its neighbours have no operands, and its stores are PUTs */
    LIST(StencilRead) reads;
    LIST(const Instruction *) stores; /* as they were */
    unsigned wraps;                   /* a bit for each axis */
    int64_t operations, accesses;     /* for each point */
} Stencil;

/* NULL if the group is none. All groups have been lowered. */
Stencil *stencil_find(FusionGroups *groups, size_t index);

/* Steps that copy an array into a tile, and what a store would have written out of one. */
Nest *stencil_copy_in(const Nest *like, PlanBuffer *buffer);
Nest *stencil_copy_out(const Nest *like, const Instruction *store);

bool halo_reaches(const Halo *halo);
/* Widens `halo` to hold `inner` and, round that, `reach`. */
void halo_include(Halo *halo, const Halo *inner, const Halo *reach);

#endif
