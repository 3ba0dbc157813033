/* What the plans of a separable filter share. */
#ifndef CLAVE_OPS_IMAGE_SEPARABLE_PLAN_H
#define CLAVE_OPS_IMAGE_SEPARABLE_PLAN_H

#include "ops/image/separable/separable.h"

void separable_plan_strips(Job *job);
void separable_plan_tiles(Job *job);

/* In the place of job_start. Adds the hooks load, fetch_ahead and store, and defines MIXES,
 * which is 0 if pixels are only copied. */
void separable_start(Job *job, int width, HookKind kind);
/* For the kernel filter_both_ways, which works in `pieces` so wide. */
Step separable_step(const Job *job, int64_t groups, int64_t group_size, const char *pieces,
                    int64_t piece_width);

typedef struct Tables {
    WeightTable down, across;
} Tables;

Tables separable_tables(const Job *job, int block);

#define WITH_TABLE(job, name, table)                                                               \
    WITH_BUFFER(name "_supports", JOB_RECORDS(job, (table).supports, (table).support_count)),      \
        WITH_BUFFER(name "_weights", job_table(job, CLAVE_F32, (int64_t)(table).weights.count,     \
                                               (table).weights.items))

/* The arguments for support.cl's TABLES. */
#define WITH_TABLES(job, tables)                                                                   \
    WITH_TABLE(job, "down", (tables).down), WITH_TABLE(job, "across", (tables).across)

#endif
