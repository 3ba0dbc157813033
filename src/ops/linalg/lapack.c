/* Fortran sees each matrix transposed. So its left singular vectors are the right ones, and it
 * reads the lower triangle as the upper. */
#include "ops/linalg/lapack.h"

#include "core/error.h"
#include "core/integer.h"
#include "ops/product/library.h"
#include "ops/product/stack.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum {
    SHORTEST_FOR_ITS_THREADS = 256,
    FEWEST_OPERATIONS_FOR_A_THREAD = 1 << 15,
    TRANSPOSED_SIDE = 32
};
enum { MATRICES, VALUES, LEFT, RIGHT };

typedef void Syevd(const char *, const char *, const int64_t *n, void *a, const int64_t *, void *w,
                   void *work, const int64_t *, void *integers, const int64_t *, int64_t *info,
                   size_t, size_t);
typedef void Gesdd(const char *, const int64_t *m, const int64_t *n, void *a, const int64_t *,
                   void *s, void *u, const int64_t *, void *vt, const int64_t *, void *work,
                   const int64_t *, void *integers, int64_t *info, size_t);

typedef struct Work {
    int64_t matrices, side, size, threads;
    int64_t pitch, values_pitch;
    bool is_symmetric, wants_vectors;
} Work;

typedef struct Run {
    const Work *work;
    void *const *memory;
    atomic_bool lacks_memory;
} Run;

/* Where one matrix's arrays are. */
typedef struct Problem {
    char *a, *values, *left, *right;
} Problem;

/* LAPACK may never return from any other. */
static bool is_finite(const Work *work, const char *a)
{
    double flaw = 0;
    for (int64_t row = 0; row < work->side; row++) {
        for (int64_t column = 0; column < (work->is_symmetric ? row + 1 : work->side); column++)
            flaw += real_at(work->size, a, row * work->pitch + column) * 0;
    }
    return flaw == 0;
}

static void fill_with_nan(const Work *work, Problem problem)
{
    for (int64_t i = 0; i < work->side; i++)
        set_real(work->size, problem.values, i, NAN);
    for (int64_t i = 0; problem.left && i < work->side * work->side; i++) {
        set_real(work->size, problem.left, i, NAN);
        set_real(work->size, problem.right ? problem.right : problem.left, i, NAN);
    }
}

static void transpose_vectors(const Work *work, Problem problem)
{
    for (int64_t first = 0; first < work->side; first += TRANSPOSED_SIDE) {
        for (int64_t row = 0; row < work->side; row++) {
            for (int64_t column = first; column < min_i64(first + TRANSPOSED_SIDE, work->side);
                 column++)
                set_real(work->size, problem.left, row * work->side + column,
                         real_at(work->size, problem.a, column * work->pitch + row));
        }
    }
}

/* The documented least, and room for blocks. */
static int64_t count_room(const Work *work)
{
    enum { FOR_EACH_ROW = 160 };
    int64_t squares = !work->wants_vectors ? 0 : work->is_symmetric ? 2 : 4;
    return (squares * work->side + FOR_EACH_ROW) * work->side;
}

static int64_t count_integers(const Work *work)
{
    return 8 * work->side;
}

static bool solve(const Work *work, Problem problem, void *room, void *integers)
{
    const Library *library = library_find();
    bool is_double = work->size == sizeof(double);
    int64_t info = 0, room_size = count_room(work), integer_count = count_integers(work);
    if (work->is_symmetric)
        ((Syevd *)library->routines[ROUTINE_SYEVD][is_double])(
            work->wants_vectors ? "V" : "N", "U", &work->side, problem.a, &work->pitch,
            problem.values, room, &room_size, integers, &integer_count, &info, 1, 1);
    else
        ((Gesdd *)library->routines[ROUTINE_GESDD][is_double])(
            work->wants_vectors ? "A" : "N", &work->side, &work->side, problem.a, &work->pitch,
            problem.values, problem.right, &work->side, problem.left, &work->side, room, &room_size,
            integers, &info, 1);
    if (work->is_symmetric && problem.left)
        transpose_vectors(work, problem);
    return info == 0;
}

static Problem problem_of(const Run *run, int64_t matrix)
{
    const Work *work = run->work;
    int64_t bytes = matrix * work->size, of_vectors = bytes * work->side * work->side;
    char *left = run->memory[LEFT], *right = run->memory[RIGHT];
    return (Problem){(char *)run->memory[MATRICES] + bytes * work->side * work->pitch,
                     (char *)run->memory[VALUES] + bytes * work->values_pitch,
                     left ? left + of_vectors : NULL, right ? right + of_vectors : NULL};
}

static void solve_share(void *state, size_t thread)
{
    Run *run = state;
    const Work *work = run->work;
    void *room = malloc((size_t)(count_room(work) * work->size));
    void *integers = malloc((size_t)count_integers(work) * sizeof(int64_t));
    int64_t end = share_start(work->matrices, (int64_t)thread + 1, work->threads);
    if (!room || !integers)
        run->lacks_memory = true;
    for (int64_t i = share_start(work->matrices, (int64_t)thread, work->threads);
         room && integers && i < end; i++) {
        Problem problem = problem_of(run, i);
        memset(problem.values, 0, (size_t)(work->values_pitch * work->size));
        if (!is_finite(work, problem.a) || !solve(work, problem, room, integers))
            fill_with_nan(work, problem);
    }
    free(room);
    free(integers);
}

static clave_status solve_all(const void *settings, void *const *memory)
{
    Run run = {settings, memory};
    bool holds = run.work->threads > 1 || run.work->side < SHORTEST_FOR_ITS_THREADS;
    if (holds)
        library_hold_threads();
    system_run_parallel((size_t)run.work->threads, solve_share, &run);
    if (holds)
        library_release_threads();
    return run.lacks_memory ? FAIL_NO_MEMORY() : CLAVE_OK;
}

static int64_t count_threads(const Work *work)
{
    int64_t processors = (int64_t)system_processor_count();
    if (!library_find()->is_openblas ||
        (work->side >= SHORTEST_FOR_ITS_THREADS && work->matrices < processors))
        return 1;
    int64_t operations = saturated_product(work->matrices * work->side * work->side, work->side);
    return min_i64(min_i64(work->matrices, processors),
                   divide_up(operations, FEWEST_OPERATIONS_FOR_A_THREAD));
}

void lapack_plan_spectrum(Job *job, bool is_symmetric)
{
    clave_type type = job->node->type;
    Stack a = stack_copy_of(job, 0), values = stack_scratch(job, type, 1, a.rows);
    Work work = {matrix_count(job->node),
                 a.rows,
                 type_info[type].size,
                 .pitch = a.row_step,
                 .values_pitch = values.row_step,
                 .is_symmetric = is_symmetric,
                 .wants_vectors = job_byproduct(job, 0) || job_byproduct(job, 1)};
    work.threads = count_threads(&work);
    LaunchArgument buffers[MAX_HOST_BUFFERS + 1] = {
        FOR_HOST("a", a.buffer, ACCESS_READS), FOR_HOST("values", values.buffer, ACCESS_WRITES)};
    int64_t elements = work.matrices * a.rows * a.rows;
    for (size_t i = 0; work.wants_vectors && i < (is_symmetric ? 1 : 2); i++) {
        PlanBuffer *wanted = job_byproduct(job, i);
        buffers[LEFT + i] =
            FOR_HOST(i ? "right" : "left", wanted ? wanted : job_scratch(job, type, elements),
                     ACCESS_WRITES);
    }
    Step step = {"LAPACK", .summary = is_symmetric ? "syevd" : "gesdd",
                 .bytes_read = elements * work.size};
    job_call_host(job, step, solve_all, &work, sizeof work, buffers);
    stack_store(job, values);
}
