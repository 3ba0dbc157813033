/* Binning: from the boxes of many items, those that reach each tile of an image, in order.
 *
 * A box reaches a tile if it reaches both the tile's column and its row. So each column and each
 * row of tiles has a bit for each item, and a tile's items are the bits that its two have in
 * common. That takes no counting and no sorting, and its memory is known beforehand, wherever the
 * items lie and however large they are.
 *
 * A job that makes an image calls bins_start, adds its hooks, and includes a file of its own that
 * includes bins_runs.cl (long runs) or bins_groups.cl. Those say how a kernel walks a tile. */
#ifndef CLAVE_OPS_IMAGE_COMPOSITING_BINS_H
#define CLAVE_OPS_IMAGE_COMPOSITING_BINS_H

#include "compiler/codegen/job.h"

enum { MAX_ITEMS = 1 << 30 };

typedef struct BinTiling {
    int64_t width, height; /* of a tile, in pixels; powers of two */
    int64_t group_size;
} BinTiling;

BinTiling bins_tiling(const Target *target);

typedef struct Bins {
    BinTiling tiling;
    int64_t tiles; /* the painting kernel takes a group for each */
    int64_t item_count, image_width, image_height;
    /* In a large image, 2^shift neighbouring columns or rows share their bits: a strip. */
    int64_t column_shift, row_shift, strips;
    /* An int4 for each item, from the bottom up: left, top, right and bottom in pixels, the last
     * two not included. Each lies within the image, or else is all zeros. */
    PlanBuffer *boxes;
    PlanBuffer *bits;
} Bins;

/* In the place of job_start. Defines TILE_WIDTH, TILE_HEIGHT, GROUP and CHANNELS. A CPU's vectors
 * have `run_lanes`, and a GPU's a quad. */
Bins bins_start(Job *job, int64_t item_count, PlanBuffer *boxes, int run_lanes);

/* The hooks that composite.cl calls: the job's first operand is the image to paint over. */
void bins_add_image_hooks(Job *job);

/* Launches what sets the bits, once the boxes have been written. */
void bins_mark(Job *job, const Bins *bins);

/* The arguments for BINS, in a kernel's parameters. */
#define WITH_BINS(bins)                                                                            \
    WITH_BUFFER("boxes", (bins)->boxes), WITH_BUFFER("bits", (bins)->bits),                        \
        WITH_INDEX("item_count", (bins)->item_count),                                              \
        WITH_INDEX("image_width", (bins)->image_width),                                            \
        WITH_INDEX("image_height", (bins)->image_height),                                          \
        WITH_INDEX("column_shift", (bins)->column_shift),                                          \
        WITH_INDEX("row_shift", (bins)->row_shift)

#endif
