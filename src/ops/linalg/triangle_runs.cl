/* A CPU's forward substitution in a lower triangle of up to LEAF rows, for a few columns at a time.
 */
#include "ops/linalg/triangle.cl"

#define SOLVED_VECTORS (SOLVED_COLUMNS / WIDTH)

/* The rest of the last vector is 0. */
INLINE T gather(global const ELEMENT *from, long step, int lanes)
{
    if (step == 1)
        return load_vector(from);
    Lanes some;
    UNROLLED (lane, WIDTH)
        some.each[lane] = lane < lanes ? from[lane * step] : 0;
    return some.all;
}

INLINE void scatter(global ELEMENT *to, long step, int lanes, T value)
{
    const Lanes some = {value};
    if (step == 1)
        store_vector(to, first_lanes(value, lanes));
    UNROLLED (lane, WIDTH) {
        if (step != 1 && lane < lanes)
            to[lane * step] = some.each[lane];
    }
}

KERNEL(1)
void substitute(HOOKS, STACK(lower), STACK(b), Index side, Index columns, Index diagonal,
                Index tasks)
{
    ELEMENT triangle[PACKED(LEAF, 0)];
    T x[LEAF][SOLVED_VECTORS];
    const Index each = DIVIDE_UP(columns, SOLVED_COLUMNS);
    Index held = -1;
    EACH_GROUP_TASK (task, tasks) {
        const Index matrix = task / each, left = (task - matrix * each) * SOLVED_COLUMNS;
        const int count = MIN(columns - left, SOLVED_COLUMNS);
        for (int row = 0; matrix != held && row < side; row++) {
            for (int column = 0; column < row; column++)
                triangle[PACKED(row, column)] = *PLACE(lower, matrix, row, column);
            triangle[PACKED(row, row)] =
                on_diagonal(HOOKED, *PLACE(lower, matrix, row, row), diagonal);
        }
        held = matrix;
        for (int row = 0; row < side; row++) {
            UNROLLED (v, SOLVED_VECTORS) {
                x[row][v] = v * WIDTH < count ? gather(PLACE(b, matrix, row, left + v * WIDTH),
                                                       b_column_step, count - v * WIDTH)
                                              : (T)0;
            }
        }
        for (int row = 0; row < side; row++) {
            T rest[SOLVED_VECTORS];
            UNROLLED (v, SOLVED_VECTORS)
                rest[v] = x[row][v];
            for (int known = 0; known < row; known++) {
                UNROLLED (v, SOLVED_VECTORS)
                    rest[v] = multiply_add(-triangle[PACKED(row, known)], x[known][v], rest[v]);
            }
            UNROLLED (v, SOLVED_VECTORS)
                x[row][v] =
                    diagonal == DIAGONAL_OF_ONES ? rest[v] : rest[v] / triangle[PACKED(row, row)];
        }
        for (int row = 0; row < side; row++) {
            for (int v = 0; v * WIDTH < count; v++)
                scatter(PLACE(b, matrix, row, left + v * WIDTH), b_column_step, count - v * WIDTH,
                        x[row][v]);
        }
    }
}
