#include "ops/linalg/tiny.h"

#include "core/integer.h"
#include "ops/product/stack.h"

#include <inttypes.h>

enum { LONGEST_IN_LANES = 8, LONGEST_IN_REGISTERS = 6, LARGEST_GROUP = 128 };

static int64_t count_lanes(const Job *job)
{
    return job->target->long_runs ? stack_width(job) : 1;
}

static int64_t group_size(const Job *job)
{
    return min_i64(job->target->group_size, LARGEST_GROUP);
}

bool tiny_suits(const Job *job)
{
    return matrix_rows(job->node->operands[0]) <=
           (job->target->long_runs ? LONGEST_IN_LANES : LONGEST_IN_REGISTERS);
}

void tiny_start(Job *job)
{
    HookKind kind = {UNIT_ELEMENT, .is_in_matrix = true};
    job_start(job, stack_width(job));
    stack_define(job, stack_width(job));
    job_define(job, "SIDE", matrix_rows(job->node->operands[0]));
    job_define(job, "LANES", count_lanes(job));
    job_define(job, "TINY_GROUP", group_size(job));
    for (size_t i = 0; i < job->node->operand_count; i++)
        job_load_hook(job, i, i ? "load_b" : "load_a", kind);
    job_store_hook(job, "store", kind);
}

void tiny_launch(Job *job, const char *path, const char *kernel, int64_t each,
                 const LaunchArgument *arguments)
{
    int64_t count = matrix_count(job->node), side = matrix_rows(job->node->operands[0]);
    int64_t vectors = divide_up(count * each, count_lanes(job));
    job_include(job, path);
    Step step = {kernel,
                 job->target->long_runs ? job_groups(job, vectors, 64)
                                        : divide_up(vectors, group_size(job)),
                 group_size(job),
                 text_format(job->arena, "%" PRId64 " of %" PRId64 " x %" PRId64 ", in registers",
                             count, side, side),
                 .loads = true,
                 .stores = true};
    job_launch(
        job, step,
        job_join(job, (LaunchArgument[]){WITH_INDEX("tasks", count * each), {0}}, arguments));
}
