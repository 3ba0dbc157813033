/* A CPU's product of one row by a matrix, which is read once and so not packed. A core takes memory
 * fastest as several streams, and each vector of the row then serves several of the matrix. */
#include "ops/product/cores.cl"

/* So many terms go into a running sum before that joins a total, which keeps errors small. */
#define BLOCK_TERMS (64 * WIDTH)
#define TOGETHER MIN(STREAMS, WIDTH)

INLINE T product_at(OPERANDS, Task task, Index term, Index column, int lanes, T sum)
{
    return multiply_add(
        load_a(OPERANDS_PASSED, task.matrix, 0, term, lanes),
        load_b(OPERANDS_PASSED, task.matrix, term, MIN(column, task.right - 1), lanes), sum);
}

/* Leaves each sum spread over the lanes of its total. */
INLINE void multiply_streams(OPERANDS, Task task, Index left, T *totals)
{
    Index term = task.first;
    while (task.end - term >= 2 * WIDTH) {
        T sums[TOGETHER][2] = {{0}};
        for (const Index end = term + MIN(task.end - term, BLOCK_TERMS); end - term >= 2 * WIDTH;
             term += 2 * WIDTH) {
            UNROLLED (i, 2 * TOGETHER)
                sums[i / 2][i % 2] = product_at(OPERANDS_PASSED, task, term + i % 2 * WIDTH,
                                                left + i / 2, WIDTH, sums[i / 2][i % 2]);
        }
        UNROLLED (i, TOGETHER)
            totals[i] += sums[i][0] + sums[i][1];
    }
    for (; term < task.end; term += WIDTH) {
        const int lanes = MIN(task.end - term, WIDTH);
        for (int i = 0; i < TOGETHER; i++)
            totals[i] +=
                first_lanes(product_at(OPERANDS_PASSED, task, term, left + i, lanes, 0), lanes);
    }
}

INLINE T multiply_columns(OPERANDS, Task task, Index left)
{
    T totals[WIDTH] = {0};
    for (int i = 0; i < WIDTH; i += TOGETHER)
        multiply_streams(OPERANDS_PASSED, task, left + i, totals + i);
    transpose(totals);
    UNROLLED (i, WIDTH - 1)
        totals[0] += totals[i + 1];
    return totals[0];
}

INLINE T multiply_rows(OPERANDS, Task task, const ELEMENT *a, Index first, int terms, Index column,
                       int lanes)
{
    T sums = 0;
    UNROLLED (i, STREAMS) {
        if (i < terms)
            sums = multiply_add(
                a[i], load_b(OPERANDS_PASSED, task.matrix, first + i, column, lanes), sums);
    }
    return sums;
}

INLINE void add_rows(OPERANDS, Task task, Index first, global ELEMENT *totals)
{
    const int terms = MIN(task.end - first, STREAMS), columns = task.right - task.left;
    ELEMENT a[STREAMS];
    for (int i = 0; i < terms; i++)
        a[i] = load_a(OPERANDS_PASSED, task.matrix, 0, first + i, 1).s0;
    int column = 0;
    for (; terms == STREAMS && columns - column >= WIDTH; column += WIDTH)
        store_vector(totals + column, load_vector(totals + column) +
                                          multiply_rows(OPERANDS_PASSED, task, a, first, STREAMS,
                                                        task.left + column, WIDTH));
    for (; column < columns; column += WIDTH)
        store_vector(totals + column,
                     load_vector(totals + column) + multiply_rows(OPERANDS_PASSED, task, a, first,
                                                                  terms, task.left + column,
                                                                  MIN(columns - column, WIDTH)));
}

INLINE void multiply_task(OPERANDS, SIZES, bool a_runs_down, bool b_runs_down, Task task,
                          global ELEMENT *totals, long strips_size)
{
    for (Index left = task.left; left < task.right; left += WIDTH)
        store_vector(totals + left - task.left,
                     b_runs_down ? multiply_columns(OPERANDS_PASSED, task, left) : (T)0);
    for (Index first = task.first; !b_runs_down && first < task.end; first += STREAMS)
        add_rows(OPERANDS_PASSED, task, first, totals);
    for (Index left = task.left; left < task.right; left += WIDTH)
        deliver(OPERANDS_PASSED, SIZES_PASSED, task, 0, left,
                load_vector(totals + left - task.left));
}
