/* Gaussian elimination of tiny matrices, with RIGHT right-hand sides in a task. */
#include "ops/linalg/tiny.cl"

/* Leaves an upper triangle. Each pivot's sign is turned once for each exchange. */
INLINE void eliminate(Cell a[SIDE][SIDE], Cell b[SIDE][RIGHT], Cell *pivots)
{
    UNROLLED (j, SIDE) {
        Number turn = 1;
        UNROLLED (i, SIDE) {
            if (i <= j || !IS_GENERAL)
                continue;
            const Choice must =
                (fabs(a[i][j].all) > fabs(a[j][j].all)) | (a[i][j].all != a[i][j].all);
            turn = must ? -turn : turn;
            UNROLLED (k, SIDE) {
                if (k >= j)
                    exchange_if(must, &a[i][k], &a[j][k]);
            }
            UNROLLED (k, RIGHT)
                exchange_if(must, &b[i][k], &b[j][k]);
        }
        pivots[j].all = turn * a[j][j].all;
        const Number pivot = a[j][j].all == 0 ? (Number)1 : a[j][j].all;
        UNROLLED (i, SIDE) {
            if (i <= j || IS_UPPER)
                continue;
            const Number factor = a[i][j].all / pivot;
            UNROLLED (k, SIDE) {
                if (k > j && IS_GENERAL)
                    a[i][k].all -= factor * a[j][k].all;
            }
            UNROLLED (k, RIGHT)
                b[i][k].all -= factor * b[j][k].all;
        }
    }
}

#if SOLVES
INLINE void substitute_back(Cell a[SIDE][SIDE], Cell b[SIDE][RIGHT])
{
    UNROLLED (step, SIDE) {
        const int j = SIDE - 1 - step;
        UNROLLED (k, RIGHT) {
            b[j][k].all /= a[j][j].all;
            UNROLLED (i, SIDE) {
                if (i < j && (IS_GENERAL || IS_UPPER))
                    b[i][k].all -= a[i][j].all * b[j][k].all;
            }
        }
    }
}

KERNEL(TINY_GROUP)
void solve(TINY, Index columns)
{
    const Index each = HAS_SEVERAL_TASKS ? (columns - 1) / RIGHT + 1 : 1;
    EACH_LANE_OF_TASKS (first) {
        Cell a[SIDE][SIDE], b[SIDE][RIGHT], pivots[SIDE];
        load_square(TINY_PASSED, first, each, false, a);
        for (int lane = 0; lane < LANES; lane++) {
            const Index task = MIN(first + lane, tasks - 1), left = task % each * RIGHT;
            EACH_PLACE (i, SIDE) {
                EACH_PLACE (k, RIGHT)
                    b[i][k].each[lane] = load_b(HOOKED, task / each, i,
                                                HAS_SEVERAL_TASKS ? MIN(left + k, columns - 1) : k);
            }
        }
        eliminate(a, b, pivots);
        substitute_back(a, b);
#ifdef REFUSE_SINGULAR
        Choice is_singular = 0;
        UNROLLED (i, SIDE)
            is_singular |= pivots[i].all == 0;
        if (IN_ANY_LANE(is_singular))
            REFUSE_SINGULAR();
#endif
        for (int lane = 0; lane < MIN(tasks - first, LANES); lane++) {
            const Index task = first + lane, left = task % each * RIGHT;
            EACH_PLACE (i, SIDE) {
                EACH_PLACE (k, RIGHT) {
                    if (!HAS_SEVERAL_TASKS || left + k < columns)
                        store(HOOKED, task / each, i, left + k, b[i][k].each[lane]);
                }
            }
        }
    }
}
#else
KERNEL(TINY_GROUP)
void find_pivots(TINY)
{
    EACH_LANE_OF_TASKS (first) {
        Cell a[SIDE][SIDE], unused[SIDE][RIGHT] = {{{0}}}, pivots[SIDE];
        load_square(TINY_PASSED, first, 1, false, a);
        eliminate(a, unused, pivots);
        store_rows(TINY_PASSED, first, 1, pivots);
    }
}
#endif
