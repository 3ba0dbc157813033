/* Chained stencils in one kernel, by overlapped tiling. Each work-group copies in a tile with a
 * halo, takes it through all the steps while the halo shrinks, and copies out what is
 * left. An element has the same place in the tile of every array, whatever that array's shape. */
#ifndef CLAVE_COMPILER_CODEGEN_TILES_H
#define CLAVE_COMPILER_CODEGEN_TILES_H

#include "compiler/codegen/stencil.h"

/* On a CPU, the cells before and after the slots, which the ends of vectors may read. */
enum { TILE_GUARD = 2 * MAX_STENCIL_REACH, BOTH_TILE_GUARDS = 2 * TILE_GUARD };

/* The life of one array's tile. */
typedef struct TileArray {
    PlanBuffer *buffer;
    Halo halo;
    const Instruction *store; /* NULL if it is copied in */
    size_t first_step, last_step;
    bool is_copied_out;
    int64_t slot; /* among those of its type */
} TileArray;

/* Fusion groups that follow each other, one for each step. */
typedef struct Chain {
    size_t first_group, count;
    Stencil *const *steps;
    Halo *halos; /* that each step computes */
    LIST(TileArray) arrays;
    int64_t slots[TYPE_COUNT];
    int64_t exchanges[TYPE_COUNT]; /* the most slots that a step reads with a halo, or 1 */
    int rank;
    unsigned wraps;
    int64_t lengths[MAX_STENCIL_RANK]; /* of all that it copies out */
    Halo halo;
} Chain;

typedef struct TileShape {
    int width, lane_axis;
    int64_t group_size, slot_cells; /* in local memory */
    /* On a GPU: each work-item's part, and the local memory that one cell of all those takes. */
    int64_t block[MAX_STENCIL_RANK], block_cells;
    int plane_cells;
    /* Of a tile: what it copies out, where that starts, and all of it. */
    int64_t inner[MAX_STENCIL_RANK], margins[MAX_STENCIL_RANK], outer[MAX_STENCIL_RANK];
    int64_t tiles;
    double cost; /* infinite if there is no room */
} TileShape;

typedef struct TiledChain {
    Chain chain;
    TileShape shape;
} TiledChain;

/* How many rounds of a loop share a tile. Stages with fewer have a GPU's blocks of the same size,
 * and so the same kernel. */
typedef struct Unrolling {
    int64_t rounds, block_cells;
} Unrolling;

typedef struct Tiles {
    LIST(TiledChain) list;    /* in the order of their groups */
    Unrolling best_unrolling; /* if the plan is one round of a loop */
} Tiles;

/* Chooses the chains that cost less than their groups would alone, and marks their nests. */
Tiles tiles_find(FusionGroups *groups, Nest *nests, const Target *target, Unrolling unrolling);

TileArray *chain_array(const Chain *chain, const PlanBuffer *buffer);

/* tile_shape.c. Costs are in simple operations of one compute unit. */

/* The cheapest for a chain, if that were repeated so many times. Any block_cells that fit are kept.
 */
TileShape tile_shape_choose(const Chain *chain, Unrolling unrolling, const Target *target);
double stencil_cost_alone(const Stencil *stencil, const Target *target);

#endif
