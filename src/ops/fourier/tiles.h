/* How a GPU's transform lays its lines out in local memory; see tiles.cl. */
#ifndef CLAVE_OPS_FOURIER_TILES_H
#define CLAVE_OPS_FOURIER_TILES_H

#include "ops/fourier/tables.h"

typedef struct Tile {
    int64_t together; /* lines */
    int64_t group_size;
} Tile;

/* As lines_longest. With no target, what any GPU can hold. */
int64_t tile_longest(const Target *target, clave_type complex, int64_t largest_prime,
                     bool is_strided);

/* Defines what tiles.cl needs, and moves the places to where they lie there. */
Tile tile_define(Job *job, const Tables *tables, int64_t lines, int32_t *places);

#endif
