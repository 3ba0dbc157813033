#include "ops/linalg/blocked.h"

#include "core/integer.h"
#include "ops/product/blas.h"

enum {
    SOLVED_VECTORS = 4, /* of each row, that a CPU solves for at a time */
    LEAF_OF_RUNS = 32,
    LARGEST_LEAF = 64,
    LEAF_ROWS_EACH = 4, /* that a GPU's work-item takes */
    LARGEST_TEAM = 256, /* whose work-items can each hold a row of the panel and its addresses */
    LARGEST_TEAM_WITHOUT_WARPS = 64,
};

static int64_t team_for(const Target *target, int64_t items)
{
    int64_t team = INT64_C(1) << bits_to_count(items);
    if (!target->inline_ptx)
        return min_i64(team, min_i64(target->group_size, LARGEST_TEAM_WITHOUT_WARPS));
    return max_i64(WARP_SIZE, min_i64(team, min_i64(target->largest_group, LARGEST_TEAM)));
}

/* A GPU's group is a square, and has the triangle in local memory. */
static int64_t leaf_for(const Job *job, int64_t rows)
{
    const Target *target = job->target;
    int64_t leaf = rows > LARGEST_LEAF / 2 ? LARGEST_LEAF : LARGEST_LEAF / 2;
    while (leaf > LEAF_ROWS_EACH &&
           (leaf * leaf > target->group_size * LEAF_ROWS_EACH * LEAF_ROWS_EACH ||
            leaf * leaf * type_info[job->node->type].size > target->held_bytes))
        leaf /= 2;
    return target->long_runs ? LEAF_OF_RUNS : leaf;
}

static int64_t solved_columns(const Blocked *blocked)
{
    return blocked->job->target->long_runs ? SOLVED_VECTORS * (int64_t)blocked->tiling.width
                                           : blocked->leaf / LEAF_ROWS_EACH;
}

Blocked blocked_start(Job *job, int64_t rows, int64_t side)
{
    const Target *target = job->target;
    side = max_i64(PANEL, side);
    ProductSizes usual = {matrix_count(job->node), target->long_runs ? max_i64(side, 128) : side,
                          side, side};
    Blocked blocked = {job, product_tiling(job, usual, ROWS_BY_ROWS), .summary = "in blocks"};
    blocked.leaf = leaf_for(job, rows);
    int64_t leaf_side = target->long_runs ? 1 : blocked.leaf / LEAF_ROWS_EACH;
    blocked.leaf_team = leaf_side * leaf_side;
    blocked.panel_team = team_for(target, divide_up(rows, blocked.tiling.width));
    blocked.tiling.may_split = true;
    job_start_unhooked(job, blocked.tiling.width);
    stack_define(job, blocked.tiling.width);
    job_define(job, "PANEL", PANEL);
    job_define(job, "PANEL_TEAM", blocked.panel_team);
    job_define(job, "LEAF", blocked.leaf);
    job_define(job, "LEAF_SIDE", leaf_side);
    job_define(job, "SOLVED_COLUMNS", solved_columns(&blocked));
    return blocked;
}

void blocked_include(Blocked *blocked, unsigned orientations)
{
    stack_include(blocked->job);
    product_include(&blocked->tiling, "ops/product/stacked.cl", orientations);
    job_include(blocked->job, blocked->job->target->long_runs ? "ops/linalg/triangle_runs.cl"
                                                              : "ops/linalg/triangle_tiles.cl");
}

int64_t blocked_split(const Blocked *blocked, int64_t length, int64_t unit)
{
    int64_t half = round_up(length / 2, unit);
    return blocked->job->target->long_runs ? half : min_i64(half, round_up(blocked->leaf, unit));
}

static const char *take_summary(Blocked *blocked)
{
    const char *summary = blocked->summary;
    blocked->summary = NULL;
    return summary;
}

Step blocked_step(Blocked *blocked, const char *kernel, int64_t tasks, int64_t team)
{
    const Job *job = blocked->job;
    Step step = {kernel, job->target->long_runs ? job_groups(job, tasks, 4) : tasks, team,
                 take_summary(blocked)};
    /* The first stands for them all, and counts the matrices once. */
    if (step.summary)
        step.bytes_read = step.bytes_written =
            shape_size(&job->node->operands[0]->shape) * type_info[job->node->type].size;
    return step;
}

Step blocked_map_step(Blocked *blocked, const char *kernel, int64_t tasks)
{
    const Job *job = blocked->job;
    return (Step){kernel, job_groups(job, tasks, 256), job->target->group_size,
                  take_summary(blocked)};
}

Stack blocked_panel(const Blocked *blocked, int64_t rows)
{
    Job *job = blocked->job;
    return stack_scratch(job, job->node->type,
                         min_i64(PANEL, matrix_columns(job->node->operands[0])), rows);
}

void blocked_multiply(Blocked *blocked, Stack c, Stack a, Stack b, bool subtracts)
{
    if (c.column_step != 1) {
        blocked_multiply(blocked, stack_transposed(c), stack_transposed(b), stack_transposed(a),
                         subtracts);
        return;
    }
    Job *job = blocked->job;
    ProductSizes sizes = {matrix_count(job->node), c.rows, c.columns, a.columns};
    if (!sizes.m || !sizes.n)
        return;
    if (blas_suits(job, sizes)) {
        blas_multiply(job, a, b, c, subtracts, take_summary(blocked));
        return;
    }
    product_launch(&blocked->tiling, sizes, orientation_of(a.column_step != 1, b.column_step != 1),
                   (Step){.summary = take_summary(blocked)},
                   (LaunchArgument[]){WITH_STACK("a", a),
                                      WITH_STACK("b", b),
                                      WITH_STACK("c", c),
                                      WITH_INDEX("subtracts", subtracts),
                                      {0}});
}

/* An upper triangle is a lower one, read backwards. */
static void solve_leaf(Blocked *blocked, Triangle triangle, Stack b)
{
    Stack lower = triangle.stack;
    if (triangle.is_upper) {
        lower = stack_flipped(stack_transposed(stack_flipped(stack_transposed(lower))));
        b = stack_flipped(b);
    }
    int64_t each = divide_up(b.columns, solved_columns(blocked));
    int64_t tasks = matrix_count(blocked->job->node) * each;
    JOB_LAUNCH(blocked->job, blocked_step(blocked, "substitute", tasks, blocked->leaf_team),
               WITH_STACK("lower", lower), WITH_STACK("b", b), WITH_INDEX("side", b.rows),
               WITH_INDEX("columns", b.columns), WITH_INDEX("diagonal", triangle.diagonal),
               WITH_INDEX("tasks", tasks));
}

static void solve_part(Blocked *blocked, Triangle triangle, Stack b, int64_t first, int64_t count)
{
    triangle.stack = stack_part(triangle.stack, first, first, count, count);
    blocked_solve(blocked, triangle, stack_part(b, first, 0, count, b.columns));
}

void blocked_solve(Blocked *blocked, Triangle triangle, Stack b)
{
    if (!b.rows || !b.columns)
        return;
    if (b.rows <= blocked->leaf) {
        solve_leaf(blocked, triangle, b);
        return;
    }
    int64_t half = blocked_split(blocked, b.rows, blocked->leaf);
    if (triangle.is_upper)
        half = round_up(b.rows, blocked->leaf) - half;
    int64_t starts[] = {0, half}, counts[] = {half, b.rows - half};
    size_t known = triangle.is_upper, next = !known;
    solve_part(blocked, triangle, b, starts[known], counts[known]);
    blocked_multiply(
        blocked, stack_part(b, starts[next], 0, counts[next], b.columns),
        stack_part(triangle.stack, starts[next], starts[known], counts[next], counts[known]),
        stack_part(b, starts[known], 0, counts[known], b.columns), true);
    solve_part(blocked, triangle, b, starts[next], counts[next]);
}

double count_cubic_operations(const Node *node)
{
    const Node *a = node->operands[0];
    return (double)shape_size(&a->shape) * (double)min_i64(matrix_rows(a), matrix_columns(a)) +
           (double)shape_size(&node->shape) * (double)matrix_columns(a);
}
