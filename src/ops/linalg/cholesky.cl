/* Cholesky's factor of a block of up to LEAF rows, a column at a time. */
#include "ops/linalg/team.cl"

KERNEL(LEAF_TEAM)
void factor_block(HOOKS, STACK(a), Index side, Index matrices)
{
    local ELEMENT triangle[PACKED(LEAF, 0)], column_of[LEAF];
    const int item = get_local_id(0), team = LEAF_TEAM;
    EACH_GROUP_TASK (matrix, matrices) {
        EACH_SHARE (row, 0, side) {
            for (int column = 0; column <= row; column++)
                triangle[PACKED(row, column)] = *PLACE(a, matrix, row, column);
        }
        for (int column = 0; column < side; column++) {
            sync_team();
            const ELEMENT square = triangle[PACKED(column, column)], root = sqrt(square);
            if (item == 0 && square <= 0)
                REFUSE_INDEFINITE();
            EACH_SHARE (row, column, side)
                *PLACE(a, matrix, row, column) = column_of[row] =
                    row == column ? root : triangle[PACKED(row, column)] / root;
            barrier(CLK_LOCAL_MEM_FENCE);
            EACH_SHARE (row, column + 1, side) {
                for (int later = column + 1; later <= row; later++)
                    triangle[PACKED(row, later)] -= column_of[row] * column_of[later];
            }
        }
    }
}
