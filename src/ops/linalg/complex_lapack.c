/* Fortran sees each matrix transposed. So QR is its LQ, and its left singular vectors are the right
 * ones. The algorithm's operand and results are interleaved along their rows. */
#include "ops/linalg/complex_lapack.h"

#include "compiler/frontend/decomposition.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/complex.h"
#include "compiler/ir/builder/view.h"
#include "core/error.h"
#include "core/integer.h"
#include "ops/linalg/blocked.h"
#include "ops/linalg/lapack.h"
#include "ops/linalg/matrices.h"
#include "ops/product/library.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MATRICES, VALUES, LEFT, RIGHT };

typedef const int64_t *Count;
typedef void Getrf(Count m, Count n, void *a, Count, void *exchanges, int64_t *info);
typedef void Gelqf(Count m, Count n, void *a, Count, void *tau, void *work, Count, int64_t *info);
typedef void Unglq(Count m, Count n, Count k, void *a, Count, void *tau, void *work, Count,
                   int64_t *info);
typedef void Heevd(const char *, const char *, Count n, void *a, Count, void *w, void *work, Count,
                   void *reals, Count, void *integers, Count, int64_t *info, size_t, size_t);
typedef void Gesdd(const char *, Count m, Count n, void *a, Count, void *s, void *u, Count,
                   void *vt, Count, void *work, Count, void *reals, void *integers, int64_t *info,
                   size_t);

typedef struct Work {
    int64_t factoring, is_full;
    /* The rest is for one plan. */
    int64_t matrices, size;       /* of a real element */
    int64_t rows, columns, pitch; /* in complex elements, as are all that follow */
    int64_t left_columns, right_rows;
    int64_t values_pitch; /* in real ones */
} Work;

typedef struct Problem {
    const Work *work;
    char *a, *values, *left, *right;
    void *room, *reals, *integers;
    int64_t room_size; /* of the first two */
} Problem;

static void size_results(Work *work)
{
    int64_t steps = min_i64(work->rows, work->columns);
    work->left_columns = work->factoring == FACTORING_LU ? 0 : work->is_full ? work->rows : steps;
    work->right_rows = work->factoring == FACTORING_QR    ? work->left_columns
                       : work->factoring != FACTORING_SVD ? 0
                       : work->is_full                    ? work->columns
                                                          : steps;
}

/* ---- On the host ----------------------------------------------------------------------------- */

static AnyFunction routine(const Problem *problem, Routine name)
{
    return library_find()->routines[name][problem->work->size == sizeof(double)];
}

static void copy_rows(const Work *work, char *to, int64_t to_pitch, const char *from, int64_t rows,
                      int64_t columns)
{
    for (int64_t row = 0; row < rows; row++)
        memcpy(to + 2 * work->size * row * to_pitch, from + 2 * work->size * row * work->pitch,
               (size_t)(2 * work->size * columns));
}

static int64_t find_pivots(const Problem *problem)
{
    const Work *work = problem->work;
    int64_t info = 0;
    ((Getrf *)routine(problem, COMPLEX_GETRF))(&work->rows, &work->rows, problem->a, &work->pitch,
                                               problem->integers, &info);
    for (int64_t i = 0; i < 2 * work->rows; i++) {
        int64_t row = i / 2, other = library_find()->has_long_integers
                                         ? ((int64_t *)problem->integers)[row]
                                         : ((int32_t *)problem->integers)[row];
        double part = real_at(work->size, problem->a, 2 * row * work->pitch + i);
        set_real(work->size, problem->values, i, other == row + 1 ? part : -part);
    }
    return min_i64(info, 0);
}

/* What lies under R's diagonal has no meaning. */
static int64_t reflect(const Problem *problem)
{
    const Work *work = problem->work;
    int64_t info = 0, steps = min_i64(work->rows, work->columns);
    ((Gelqf *)routine(problem, COMPLEX_GELQF))(&work->columns, &work->rows, problem->a,
                                               &work->pitch, problem->reals, problem->room,
                                               &problem->room_size, &info);
    copy_rows(work, problem->right, work->columns, problem->a, work->right_rows, work->columns);
    copy_rows(work, problem->left, work->left_columns, problem->a, work->rows, steps);
    ((Unglq *)routine(problem, COMPLEX_UNGLQ))(&work->left_columns, &work->rows, &steps,
                                               problem->left, &work->left_columns, problem->reals,
                                               problem->room, &problem->room_size, &info);
    return info;
}

/* The vectors come as the conjugates of rows. */
static int64_t find_eigenvalues(const Problem *problem)
{
    const Work *work = problem->work;
    int64_t info = 0, integer_count = 8 * work->rows;
    ((Heevd *)routine(problem, COMPLEX_HEEVD))("V", "U", &work->rows, problem->a, &work->pitch,
                                               problem->values, problem->room, &problem->room_size,
                                               problem->reals, &problem->room_size,
                                               problem->integers, &integer_count, &info, 1, 1);
    copy_rows(work, problem->left, work->rows, problem->a, work->rows, work->rows);
    return info;
}

static int64_t find_singular_values(const Problem *problem)
{
    const Work *work = problem->work;
    int64_t info = 0;
    ((Gesdd *)routine(problem, COMPLEX_GESDD))(
        work->is_full ? "A" : "S", &work->columns, &work->rows, problem->a, &work->pitch,
        problem->values, problem->right, &work->columns, problem->left, &work->left_columns,
        problem->room, &problem->room_size, problem->reals, problem->integers, &info, 1);
    return info;
}

/* LAPACK may never return from any other. */
static bool is_finite(const Work *work, const char *a)
{
    double flaw = 0;
    for (int64_t row = 0; row < work->rows; row++) {
        for (int64_t i = 0; i < 2 * work->columns; i++)
            flaw += real_at(work->size, a, 2 * row * work->pitch + i) * 0;
    }
    return flaw == 0;
}

static void factor_each(Problem problem, void *const *memory)
{
    static int64_t (*const methods[])(const Problem *) = {find_pivots, reflect, find_eigenvalues,
                                                          find_singular_values};
    const Work *work = problem.work;
    int64_t counts[] = {2 * work->rows * work->pitch, work->values_pitch,
                        2 * work->rows * work->left_columns, 2 * work->right_rows * work->columns};
    char **places[] = {&problem.a, &problem.values, &problem.left, &problem.right};
    for (int64_t matrix = 0; matrix < work->matrices; matrix++) {
        for (size_t i = MATRICES; i <= RIGHT; i++)
            *places[i] = (char *)memory[i] + matrix * counts[i] * work->size;
        memset(problem.values, 0, (size_t)(counts[VALUES] * work->size));
        bool is_sound = is_finite(work, problem.a) && methods[work->factoring](&problem) == 0;
        for (size_t i = VALUES; !is_sound && i <= RIGHT; i++) {
            for (int64_t at = 0; at < counts[i]; at++)
                set_real(work->size, *places[i], at, NAN);
        }
    }
}

static clave_status factor_all(const void *settings, void *const *memory)
{
    enum { FOR_EACH_ROW = 160 };
    const Work *work = settings;
    int64_t steps = min_i64(work->rows, work->columns), longer = max_i64(work->rows, work->columns);
    int64_t squares = work->factoring >= FACTORING_EIGH ? 3 * steps * steps + steps * longer : 0;
    Problem problem = {work, .room_size = min_i64(INT32_MAX, squares + FOR_EACH_ROW * longer)};
    problem.room = malloc((size_t)(2 * problem.room_size * work->size));
    problem.reals = malloc((size_t)(2 * problem.room_size * work->size));
    problem.integers = malloc((size_t)steps * 8 * sizeof(int64_t));
    bool has_memory = problem.room && problem.reals && problem.integers;
    library_hold_threads();
    if (has_memory)
        factor_each(problem, memory);
    library_release_threads();
    free(problem.room);
    free(problem.reals);
    free(problem.integers);
    return has_memory ? CLAVE_OK : FAIL_NO_MEMORY();
}

/* ---- The algorithm --------------------------------------------------------------------------- */

static void plan_factoring(Job *job)
{
    static const char *const names[] = {"getrf", "gelqf", "heevd", "gesdd"};
    if (!job->target->lapack || !library_find())
        source_span_fail(job->arena, job->node->span,
                         "for complex matrices this needs LAPACK; " LAPACK_REMEDY);
    clave_type type = job->node->type;
    Work work = *(const Work *)job->node->settings;
    Stack a = stack_copy_of(job, 0),
          values = stack_scratch(job, type, 1, matrix_columns(job->node));
    work.matrices = matrix_count(job->node);
    work.size = type_info[type].size;
    work.pitch = a.row_step / 2;
    work.values_pitch = values.row_step;
    int64_t counts[] = {work.rows * work.left_columns, work.right_rows * work.columns};
    PlanBuffer *vectors[MAX_BYPRODUCTS];
    for (size_t i = 0; i < MAX_BYPRODUCTS; i++)
        vectors[i] = job_byproduct(job, i)
                         ? job_byproduct(job, i)
                         : job_scratch(job, type, 2 * work.matrices * counts[i] + 1);
    job_call_host(job, (Step){"LAPACK", .summary = names[work.factoring]}, factor_all, &work,
                  sizeof work,
                  (LaunchArgument[]){FOR_HOST("a", a.buffer, ACCESS_READS),
                                     FOR_HOST("values", values.buffer, ACCESS_WRITES),
                                     FOR_HOST("left", vectors[0], ACCESS_WRITES),
                                     FOR_HOST("right", vectors[1], ACCESS_WRITES),
                                     {0}});
    stack_store(job, values);
}

static Node *from_rows(Builder *builder, Node *rows)
{
    Shape pairs = matrix_shape(rows, matrix_rows(rows), matrix_columns(rows) / 2);
    builder_add_axis(builder, &pairs, 2);
    return complex_from_interleaved(builder, builder_reshape(builder, rows, &pairs));
}

/* With no elements, they are those of a real matrix. */
static Spectrum empty_factors(Builder *builder, Factoring factoring, Node *a, bool is_full)
{
    Node *real = a->operands[REAL];
    if (factoring == FACTORING_LU)
        return (Spectrum){.values = builder_cast(builder, pivots_of(builder, real), a->type)};
    Qr qr = qr_of(builder, real, is_full);
    Spectrum factors = factoring == FACTORING_QR ? (Spectrum){qr.q, NULL, qr.r}
                                                 : singular_values_of(builder, real, is_full);
    return (Spectrum){builder_cast(builder, factors.left, a->type), factors.values,
                      builder_cast(builder, factors.right, a->type)};
}

Spectrum complex_factors_of(Builder *builder, Factoring factoring, Node *a, bool is_full)
{
    static const Algorithm factoring_on_host = {
        plan_factoring, .operations = count_cubic_operations, .cut = stack_cut};
    if (shape_size(&a->shape) == 0)
        return empty_factors(builder, factoring, a, is_full);
    Work work = {factoring, is_full, .rows = matrix_rows(a), .columns = matrix_columns(a)};
    size_results(&work);
    int64_t steps = min_i64(work.rows, work.columns);
    if (steps > LONGEST_FOR_LAPACK || work.rows * work.columns > INT32_MAX / 4)
        BUILDER_FAIL(builder,
                     "the matrix is past the limit of %d rows and columns, or of 2^29 elements",
                     LONGEST_FOR_LAPACK);
    Shape shapes[] = {matrix_shape(a, work.rows, 2 * work.columns),
                      matrix_shape(a, 1, factoring == FACTORING_LU ? 2 * steps : steps),
                      matrix_shape(a, work.rows, 2 * work.left_columns),
                      matrix_shape(a, work.right_rows, 2 * work.columns)};
    Node *rows = builder_reshape(builder, complex_interleaved(builder, a), &shapes[MATRICES]);
    Node *values = builder_algorithm_with(builder, &factoring_on_host, &work, sizeof work,
                                          rows->type, &shapes[VALUES], &rows, 1);
    Spectrum factors = {
        from_rows(builder, builder_byproduct(builder, values, 0, rows->type, &shapes[LEFT])),
        factoring == FACTORING_LU ? from_rows(builder, values) : values,
        from_rows(builder, builder_byproduct(builder, values, 1, rows->type, &shapes[RIGHT]))};
    if (factoring == FACTORING_QR)
        factors.right = DECOMPOSE(builder, "triu(r)", {"r", factors.right});
    if (factoring == FACTORING_EIGH)
        factors.left = matrices_adjoint(builder, factors.left);
    return factors;
}
