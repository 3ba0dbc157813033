/* The product's own kernels: their tiles, and how the work of each launch is shared out. That
 * follows from the sizes and the target alone, so a product gives the same bits in every run. */
#ifndef CLAVE_OPS_PRODUCT_TILING_H
#define CLAVE_OPS_PRODUCT_TILING_H

#include "ops/product/stack.h"

/* So many m x k matrices, each by a k x n one. */
typedef struct ProductSizes {
    int64_t matrices, m, n, k;
    bool is_symmetric;
} ProductSizes;

/* Which operands lie in memory a column at a time. */
typedef enum Orientation {
    ROWS_BY_ROWS,
    ROWS_BY_COLUMNS,
    COLUMNS_BY_ROWS,
    COLUMNS_BY_COLUMNS,
    ORIENTATION_COUNT
} Orientation;

static inline Orientation orientation_of(bool a_runs_down, bool b_runs_down)
{
    return (Orientation)(2 * a_runs_down + b_runs_down);
}

/* Each has a file of its own. All but the first are for a CPU. */
typedef enum ProductSchedule { IN_TILES, IN_RUNS, OF_ONE_ROW, OF_SMALL_RESULTS } ProductSchedule;

typedef struct ProductTiling {
    Job *job;
    int width;
    int64_t rows, columns;           /* of a work-item's sums */
    int64_t tile_rows, tile_columns; /* of a team's; on a CPU, a slab's columns */
    int64_t depth, teams;
    ProductSchedule schedule;
    ProductSizes sizes; /* that it was made for */
    bool adds_rows;     /* of a matrix, each times an element of one row */
    bool mirrors;   /* it sums only the lower triangle of a symmetric product, as merging allows */
    bool may_split; /* sums into parts, which a second kernel merges */
    /* Whether a GPU takes a or b an element at a time, so that a warp's loads lie together. */
    bool reads_elements[2];
    /* All launches share these, which grow to suit. */
    PlanBuffer *partials, *room;
} ProductTiling;

/* For products like these. It serves for any, unless they have very few rows. */
ProductTiling product_tiling(Job *job, ProductSizes sizes, Orientation orientation);

/* After stack_include. `operands` is the file that says where they are; see tasks.cl. There is a
 * bit for each orientation that will be launched. */
void product_include(const ProductTiling *tiling, const char *operands, unsigned orientations);

/* `step` has only what is for `explain`. The operands' arguments end as job_launch's do. */
void product_launch(ProductTiling *tiling, ProductSizes sizes, Orientation orientation, Step step,
                    const LaunchArgument *operands);

#endif
