/* Jacobi's method on tiny matrices. */
#include "ops/linalg/tiny.cl"

#include "ops/linalg/rotation.cl"

/* Returns the scale, which is NaN unless the matrix is finite. */
INLINE Number scale_square(Cell a[SIDE][SIDE])
{
    Number peak = 0, flaw = 0;
    UNROLLED (i, SIDE) {
        UNROLLED (j, SIDE) {
            peak = fabs(a[i][j].all) > peak ? fabs(a[i][j].all) : peak;
            flaw += a[i][j].all * 0;
        }
    }
    const Number scale = SCALING(scale_for)(peak) + flaw;
    UNROLLED (i, SIDE) {
        UNROLLED (j, SIDE)
            a[i][j].all *= scale;
    }
    return scale;
}

/* The vectors are rows. Returns where anything was left to do. */
INLINE Choice sweep(Cell a[SIDE][SIDE], Cell left[SIDE][SIDE], Cell right[SIDE][SIDE])
{
    Choice was_needed = 0;
    UNROLLED (round, (SIDE - 1) | 1) {
        UNROLLED (number, (SIDE + 1) / 2) {
            const int2 pair = pair_in_round(number, round, (SIDE + 1) & -2);
            const int p = pair.x, q = pair.y;
            if (q == SIDE)
                continue;
            was_needed |= matters(a[p][q].all, a[q][p].all);
            const Rotations by = rotations_for(a[p][p].all, a[p][q].all, a[q][p].all, a[q][q].all);
            UNROLLED (k, SIDE) {
                rotate_pair(by.left, &a[p][k].all, &a[q][k].all);
                rotate_pair(by.left, &left[p][k].all, &left[q][k].all);
                rotate_pair(by.right, &right[p][k].all, &right[q][k].all);
            }
            UNROLLED (k, SIDE)
                rotate_pair(by.right, &a[k][p].all, &a[k][q].all);
            a[p][q].all = a[q][p].all = 0;
        }
    }
    return was_needed;
}

INLINE void sort_spectrum(Cell *values, Cell left[SIDE][SIDE], Cell right[SIDE][SIDE])
{
    UNROLLED (pass, SIDE) {
        UNROLLED (i, SIDE - 1) {
            if (i % 2 != pass % 2)
                continue;
            const Choice must = IS_SYMMETRIC ? values[i].all > values[i + 1].all
                                             : values[i].all < values[i + 1].all;
            exchange_if(must, &values[i], &values[i + 1]);
            UNROLLED (k, SIDE) {
                exchange_if(must, &left[i][k], &left[i + 1][k]);
                exchange_if(must, &right[i][k], &right[i + 1][k]);
            }
        }
    }
}

KERNEL(TINY_GROUP)
void diagonalize(TINY, global ELEMENT *lefts, global ELEMENT *rights)
{
    EACH_LANE_OF_TASKS (first) {
        Cell a[SIDE][SIDE], left[SIDE][SIDE], right[SIDE][SIDE], values[SIDE];
        load_square(TINY_PASSED, first, 1, IS_SYMMETRIC, a);
        Number scale = scale_square(a);
        UNROLLED (i, SIDE) {
            UNROLLED (j, SIDE)
                left[i][j].all = right[i][j].all = i == j ? 1 + scale * 0 : scale * 0;
        }
        Choice is_unsettled = 1;
        for (int sweeps = 0; sweeps < MAX_SWEEPS && (sweeps == 0 || IN_ANY_LANE(is_unsettled));
             sweeps++)
            is_unsettled = sweep(a, left, right);
        scale = is_unsettled ? (Number)NAN : scale;
        UNROLLED (i, SIDE) {
            values[i].all = (IS_SYMMETRIC ? a[i][i].all : fabs(a[i][i].all)) / scale;
            UNROLLED (k, SIDE)
                right[i][k].all = a[i][i].all < 0 ? -right[i][k].all : right[i][k].all;
        }
        sort_spectrum(values, left, right);
        store_rows(TINY_PASSED, first, 1, values);
        for (int lane = 0; lane < MIN(tasks - first, LANES); lane++) {
            EACH_PLACE (i, SIDE * SIDE) {
                if (WANTS_LEFT)
                    lefts[(long)(first + lane) * SIDE * SIDE + i] =
                        left[i % SIDE][i / SIDE].each[lane];
                if (WANTS_RIGHT)
                    rights[(long)(first + lane) * SIDE * SIDE + i] =
                        right[i / SIDE][i % SIDE].each[lane];
            }
        }
    }
}
