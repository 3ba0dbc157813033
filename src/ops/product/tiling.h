/* The product's own kernels: their tiles, and how the work of each launch is shared out. That
 * follows from the sizes and the target alone, so a product gives the same bits in every run. */
#ifndef CLAVE_OPS_PRODUCT_TILING_H
#define CLAVE_OPS_PRODUCT_TILING_H

#include "ops/product/stack.h"

/* So many m x k matrices, each by a k x n one. */
typedef struct ProductSizes {
    int64_t matrices, m, n, k;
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

typedef struct ProductTiling {
    Job *job;
    int width;
    int64_t rows, columns;           /* of a work-item's sums */
    int64_t tile_rows, tile_columns; /* of a team's; on a CPU, a slab's columns */
    int64_t depth, teams;
    bool is_of_one_row, adds_rows; /* a vector times a matrix; which lies a row at a time */
    bool may_split;                /* sums into parts, which a second kernel merges */
    /* All launches share these, which grow to suit. */
    PlanBuffer *partials, *room;
} ProductTiling;

/* For products like these. It serves for any, unless they have one row. */
ProductTiling product_tiling(Job *job, ProductSizes sizes, Orientation orientation);

/* After stack_include. `operands` is the file that says where they are; see tasks.cl. There is a
 * bit for each orientation that will be launched. */
void product_include(const ProductTiling *tiling, const char *operands, unsigned orientations);

/* `step` has only what is for `explain`. The operands' arguments end as job_launch's do. */
void product_launch(ProductTiling *tiling, ProductSizes sizes, Orientation orientation, Step step,
                    const LaunchArgument *operands);

#endif
