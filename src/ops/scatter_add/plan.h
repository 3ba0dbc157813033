/* What the plans of a scatter-add share. All use privatization: the elements are cut into parts,
 * and each part adds to cells of its own, in the cache or in local memory, before those are
 * merged. */
#ifndef CLAVE_OPS_SCATTER_ADD_PLAN_H
#define CLAVE_OPS_SCATTER_ADD_PLAN_H

#include "compiler/codegen/job.h"

/* A node's `variant`. */
typedef enum ScatterKind {
    SCATTER_SUMS,
    SCATTER_TOTALS,
    SCATTER_PEAKS,
    SCATTER_COUNTS
} ScatterKind;

enum { SHORTEST_PART = 1 << 13 };

typedef struct ScatterAdd {
    Job *job;
    ScatterKind kind;
    clave_type type;
    int64_t size; /* of one value */
    int64_t columns, cells;
    int64_t parts, part_length; /* of each row */
} ScatterAdd;

/* Into about so many, each of a length that is a multiple of `multiple`. */
void scatter_cut_into_parts(ScatterAdd *scatter, int64_t parts, int64_t multiple);
/* The launch that reads the elements, with a group for each part. */
Step scatter_step(const ScatterAdd *scatter, int64_t group_size);

/* Counts have kernels of their own, with no values to load and cells of one word. */
void scatter_plan_counts(ScatterAdd *scatter);
/* Sums, totals and peaks, on a CPU and on a GPU. */
void scatter_plan_runs(ScatterAdd *scatter);
void scatter_plan_tiles(ScatterAdd *scatter);

#endif
