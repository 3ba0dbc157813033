/* Cholesky's factorization, by recursion. What lies above the diagonal has no meaning. */
#include "compiler/frontend/decomposition.h"
#include "core/integer.h"
#include "ops/linalg/blocked.h"
#include "ops/linalg/complex_matrices.h"
#include "ops/linalg/factorizations.h"
#include "ops/linalg/tiny.h"

enum {
    LONGEST_SQUARE =
        128,          /* that takes a CPU less time whole than its triangle in several launches */
    WIDE_PANEL = 256, /* of a large matrix on a GPU, so that most products have many terms */
    MAX_NARROW_COLUMNS = 1024, /* of one that is not large */
};

/* ---- On a CPU -------------------------------------------------------------------------------- */

/* The lower triangle of c -= a a^T. */
static void subtract_squares(Blocked *blocked, Stack c, Stack a)
{
    if (c.rows <= LONGEST_SQUARE) {
        blocked_multiply(blocked, c, a, stack_transposed(a), true);
        return;
    }
    int64_t half = blocked_split(blocked, c.rows, PANEL), rest = c.rows - half;
    Stack top = stack_part(a, 0, 0, half, a.columns),
          bottom = stack_part(a, half, 0, rest, a.columns);
    subtract_squares(blocked, stack_part(c, 0, 0, half, half), top);
    blocked_multiply(blocked, stack_part(c, half, 0, rest, half), bottom, stack_transposed(top),
                     true);
    subtract_squares(blocked, stack_part(c, half, half, rest, rest), bottom);
}

static void factor_in_runs(Blocked *blocked, Stack a)
{
    int64_t count = matrix_count(blocked->job->node);
    if (a.rows <= blocked->leaf) {
        JOB_LAUNCH(blocked->job, blocked_step(blocked, "factor_block", count, blocked->leaf_team),
                   WITH_STACK("a", a), WITH_INDEX("side", a.rows), WITH_INDEX("matrices", count));
        return;
    }
    int64_t half = blocked_split(blocked, a.rows, blocked->leaf), rest = a.rows - half;
    Stack first = stack_part(a, 0, 0, half, half), below = stack_part(a, half, 0, rest, half);
    Stack second = stack_part(a, half, half, rest, rest);
    factor_in_runs(blocked, first);
    blocked_solve(blocked, (Triangle){first}, stack_transposed(below));
    subtract_squares(blocked, second, below);
    factor_in_runs(blocked, second);
}

/* ---- On a GPU -------------------------------------------------------------------------------- */

static void launch_on_blocks(Blocked *blocked, const char *kernel, Stack a, int64_t rows)
{
    int64_t groups = matrix_count(blocked->job->node) * divide_up(rows, blocked->leaf);
    JOB_LAUNCH(blocked->job, blocked_step(blocked, kernel, groups, blocked->leaf_team),
               WITH_STACK("a", a), WITH_INDEX("height", a.rows));
}

/* The first columns of a matrix, to their full height, but for the blocks on the diagonal. */
static void factor_columns(Blocked *blocked, Stack a)
{
    if (a.columns <= blocked->leaf) {
        if (a.rows > a.columns)
            launch_on_blocks(blocked, "factor_below", a, a.rows - a.columns);
        return;
    }
    int64_t first = a.columns > MAX_NARROW_COLUMNS ? WIDE_PANEL : blocked->leaf;
    Stack rest = stack_part(a, first, first, a.rows - first, a.columns - first);
    factor_columns(blocked, stack_part(a, 0, 0, a.rows, first));
    blocked_multiply(blocked, rest, stack_part(a, first, 0, rest.rows, first),
                     stack_transposed(stack_part(a, first, 0, rest.columns, first)), true);
    factor_columns(blocked, rest);
}

static void factor_in_tiles(Blocked *blocked, Stack a)
{
    factor_columns(blocked, a);
    launch_on_blocks(blocked, "factor_diagonal", a, a.rows);
}

/* ---- The algorithm --------------------------------------------------------------------------- */

static void define_fault(Job *job)
{
    job_define_fault(job, "REFUSE_INDEFINITE", "the matrix is not positive definite");
}

static void plan_cholesky(Job *job)
{
    if (tiny_suits(job)) {
        tiny_start(job);
        define_fault(job);
        tiny_launch(job, "ops/linalg/tiny_cholesky.cl", "cholesky", 1, &(LaunchArgument){0});
        return;
    }
    Stack a = stack_copy_of(job, 0);
    Blocked blocked = blocked_start(job, a.rows, a.rows / 4);
    define_fault(job);
    /* All of a GPU's products need only their lower triangles. */
    blocked.tiling.mirrors = !job->target->long_runs;
    blocked_include(&blocked, 1u << ROWS_BY_COLUMNS);
    job_include(job, job->target->long_runs ? "ops/linalg/cholesky_runs.cl"
                                            : "ops/linalg/cholesky_tiles.cl");
    (job->target->long_runs ? factor_in_runs : factor_in_tiles)(&blocked, a);
    stack_store(job, a);
}

Node *cholesky_of(Builder *builder, Node *a)
{
    static const Algorithm factoring = {plan_cholesky, .can_fault = true,
                                        .operations = count_cubic_operations, .cut = stack_cut};
    if (type_is_complex(a->type))
        return complex_cholesky_of(builder, a);
    if (shape_size(&a->shape) == 0)
        return a;
    Node *factors = builder_algorithm_with(builder, &factoring, NULL, 0, a->type, &a->shape, &a, 1);
    return DECOMPOSE(builder, "tril(l)", {"l", factors});
}
