#include "ops/scatter_add/plan.h"

#include "core/integer.h"

#include <inttypes.h>

enum { LONGEST_PART = 1 << 30 };

void scatter_cut_into_parts(ScatterAdd *scatter, int64_t parts, int64_t multiple)
{
    int64_t length = max_i64(SHORTEST_PART, divide_up(scatter->job->length, parts));
    scatter->part_length = divide_up(min_i64(length, LONGEST_PART), multiple) * multiple;
    scatter->parts = divide_up(scatter->job->length, scatter->part_length);
}

Step scatter_step(const ScatterAdd *scatter, int64_t group_size)
{
    const Job *job = scatter->job;
    const char *summary =
        text_format(job->arena, "%" PRId64 " elements into %" PRId64 " %s", job->rows * job->length,
                    scatter->cells, scatter->kind == SCATTER_COUNTS ? "bins" : "cells");
    return (Step){"scatter_add", job->rows * scatter->parts, group_size, summary, .loads = true};
}
