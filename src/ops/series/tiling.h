/* How the kernels that slide along a series cut it up; see lanes.cl and staging.cl. */
#ifndef CLAVE_OPS_SERIES_TILING_H
#define CLAVE_OPS_SERIES_TILING_H

#include "compiler/codegen/job.h"

typedef struct Tiling {
    Job *job;
    bool has_own_tile; /* each work-item, as on a CPU; otherwise a group shares one */
    int64_t width, group;
    int64_t chunk;         /* the neighbouring results that are made together */
    int64_t length, count; /* of the tiles, and how many a row of the result has */
} Tiling;

/* Starts the program, with the hooks `load` and `store`. `own_chunk` and `own_bytes` are for tiles
 * that are not shared. `padding` has the bits of what lies outside a row. */
Tiling tiling_start(Job *job, int64_t own_chunk, int64_t own_bytes, int64_t padding);

/* A launch for so many tiles. */
Step tiling_step(const Tiling *tiling, const char *kernel, int64_t tiles, const char *summary);

#endif
