/* Each core makes a block of the result, on a thread of Clave's own; see library_hold_threads. */
#include "ops/product/blas.h"

#include "core/integer.h"
#include "ops/product/library.h"

enum { FEWEST_PRODUCTS = 1 << 27, FEWEST_PRODUCTS_FOR_A_THREAD = 1 << 24, BLOCK_STEP = 16 };

typedef void Gemm(const char *, const char *, const int64_t *m, const int64_t *n, const int64_t *k,
                  const void *alpha, const void *a, const int64_t *, const void *b, const int64_t *,
                  const void *beta, void *c, const int64_t *, size_t, size_t);

typedef struct Work {
    Stack a, b, c; /* the last has its columns together, as Fortran wants */
    int64_t matrices, down, across, threads;
    bool is_double, subtracts;
} Work;

typedef struct Run {
    const Work *work;
    void *const *memory;
} Run;

static bool is_by_columns(Stack stack)
{
    return stack.row_step == 1 && stack.column_step >= stack.rows && stack.column_step <= INT32_MAX;
}

bool blas_can_read(Stack stack)
{
    return stack.buffer && (is_by_columns(stack) || is_by_columns(stack_transposed(stack)));
}

bool blas_suits(const Job *job, ProductSizes sizes)
{
    const Target *target = job->target;
    clave_type type = job->node->operands[0]->type;
    return target->lapack && target->blas_length && (type == CLAVE_F32 || type == CLAVE_F64) &&
           min_i64(min_i64(sizes.m, sizes.n), sizes.k) >= target->blas_length &&
           max_i64(max_i64(sizes.m, sizes.n), sizes.k) <= INT32_MAX / 2 &&
           saturated_product(sizes.matrices * sizes.m * sizes.n, sizes.k) >= FEWEST_PRODUCTS &&
           library_find() && library_find()->is_openblas;
}

static void *place_of(const Run *run, size_t argument, Stack stack, int64_t matrix)
{
    int64_t size = run->work->is_double ? sizeof(double) : sizeof(float);
    return (char *)run->memory[argument] + (stack.offset + matrix * stack.matrix_step) * size;
}

static void multiply_block(const Run *run, int64_t matrix, Stack a, Stack b, Stack c)
{
    static const float singles[] = {1, 0, -1, 1};
    static const double doubles[] = {1, 0, -1, 1};
    const Work *work = run->work;
    size_t alpha = work->subtracts ? 2 : 0;
    bool is_plain[] = {is_by_columns(a), is_by_columns(b)};
    ((Gemm *)library_find()->routines[ROUTINE_GEMM][work->is_double])(
        is_plain[0] ? "N" : "T", is_plain[1] ? "N" : "T", &c.rows, &c.columns, &a.columns,
        work->is_double ? (const void *)&doubles[alpha] : &singles[alpha],
        place_of(run, 0, a, matrix), is_plain[0] ? &a.column_step : &a.row_step,
        place_of(run, 1, b, matrix), is_plain[1] ? &b.column_step : &b.row_step,
        work->is_double ? (const void *)&doubles[alpha + 1] : &singles[alpha + 1],
        place_of(run, 2, c, matrix), &c.column_step, 1, 1);
}

static int64_t block_start(int64_t length, int64_t block, int64_t blocks)
{
    return min_i64(length, BLOCK_STEP * share_start(divide_up(length, BLOCK_STEP), block, blocks));
}

static void multiply_share(void *state, size_t thread)
{
    const Run *run = state;
    const Work *work = run->work;
    int64_t blocks = work->down * work->across, terms = work->a.columns;
    for (int64_t task = (int64_t)thread; task < work->matrices * blocks; task += work->threads) {
        int64_t row = task % work->down, column = task % blocks / work->down;
        int64_t top = block_start(work->c.rows, row, work->down);
        int64_t left = block_start(work->c.columns, column, work->across);
        int64_t rows = block_start(work->c.rows, row + 1, work->down) - top;
        int64_t columns = block_start(work->c.columns, column + 1, work->across) - left;
        multiply_block(run, task / blocks, stack_part(work->a, top, 0, rows, terms),
                       stack_part(work->b, 0, left, terms, columns),
                       stack_part(work->c, top, left, rows, columns));
    }
}

static clave_status multiply(const void *settings, void *const *memory)
{
    Run run = {settings, memory};
    library_hold_threads();
    system_run_parallel((size_t)run.work->threads, multiply_share, &run);
    library_release_threads();
    return CLAVE_OK;
}

/* A block for each thread, as nearly square as can be; or whole matrices, if there are plenty. */
static void choose_blocks(Work *work)
{
    int64_t blocks =
        32 * work->matrices >= 31 * round_up(work->matrices, work->threads) ? 1 : work->threads;
    work->down = 1;
    for (int64_t down = 2; down <= blocks; down++) {
        if (blocks % down == 0 && down * work->down * work->c.columns <= blocks * work->c.rows)
            work->down = down;
    }
    work->across = blocks / work->down;
}

void blas_multiply(Job *job, Stack a, Stack b, Stack c, bool subtracts, const char *summary)
{
    if (!is_by_columns(c)) {
        blas_multiply(job, stack_transposed(b), stack_transposed(a), stack_transposed(c), subtracts,
                      summary);
        return;
    }
    Work work = {a,
                 b,
                 c,
                 matrix_count(job->node),
                 .is_double = job->node->type == CLAVE_F64,
                 .subtracts = subtracts};
    int64_t products = saturated_product(work.matrices * c.rows * c.columns, a.columns);
    work.threads = max_i64(
        1, min_i64(job->target->compute_units, divide_up(products, FEWEST_PRODUCTS_FOR_A_THREAD)));
    choose_blocks(&work);
    int64_t bytes = work.matrices * type_info[job->node->type].size;
    Step step = {"OpenBLAS", .summary = summary,
                 .bytes_read = bytes * a.columns * (c.rows + c.columns),
                 .bytes_written = bytes * c.rows * c.columns};
    job_call_host(job, step, multiply, &work, sizeof work,
                  (LaunchArgument[]){FOR_HOST("a", a.buffer, ACCESS_READS),
                                     FOR_HOST("b", b.buffer, ACCESS_READS),
                                     FOR_HOST("c", c.buffer, ACCESS_READS | ACCESS_WRITES),
                                     {0}});
}
