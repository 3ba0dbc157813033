/* A CPU's Cholesky factor of a block of up to LEAF rows, a column at a time. */
#include "ops/linalg/triangle.cl"

KERNEL(1)
void factor_block(HOOKS, STACK(a), Index side, Index matrices)
{
    ELEMENT triangle[PACKED(LEAF, 0)], column_of[LEAF];
    EACH_GROUP_TASK (matrix, matrices) {
        for (int row = 0; row < side; row++) {
            for (int column = 0; column <= row; column++)
                triangle[PACKED(row, column)] = *PLACE(a, matrix, row, column);
        }
        for (int column = 0; column < side; column++) {
            const ELEMENT square = triangle[PACKED(column, column)], root = sqrt(square);
            if (square <= 0)
                REFUSE_INDEFINITE();
            for (int row = column; row < side; row++)
                *PLACE(a, matrix, row, column) = column_of[row] =
                    row == column ? root : triangle[PACKED(row, column)] / root;
            for (int row = column + 1; row < side; row++) {
                for (int later = column + 1; later <= row; later++)
                    triangle[PACKED(row, later)] -= column_of[row] * column_of[later];
            }
        }
    }
}
