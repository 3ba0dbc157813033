/* Householder's QR. Blocks of reflectors are applied as products, by the UT transform, and a tall
 * matrix is first factored in slices (TSQR). Its result is Q, and its byproduct R. */
#include "compiler/frontend/decomposition.h"
#include "compiler/ir/builder/view.h"
#include "core/integer.h"
#include "ops/linalg/blocked.h"
#include "ops/linalg/complex_lapack.h"
#include "ops/linalg/factorizations.h"
#include "ops/linalg/held_panel.h"
#include "ops/linalg/matrices.h"

enum { BLOCK = 128, SHORTEST_SLICE = 1024, SLICE_TIMES_WIDTH = 8, FEWEST_SLICES = 4 };

typedef struct Householder {
    Blocked blocked;
    HeldPanel held;
    Stack a, panel, aside;
    Stack gram, products; /* V^T V and V^T C */
} Householder;

/* To c, from the row of the first reflector down. Unless `undoes`, the first comes first. */
static void apply(Householder *qr, int64_t first, int64_t count, Stack c, bool undoes)
{
    if (!c.columns)
        return;
    Stack v = stack_part(qr->a, first, first, c.rows, count);
    Stack gram = stack_part(qr->gram, 0, 0, count, count);
    Stack products = stack_part(qr->products, 0, 0, count, c.columns);
    blocked_multiply(&qr->blocked, gram, stack_transposed(v), v, false);
    blocked_multiply(&qr->blocked, products, stack_transposed(v), c, false);
    blocked_solve(&qr->blocked, (Triangle){gram, undoes, DIAGONAL_HALVED}, products);
    blocked_multiply(&qr->blocked, c, v, products, true);
}

static void apply_onwards(Householder *qr, int64_t first, int64_t count, int64_t columns)
{
    apply(qr, first, count, stack_part(qr->a, first, first + count, qr->a.rows - first, columns),
          false);
}

static void factor_columns(Householder *qr, int64_t first, int64_t width)
{
    Blocked *blocked = &qr->blocked;
    if (width > panel_columns(&qr->held)) {
        int64_t left = blocked_split(blocked, width, panel_columns(&qr->held));
        factor_columns(qr, first, left);
        apply_onwards(qr, first, left, width - left);
        factor_columns(qr, first + left, width - left);
        return;
    }
    if (qr->held.columns) {
        held_panel_launch(blocked, &qr->held, "reflect_held_panel", qr->a, first, width,
                          (LaunchArgument[]){WITH_STACK("aside", qr->aside), {0}});
        return;
    }
    int64_t count = matrix_count(blocked->job->node);
    JOB_LAUNCH(blocked->job, blocked_step(blocked, "reflect_panel", count, blocked->panel_team),
               WITH_STACK("a", qr->a), WITH_STACK("copy", qr->panel),
               WITH_STACK("aside", qr->aside), WITH_INDEX("first", first),
               WITH_INDEX("height", qr->a.rows - first), WITH_INDEX("width", width),
               WITH_INDEX("matrices", count));
}

static void gather_triangle(Householder *qr, PlanBuffer *r)
{
    Job *job = qr->blocked.job;
    int64_t tasks = shape_size(&r->layout.shape);
    JOB_LAUNCH(job, blocked_map_step(&qr->blocked, "gather_triangle", tasks),
               WITH_STACK("a", qr->a), WITH_STACK("aside", qr->aside), WITH_BUFFER("r", r),
               WITH_INDEX("height", qr->aside.rows), WITH_INDEX("width", qr->a.columns),
               WITH_INDEX("tasks", tasks));
}

static void form_q(Householder *qr, int64_t reflectors)
{
    Job *job = qr->blocked.job;
    Stack q = stack_for_result(job);
    int64_t across = divide_up(q.columns, qr->blocked.tiling.width);
    int64_t tasks = matrix_count(job->node) * q.rows * across;
    JOB_LAUNCH(job, blocked_map_step(&qr->blocked, "fill_identity", tasks), WITH_STACK("q", q),
               WITH_INDEX("height", q.rows), WITH_INDEX("across", across),
               WITH_INDEX("tasks", tasks));
    for (int64_t first = (reflectors - 1) / BLOCK * BLOCK; first >= 0; first -= BLOCK)
        apply(qr, first, min_i64(BLOCK, reflectors - first),
              stack_part(q, first, first, q.rows - first, q.columns - first), true);
    stack_store(job, q);
}

static void plan_qr(Job *job)
{
    const Node *a = job->node->operands[0];
    int64_t rows = matrix_rows(a), columns = matrix_columns(a), steps = min_i64(rows, columns);
    int64_t factored = min_i64(columns, round_up(rows, PANEL)), block = min_i64(BLOCK, factored);
    bool wants_q = job_stores_result(job);
    Householder qr = {.a = stack_copy_of(job, 0)};
    qr.blocked =
        blocked_start(job, rows,
                      job->target->long_runs ? min_i64(BLOCK, steps / 2)
                                             : max_i64(steps / 4, min_i64(BLOCK, steps / 2)));
    job_define(job, "BLOCK", BLOCK);
    job_instantiate(job, "SCALING", "ops/scaling/scaling.cl", a->type, 1);
    qr.held = held_panel_start(&qr.blocked, qr.a);
    bool multiplies = wants_q || columns > min_i64(factored, panel_columns(&qr.held));
    blocked_include(&qr.blocked, multiplies ? 1u << ROWS_BY_ROWS | 1u << COLUMNS_BY_ROWS : 0);
    job_include(job, qr.held.columns ? "ops/linalg/qr_held.cl" : "ops/linalg/qr.cl");
    job_include(job, "ops/linalg/qr_ends.cl");
    if (!qr.held.columns)
        qr.panel = blocked_panel(&qr.blocked, rows);
    qr.aside = stack_scratch(job, a->type, steps, block);
    qr.gram = stack_scratch(job, a->type, block, block);
    qr.products = stack_scratch(job, a->type, block, max_i64(columns, matrix_columns(job->node)));
    for (int64_t first = 0; first < factored; first += BLOCK) {
        int64_t width = min_i64(BLOCK, factored - first);
        factor_columns(&qr, first, width);
        apply_onwards(&qr, first, width, columns - first - width);
    }
    if (job_byproduct(job, 0))
        gather_triangle(&qr, job_byproduct(job, 0));
    if (wants_q)
        form_q(&qr, steps);
}

/* ---- Nodes ----------------------------------------------------------------------------------- */

static Qr qr_in_one_piece(Builder *builder, Node *a, bool is_complete)
{
    static const Algorithm reflecting = {plan_qr, .operations = count_cubic_operations,
                                         .cut = stack_cut};
    int64_t rows = matrix_rows(a), steps = min_i64(rows, matrix_columns(a));
    Shape of_q = matrix_shape(a, rows, is_complete ? rows : steps);
    Shape of_r = matrix_shape(a, steps, matrix_columns(a));
    Node *q = builder_algorithm_with(builder, &reflecting, NULL, 0, a->type, &of_q, &a, 1);
    return (Qr){q, builder_byproduct(builder, q, 0, a->type, &of_r)};
}

static Node *with_rows(Builder *builder, Node *a, int64_t rows)
{
    Node *zeros = matrices_of_zeros(builder, a, rows - matrix_rows(a), matrix_columns(a));
    return builder_concat(builder, (Node *[]){a, zeros}, 2, a->shape.rank - 2);
}

/* The slices' triangles, one under another, have the R of the whole. Rows of zeros change nothing,
 * as long as they are not among a slice's first. */
static Qr qr_in_slices(Builder *builder, Node *a, int64_t slices, int64_t height)
{
    int64_t rows = matrix_rows(a), columns = matrix_columns(a);
    Shape sliced = matrix_shape(a, slices, height),
          stacked = matrix_shape(a, slices * columns, columns);
    builder_add_axis(builder, &sliced, columns);
    Qr first = qr_in_one_piece(
        builder, builder_reshape(builder, with_rows(builder, a, slices * height), &sliced), false);
    Qr second = qr_of(builder, builder_reshape(builder, first.r, &stacked), false);
    Node *q = DECOMPOSE(builder, "p @ q", {"p", first.q},
                        {"q", builder_reshape(builder, second.q, &first.r->shape)});
    Shape whole = matrix_shape(a, slices * height, columns);
    return (Qr){DECOMPOSE(builder, "q[..., :rows, :]", {"q", builder_reshape(builder, q, &whole)},
                          {"rows", builder_size(builder, rows)}),
                second.r};
}

/* One that divides the rows evenly if there is one near; otherwise one that leaves the last slice
 * at least as tall as it is wide. 0 if there is none. */
static int64_t slice_height(int64_t rows, int64_t columns)
{
    int64_t shortest = max_i64(SHORTEST_SLICE, SLICE_TIMES_WIDTH * columns), uneven = 0;
    for (int64_t height = shortest; height < 2 * shortest && height <= rows / FEWEST_SLICES;
         height++) {
        if (rows % height == 0)
            return height;
        uneven = !uneven && rows % height >= columns ? height : uneven;
    }
    return uneven;
}

Qr qr_of(Builder *builder, Node *a, bool is_complete)
{
    if (type_is_complex(a->type)) {
        Spectrum factors = complex_factors_of(builder, FACTORING_QR, a, is_complete);
        return (Qr){factors.left, factors.right};
    }
    int64_t rows = matrix_rows(a), columns = matrix_columns(a);
    int64_t kept = is_complete ? rows : min_i64(rows, columns);
    if (shape_size(&a->shape) == 0)
        return (Qr){DECOMPOSE(builder, "z + eye(shape(z)[-2], shape(z)[-1], dtype=z.dtype)",
                              {"z", matrices_of_zeros(builder, a, rows, kept)}),
                    matrices_of_zeros(builder, a, kept, columns)};
    int64_t height =
        is_complete || a->shape.rank == CLAVE_MAX_RANK ? 0 : slice_height(rows, columns);
    if (height)
        return qr_in_slices(builder, a, divide_up(rows, height), height);
    Qr qr = qr_in_one_piece(builder, a, is_complete);
    return (Qr){qr.q, with_rows(builder, qr.r, kept)};
}
