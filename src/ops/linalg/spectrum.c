/* Eigenvalues of symmetric matrices, and singular values. Small matrices stay on the device, for
 * Jacobi's method, and large ones go to LAPACK. A node's byproducts are its left and right vectors.
 */
#include "compiler/frontend/decomposition.h"
#include "compiler/ir/builder/arithmetic.h"
#include "core/integer.h"
#include "ops/linalg/blocked.h"
#include "ops/linalg/complex_lapack.h"
#include "ops/linalg/factorizations.h"
#include "ops/linalg/lapack.h"
#include "ops/linalg/matrices.h"
#include "ops/linalg/tiny.h"
#include "ops/product/library.h"

#include <inttypes.h>

enum {
    LONGEST_ROTATED = 256,
    /* A GPU beats the host up to this side; and with many matrices, up to twice that. */
    LONGEST_FOR_A_GROUP = 32,
    MAX_ROOM_BYTES = 32 << 20,
    SWEEPS = 40,
};

static bool is_symmetric(const Job *job)
{
    return *(const bool *)job->node->settings;
}

/* A kernel needs some buffer for vectors that nobody wants. */
static void define_rotations(Job *job, int lanes, PlanBuffer **vectors)
{
    job_define(job, "IS_SYMMETRIC", is_symmetric(job));
    job_instantiate(job, "SCALING", "ops/scaling/scaling.cl", job->node->type, lanes);
    for (size_t i = 0; i < MAX_BYPRODUCTS; i++) {
        PlanBuffer *wanted = job_byproduct(job, i);
        job_define(job, i ? "WANTS_RIGHT" : "WANTS_LEFT", wanted != NULL);
        vectors[i] = wanted ? wanted : job_scratch(job, job->node->type, 1);
    }
}

static void plan_tiny(Job *job)
{
    PlanBuffer *vectors[MAX_BYPRODUCTS];
    tiny_start(job);
    define_rotations(job, job->target->long_runs ? stack_width(job) : 1, vectors);
    tiny_launch(job, "ops/linalg/tiny_spectrum.cl", "diagonalize", 1,
                (LaunchArgument[]){
                    WITH_BUFFER("lefts", vectors[0]), WITH_BUFFER("rights", vectors[1]), {0}});
}

static void plan_groups(Job *job)
{
    int64_t count = matrix_count(job->node), side = matrix_columns(job->node),
            even = round_up(side, 2);
    int64_t team = min_i64(job->target->group_size, INT64_C(1) << bits_to_count(even * even / 4));
    int64_t each = 3 * even * even, most = MAX_ROOM_BYTES / each / type_info[job->node->type].size;
    int64_t groups = min_i64(count, min_i64(most, job_busy_groups(job)));
    HookKind kind = {UNIT_ELEMENT, .is_in_matrix = true};
    PlanBuffer *vectors[MAX_BYPRODUCTS];
    job_start(job, stack_width(job));
    stack_define(job, stack_width(job));
    job_define(job, "TEAM", team);
    job_define(job, "MAX_SIDE",
               side > 2 * (int64_t)LONGEST_FOR_A_GROUP ? LONGEST_ROTATED : 2 * LONGEST_FOR_A_GROUP);
    define_rotations(job, 1, vectors);
    job_load_hook(job, 0, "load_a", kind);
    job_store_hook(job, "store", kind);
    job_include(job, "ops/linalg/jacobi.cl");
    const char *summary =
        text_format(job->arena, "%" PRId64 " of %" PRId64 " x %" PRId64 ", by Jacobi's method",
                    count, side, side);
    JOB_LAUNCH(job, ((Step){"diagonalize", groups, team, summary, .loads = true, .stores = true}),
               WITH_BUFFER("room", job_scratch(job, job->node->type, groups * each)),
               WITH_BUFFER("lefts", vectors[0]), WITH_BUFFER("rights", vectors[1]),
               WITH_INDEX("side", side), WITH_INDEX("matrices", count));
}

static void plan_spectrum(Job *job)
{
    const Target *target = job->target;
    int64_t side = matrix_columns(job->node);
    int64_t longest = target->long_runs ? 0
                                        : LONGEST_FOR_A_GROUP
                                              << (matrix_count(job->node) >= target->compute_units);
    if (tiny_suits(job))
        plan_tiny(job);
    else if (side > longest && target->lapack && library_find())
        lapack_plan_spectrum(job, is_symmetric(job));
    else if (side <= LONGEST_ROTATED)
        plan_groups(job);
    else
        source_span_fail(job->arena, job->node->span,
                         "past %d rows and columns this needs LAPACK; " LAPACK_REMEDY,
                         LONGEST_ROTATED);
}

static double count_operations(const Node *node)
{
    return SWEEPS * count_cubic_operations(node);
}

static Spectrum spectrum_of_squares(Builder *builder, Node *a, bool is_symmetric)
{
    static const Algorithm diagonalizing = {plan_spectrum, .operations = count_operations,
                                            .cut = stack_cut};
    if (shape_size(&a->shape) == 0)
        return (Spectrum){a, matrices_of_zeros(builder, a, 1, matrix_rows(a)), a};
    if (matrix_rows(a) > LONGEST_FOR_LAPACK)
        BUILDER_FAIL(builder, "the matrix is past the limit of %d rows and columns",
                     LONGEST_FOR_LAPACK);
    Shape row = matrix_shape(a, 1, matrix_rows(a));
    Node *values = builder_algorithm_with(builder, &diagonalizing, &is_symmetric,
                                          sizeof is_symmetric, a->type, &row, &a, 1);
    return (Spectrum){builder_byproduct(builder, values, 0, a->type, &a->shape), values,
                      is_symmetric ? NULL
                                   : builder_byproduct(builder, values, 1, a->type, &a->shape)};
}

Spectrum eigenvalues_of(Builder *builder, Node *a)
{
    if (type_is_complex(a->type))
        return complex_factors_of(builder, FACTORING_EIGH, DECOMPOSE(builder, "tril(a)", {"a", a}),
                                  false);
    return spectrum_of_squares(builder, a, true);
}

/* A tall matrix has the values of its R, and a wide one those of its transpose. */
Spectrum singular_values_of(Builder *builder, Node *a, bool is_full)
{
    if (type_is_complex(a->type))
        return complex_factors_of(builder, FACTORING_SVD, a, is_full);
    if (matrix_rows(a) < matrix_columns(a)) {
        Spectrum turned = singular_values_of(builder, matrices_transposed(builder, a), is_full);
        return (Spectrum){matrices_transposed(builder, turned.right), turned.values,
                          matrices_transposed(builder, turned.left)};
    }
    if (matrix_rows(a) == matrix_columns(a))
        return spectrum_of_squares(builder, a, false);
    Qr qr = qr_of(builder, a, is_full);
    Node *n = builder_size(builder, matrix_columns(a));
    Spectrum spectrum = spectrum_of_squares(
        builder, DECOMPOSE(builder, "r[..., :n, :]", {"r", qr.r}, {"n", n}), false);
    spectrum.left = DECOMPOSE(builder, "concat(q[..., :n] @ u, q[..., n:], axis=-1)", {"q", qr.q},
                              {"u", spectrum.left}, {"n", n});
    return spectrum;
}
