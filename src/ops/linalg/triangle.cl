/* Forward substitution in a lower triangle of up to LEAF rows, for a few columns at a time. */
#include "ops/linalg/team.cl"

enum { DIAGONAL_STORED, DIAGONAL_OF_ONES, DIAGONAL_HALVED };
#define SOLVED_COLUMNS (SOLVED_VECTORS * WIDTH)

/* A halved one is that of a product of reflectors, in which 0 stands for none. */
INLINE ELEMENT on_diagonal(ELEMENT stored, int diagonal)
{
    return diagonal == DIAGONAL_STORED                   ? stored
           : diagonal == DIAGONAL_OF_ONES || stored == 0 ? 1
                                                         : stored / 2;
}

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

KERNEL(LEAF_TEAM)
void substitute(HOOKS, STACK(lower), STACK(b), Index side, Index columns, Index diagonal,
                Index tasks)
{
    local ELEMENT triangle[PACKED(LEAF, 0)];
    local T x[SOLVED_VECTORS][LEAF + 1];
    const int item = get_local_id(0), team = LEAF_TEAM;
    const Index each = DIVIDE_UP(columns, SOLVED_COLUMNS);
    Index held = -1;
    EACH_GROUP_TASK (task, tasks) {
        const Index matrix = task / each, left = (task - matrix * each) * SOLVED_COLUMNS;
        const int count = MIN(columns - left, SOLVED_COLUMNS);
        EACH_SHARE (row, 0, side) {
            for (int column = 0; matrix != held && column <= row; column++) {
                const ELEMENT stored = *PLACE(lower, matrix, row, column);
                triangle[PACKED(row, column)] =
                    column < row ? stored : on_diagonal(stored, diagonal);
            }
#ifdef REFUSE_SINGULAR
            if (triangle[PACKED(row, row)] == 0)
                REFUSE_SINGULAR();
#endif
            UNROLLED (v, SOLVED_VECTORS) {
                x[v][row] = v * WIDTH < count ? gather(PLACE(b, matrix, row, left + v * WIDTH),
                                                       b_column_step, count - v * WIDTH)
                                              : (T)0;
            }
        }
        held = matrix;
        barrier(CLK_LOCAL_MEM_FENCE);
        /* The first work-item has just finished with the row that is next. */
        for (int known = 0; known < side; known++) {
            UNROLLED (v, SOLVED_VECTORS) {
                if (item == 0 && diagonal != DIAGONAL_OF_ONES && v * WIDTH < count)
                    x[v][known] /= triangle[PACKED(known, known)];
            }
            barrier(CLK_LOCAL_MEM_FENCE);
            T solved[SOLVED_VECTORS];
            UNROLLED (v, SOLVED_VECTORS)
                solved[v] = x[v][known];
            EACH_SHARE (row, known + 1, side) {
                UNROLLED (v, SOLVED_VECTORS)
                    x[v][row] = multiply_add(-triangle[PACKED(row, known)], solved[v], x[v][row]);
            }
        }
        EACH_SHARE (row, 0, side) {
            for (int v = 0; v * WIDTH < count; v++)
                scatter(PLACE(b, matrix, row, left + v * WIDTH), b_column_step, count - v * WIDTH,
                        x[v][row]);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}
