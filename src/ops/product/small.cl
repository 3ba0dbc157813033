/* A CPU's product whose result has only ROWS rows of SMALL_COLUMNS, and so needs no packing. Its
 * operands' hooks take single elements. */
#include "ops/product/cores.cl"

INLINE void add_terms(OPERANDS, Index matrix, Index first, int terms, T *totals)
{
    T sums[ROWS] = {0};
    for (int term = 0; term < terms; term++) {
        Lanes b = {0};
        UNROLLED (column, SMALL_COLUMNS)
            b.each[column] = load_b(OPERANDS_PASSED, matrix, first + term, column);
        UNROLLED (row, ROWS)
            sums[row] =
                multiply_add(load_a(OPERANDS_PASSED, matrix, row, first + term), b.all, sums[row]);
    }
    UNROLLED (row, ROWS)
        totals[row] += sums[row];
}

INLINE void multiply_task(OPERANDS, SIZES, bool a_runs_down, bool b_runs_down, Task task,
                          global ELEMENT *room, long strips_size)
{
    T totals[ROWS] = {0};
    n = SMALL_COLUMNS;
    if (SMALL_TERMS)
        add_terms(OPERANDS_PASSED, task.matrix, 0, SMALL_TERMS, totals);
    for (Index first = task.first; !SMALL_TERMS && first < task.end; first += DEPTH)
        add_terms(OPERANDS_PASSED, task.matrix, first, MIN(task.end - first, DEPTH), totals);
    UNROLLED (row, ROWS)
        deliver(OPERANDS_PASSED, SIZES_PASSED, task, row, 0, totals[row]);
}
