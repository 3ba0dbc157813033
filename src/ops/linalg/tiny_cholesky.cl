#include "ops/linalg/tiny.cl"

KERNEL(TINY_GROUP)
void cholesky(TINY)
{
    EACH_LANE_OF_TASKS (first) {
        Cell a[SIDE][SIDE];
        Choice is_indefinite = 0;
        load_square(TINY_PASSED, first, 1, true, a);
        UNROLLED (i, SIDE) {
            UNROLLED (j, SIDE) {
                if (j > i)
                    continue;
                Number rest = a[i][j].all;
                UNROLLED (k, SIDE) {
                    if (k < j)
                        rest -= a[i][k].all * a[j][k].all;
                }
                if (j == i)
                    is_indefinite |= rest <= 0;
                a[i][j].all = j == i ? sqrt(rest) : rest / a[j][j].all;
            }
        }
        if (IN_ANY_LANE(is_indefinite))
            REFUSE_INDEFINITE();
        store_rows(TINY_PASSED, first, SIDE, (const Cell *)a);
    }
}
