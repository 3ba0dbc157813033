/* A GPU's Cholesky factor of a block of up to LEAF rows. A group is a square of work-items, each
 * with four by four elements that are spread over the block. A column is divided by its root only
 * at the end. */
#include "ops/linalg/triangle.cl"

KERNEL(LEAF_SIDE *LEAF_SIDE)
void factor_block(HOOKS, STACK(a), Index side, Index matrices)
{
    local ELEMENT columns[2][LEAF], squares[LEAF];
    const int y = get_local_id(0) / LEAF_SIDE, x = get_local_id(0) % LEAF_SIDE;
    const Index matrix = get_group_id(0);
    ELEMENT own[4][4];
    UNROLLED (i, 4) {
        UNROLLED (j, i + 1) {
            const int row = i * LEAF_SIDE + y, column = j * LEAF_SIDE + x;
            own[i][j] = row < side && column <= row ? *PLACE(a, matrix, row, column) : 0;
        }
    }
    UNROLLED (quarter, 4) {
        const int first = quarter * LEAF_SIDE;
        for (int known = first; known < MIN(first + LEAF_SIDE, side); known++) {
            local ELEMENT *column = columns[known % 2];
            UNROLLED (i, 4) {
                if (i >= quarter && first + x == known)
                    column[i * LEAF_SIDE + y] = own[i][quarter];
            }
            barrier(CLK_LOCAL_MEM_FENCE);
            const ELEMENT square = column[known], inverse = 1 / square;
            if (get_local_id(0) == 0)
                squares[known] = square;
            UNROLLED (j, 4) {
                if (j < quarter || j * LEAF_SIDE + x <= known)
                    continue;
                const ELEMENT ratio = isinf(inverse) ? column[j * LEAF_SIDE + x] / square
                                                     : column[j * LEAF_SIDE + x] * inverse;
                UNROLLED (i, 4) {
                    if (i >= j)
                        own[i][j] = less_product(own[i][j], column[i * LEAF_SIDE + y], ratio);
                }
            }
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLLED (j, 4) {
        const int column = j * LEAF_SIDE + x;
        const ELEMENT square = column < side ? squares[column] : 1, root = sqrt(square);
        if (y == 0 && square <= 0)
            REFUSE_INDEFINITE();
        UNROLLED (i, 4) {
            const int row = i * LEAF_SIDE + y;
            if (i >= j && row < side && column <= row)
                *PLACE(a, matrix, row, column) = row == column ? root : own[i][j] / root;
        }
    }
}
