/* A CPU's product of one row by a matrix, which is read once and so not packed. A core takes memory
 * fastest as several streams, and each vector of the row then serves several of the matrix. */
#include "ops/product/cores.cl"

/* So many terms go into a running sum before that joins a total, which keeps errors small. */
#define BLOCK_TERMS (32 * WIDTH)

INLINE T multiply_columns(OPERANDS, Task task, Index left)
{
    T totals[WIDTH], sums[WIDTH];
    UNROLLED (i, WIDTH)
        totals[i] = 0;
    Index term = task.first;
    while (task.end - term >= WIDTH) {
        UNROLLED (i, WIDTH)
            sums[i] = 0;
        for (const Index end = term + MIN(task.end - term, BLOCK_TERMS); end - term >= WIDTH;
             term += WIDTH) {
            const T a = load_a(OPERANDS_PASSED, task.matrix, 0, term, WIDTH);
            UNROLLED (i, WIDTH)
                sums[i] = multiply_add(a,
                                       load_b(OPERANDS_PASSED, task.matrix, term,
                                              MIN(left + i, task.right - 1), WIDTH),
                                       sums[i]);
        }
        UNROLLED (i, WIDTH)
            totals[i] += sums[i];
    }
    const int lanes = task.end - term;
    for (int i = 0; lanes && i < WIDTH; i++)
        totals[i] += first_lanes(
            load_a(OPERANDS_PASSED, task.matrix, 0, term, lanes) *
                load_b(OPERANDS_PASSED, task.matrix, term, MIN(left + i, task.right - 1), lanes),
            lanes);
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
