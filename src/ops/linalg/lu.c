/* Systems of equations: by substitution if they are triangular, and otherwise by Toledo's recursive
 * LU with partial pivoting. */
#include "compiler/partition/cut.h"
#include "core/integer.h"
#include "ops/linalg/blocked.h"
#include "ops/linalg/complex_lapack.h"
#include "ops/linalg/complex_matrices.h"
#include "ops/linalg/factorizations.h"
#include "ops/linalg/held_panel.h"
#include "ops/linalg/matrices.h"
#include "ops/linalg/tiny.h"

enum { A, B };
enum {
    MAX_TINY_RIGHT_SIDES = 8,
    COLUMNS_EXCHANGED_IN_A_RUN = 256,
    VECTORS_EXCHANGED_IN_A_TILE = 8
};

typedef struct Lu {
    Blocked *blocked;
    Stack a, b; /* b has no columns unless there is a system to solve */
    HeldPanel held;
    Stack panel, pivots;
    PlanBuffer *exchanges; /* of the last panel */
} Lu;

static int64_t exchange_team(const Lu *lu)
{
    return min_i64(lu->blocked->job->target->group_size, 4 * panel_columns(&lu->held));
}

static int64_t exchanged_columns(const Lu *lu)
{
    if (lu->blocked->job->target->long_runs)
        return COLUMNS_EXCHANGED_IN_A_RUN;
    return min_i64(exchange_team(lu), VECTORS_EXCHANGED_IN_A_TILE) * lu->blocked->tiling.width;
}

static void factor_panel(Lu *lu, int64_t first, int64_t width)
{
    Blocked *blocked = lu->blocked;
    Job *job = blocked->job;
    int64_t count = matrix_count(job->node), columns = exchanged_columns(lu);
    if (lu->held.columns)
        held_panel_launch(blocked, &lu->held, "factor_held_panel", lu->a, first, width,
                          (LaunchArgument[]){WITH_STACK("pivots", lu->pivots),
                                             WITH_BUFFER("exchanges", lu->exchanges),
                                             {0}});
    else
        JOB_LAUNCH(job, blocked_step(blocked, "factor_panel", count, blocked->panel_team),
                   WITH_STACK("a", lu->a), WITH_STACK("copy", lu->panel),
                   WITH_STACK("pivots", lu->pivots), WITH_BUFFER("exchanges", lu->exchanges),
                   WITH_INDEX("first", first), WITH_INDEX("height", lu->a.rows - first),
                   WITH_INDEX("width", width), WITH_INDEX("matrices", count));
    int64_t tasks = count * (divide_up(lu->a.columns, columns) + divide_up(lu->b.columns, columns));
    JOB_LAUNCH(job, blocked_step(blocked, "exchange_rows", tasks, exchange_team(lu)),
               WITH_STACK("a", lu->a), WITH_STACK("b", lu->b),
               WITH_BUFFER("exchanges", lu->exchanges), WITH_INDEX("first", first),
               WITH_INDEX("width", width), WITH_INDEX("a_columns", lu->a.columns),
               WITH_INDEX("b_columns", lu->b.columns), WITH_INDEX("tasks", tasks));
}

static void factor_columns(Lu *lu, int64_t first, int64_t width)
{
    if (width <= panel_columns(&lu->held)) {
        factor_panel(lu, first, width);
        return;
    }
    int64_t left = blocked_split(lu->blocked, width, panel_columns(&lu->held));
    int64_t right = width - left, middle = first + left;
    int64_t below = lu->a.rows - middle;
    Stack upper = stack_part(lu->a, first, middle, left, right);
    factor_columns(lu, first, left);
    blocked_solve(lu->blocked,
                  (Triangle){stack_part(lu->a, first, first, left, left), false, DIAGONAL_OF_ONES},
                  upper);
    blocked_multiply(lu->blocked, stack_part(lu->a, middle, middle, below, right),
                     stack_part(lu->a, middle, first, below, left), upper, true);
    factor_columns(lu, middle, right);
}

/* Replaces a by its factors, and exchanges b's rows with its own. Returns the pivots. */
static Stack factor(Blocked *blocked, Stack a, Stack b)
{
    Job *job = blocked->job;
    Lu lu = {blocked, a, b, held_panel_start(blocked, a),
             .pivots = stack_scratch(job, job->node->type, 1, a.rows)};
    if (!lu.held.columns)
        lu.panel = blocked_panel(blocked, a.rows);
    lu.exchanges = job_scratch(job, CLAVE_I32, matrix_count(job->node) * panel_columns(&lu.held));
    job_define(job, "EXCHANGED", exchanged_columns(&lu));
    job_define(job, "EXCHANGED_ROWS", panel_columns(&lu.held));
    job_define(job, "EXCHANGE_TEAM", exchange_team(&lu));
    job_include(job, lu.held.columns ? "ops/linalg/lu_held.cl" : "ops/linalg/lu.cl");
    job_include(job, job->target->long_runs ? "ops/linalg/exchange_runs.cl"
                                            : "ops/linalg/exchange_tiles.cl");
    factor_columns(&lu, 0, a.rows);
    return lu.pivots;
}

/* ---- Plans ----------------------------------------------------------------------------------- */

static void define_fault(Job *job, SystemKind kind)
{
    if (kind != SYSTEM_UPPER_UNCHECKED)
        job_define_fault(job, "REFUSE_SINGULAR",
                         "the matrix is singular; for the nearest solution, use lstsq or pinv");
}

/* A GPU takes each apart, so that neighbouring work-items store neighbouring elements. */
static int64_t tiny_right_sides(const Job *job)
{
    return job->target->long_runs ? MAX_TINY_RIGHT_SIDES : 1;
}

static void start_tiny(Job *job, SystemKind kind, int64_t right_sides)
{
    tiny_start(job);
    job_define(job, "IS_GENERAL", kind == SYSTEM_GENERAL);
    job_define(job, "IS_UPPER", kind >= SYSTEM_UPPER);
    job_define(job, "SOLVES", right_sides > 0);
    job_define(job, "RIGHT", max_i64(1, min_i64(right_sides, tiny_right_sides(job))));
    job_define(job, "HAS_SEVERAL_TASKS", right_sides > tiny_right_sides(job));
}

static void plan_solution(Job *job)
{
    SystemKind kind = *(const SystemKind *)job->node->settings;
    int64_t side = matrix_rows(job->node), columns = matrix_columns(job->node);
    if (tiny_suits(job)) {
        start_tiny(job, kind, columns);
        define_fault(job, kind);
        tiny_launch(job, "ops/linalg/tiny_solve.cl", "solve",
                    divide_up(columns, tiny_right_sides(job)),
                    (LaunchArgument[]){WITH_INDEX("columns", columns), {0}});
        return;
    }
    Stack a = stack_copy_of(job, A), x = stack_for_result(job);
    stack_load(job, B, x);
    Blocked blocked = blocked_start(job, side, side / 4);
    define_fault(job, kind);
    blocked_include(&blocked, 1u << ROWS_BY_ROWS);
    if (kind == SYSTEM_GENERAL) {
        factor(&blocked, a, x);
        blocked_solve(&blocked, (Triangle){a, false, DIAGONAL_OF_ONES}, x);
    }
    blocked_solve(&blocked, (Triangle){a, kind != SYSTEM_LOWER}, x);
    stack_store(job, x);
}

static void plan_pivots(Job *job)
{
    if (tiny_suits(job)) {
        start_tiny(job, SYSTEM_GENERAL, 0);
        tiny_launch(job, "ops/linalg/tiny_solve.cl", "find_pivots", 1, &(LaunchArgument){0});
        return;
    }
    int64_t side = matrix_columns(job->node);
    Stack a = stack_copy_of(job, A);
    Blocked blocked = blocked_start(job, side, side / 4);
    blocked_include(&blocked, 1u << ROWS_BY_ROWS);
    stack_store(job, factor(&blocked, a, stack_part(a, 0, 0, side, 0)));
}

/* Right-hand sides are independent of each other. */
static Node *cut_solution(Cutter *cutter, const Node *node, const Box *box)
{
    int64_t last = box->shape.rank - 1, side = matrix_rows(node);
    Box held = box_along(*box, last - 1, 0, side), of_a = box_along(held, last, 0, side);
    Node *operands[] = {cut(cutter, node->operands[A], &of_a),
                        cut(cutter, node->operands[B], &held)};
    return builder_part(cutter->builder, cut_copy(cutter, node, &held.shape, operands), &held, box);
}

Node *solution_of(Builder *builder, SystemKind kind, Node *a, Node *b)
{
    static const Algorithm solving = {plan_solution, .can_fault = true,
                                      .operations = count_cubic_operations, .cut = cut_solution};
    if (type_is_complex(a->type))
        return complex_solution_of(builder, kind, a, b);
    if (shape_size(&b->shape) == 0)
        return b;
    return builder_algorithm_with(builder, &solving, &kind, sizeof kind, b->type, &b->shape,
                                  (Node *[]){a, b}, 2);
}

Node *pivots_of(Builder *builder, Node *a)
{
    static const Algorithm pivoting = {plan_pivots, .operations = count_cubic_operations,
                                       .cut = stack_cut};
    if (type_is_complex(a->type))
        return complex_factors_of(builder, FACTORING_LU, a, false).values;
    if (shape_size(&a->shape) == 0)
        return matrices_of_zeros(builder, a, 1, matrix_rows(a));
    Shape shape = matrix_shape(a, 1, matrix_rows(a));
    return builder_algorithm_with(builder, &pivoting, NULL, 0, a->type, &shape, &a, 1);
}
