/* A GPU's forward substitution in a lower triangle of up to LEAF rows. A group is a square of
 * work-items, each with four rows of one column. */
#include "ops/linalg/triangle.cl"

/* The triangle lies in squares of four by four, a row of those after another. */
#define SQUARES PACKED(LEAF_SIDE, 0)

INLINE void load_triangle(HOOKS, STACK(lower), Index matrix, int side, int diagonal,
                          local ELEMENT *squares)
{
    const int y = get_local_id(0) / LEAF_SIDE, x = get_local_id(0) % LEAF_SIDE;
    ELEMENT stored[4][4];
    UNROLLED (i, 16) {
        const int row = i / 4 * LEAF_SIDE + y, term = i % 4 * LEAF_SIDE + x;
        stored[i / 4][i % 4] =
            i % 4 <= i / 4 && row < side && term <= row ? *PLACE(lower, matrix, row, term) : 0;
    }
    UNROLLED (i, 16) {
        const int row = i / 4 * LEAF_SIDE + y, term = i % 4 * LEAF_SIDE + x;
        ELEMENT value = stored[i / 4][i % 4];
        if (i % 4 == i / 4 && x == y)
            value = row < side ? on_diagonal(HOOKED, value, diagonal) : 1;
        if (i % 4 <= i / 4 && term <= row)
            squares[16 * PACKED(row / 4, term / 4) + row % 4 * 4 + term % 4] = value;
    }
}

KERNEL(LEAF_SIDE *LEAF_SIDE)
void substitute(HOOKS, STACK(lower), STACK(b), Index side, Index columns, Index diagonal,
                Index tasks)
{
    local ELEMENT squares[16 * SQUARES] __attribute__((aligned(16))), solved[2][4][LEAF_SIDE];
    const int y = get_local_id(0) / LEAF_SIDE, x = get_local_id(0) % LEAF_SIDE;
    const Index each = DIVIDE_UP(columns, LEAF_SIDE), matrix = get_group_id(0) / each;
    const Index column = (get_group_id(0) - matrix * each) * LEAF_SIDE + x;
    ELEMENT own[4];
    UNROLLED (i, 4)
        own[i] = 4 * y + i < side && column < columns ? *PLACE(b, matrix, 4 * y + i, column) : 0;
    load_triangle(HOOKED, STACK_PASSED(lower), matrix, side, diagonal, squares);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int turn = 0; 4 * turn < side; turn++) {
        ELEMENT square[4][4];
        UNROLLED (i, 16)
            square[i / 4][i % 4] = y >= turn ? squares[16 * PACKED(y, turn) + i] : 0;
        if (y == turn) {
            UNROLLED (i, 4) {
                UNROLLED (j, 4)
                    own[i] = j < i ? less_product(own[i], square[i][j], own[j]) : own[i];
                if (diagonal != DIAGONAL_OF_ONES && column < columns)
                    own[i] /= square[i][i];
                solved[turn % 2][i][x] = own[i];
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        if (y > turn) {
            UNROLLED (i, 16)
                own[i % 4] =
                    less_product(own[i % 4], square[i % 4][i / 4], solved[turn % 2][i / 4][x]);
        }
    }
    UNROLLED (i, 4) {
        if (4 * y + i < side && column < columns)
            *PLACE(b, matrix, 4 * y + i, column) = own[i];
    }
}
