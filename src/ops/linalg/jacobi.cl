/* Jacobi's method, a matrix to a group. Each round rotates all the pairs of a tournament at once.
 * The work has three squares of an even side: the matrix, and its left and right vectors as rows.
 */
#include "ops/linalg/team.cl"

#define Number ELEMENT
#define Choice bool
#if LONG_RUNS
#define NOTE(place, value) ((place) = (value))
#else
#define NOTE(place, value) atomic_max(&(place), value)
#endif
#include "ops/linalg/rotation.cl"

typedef struct {
    global ELEMENT *a, *left, *right;
    int side, even;
} Work;

/* Returns the scale, which is NaN unless the matrix is finite. */
INLINE ELEMENT load_work(HOOKS, Index matrix, Work work, local ELEMENT *peaks)
{
    const int item = get_local_id(0), team = TEAM;
    ELEMENT peak = 0;
    EACH_SHARE (cell, 0, work.even * work.even) {
        const int i = cell / work.even, j = cell % work.even;
        const bool is_mirrored = IS_SYMMETRIC && j > i;
        const ELEMENT value = max(i, j) < work.side
                                  ? load_a(HOOKED, matrix, is_mirrored ? j : i, is_mirrored ? i : j)
                                  : 0;
        peak = (fabs(value) > peak ? fabs(value) : peak) + value * 0;
        work.a[cell] = value;
        work.left[cell] = work.right[cell] = i == j;
    }
    peaks[item] = peak;
    sync_team();
    for (int other = 0; other < TEAM; other++)
        peak = (peaks[other] > peak ? peaks[other] : peak) + peaks[other] * 0;
    const ELEMENT scale = SCALING(scale_for)(peak) + peak * 0;
    EACH_SHARE (cell, 0, work.even * work.even)
        work.a[cell] *= scale;
    sync_team();
    return scale;
}

INLINE void rotate_in_memory(Rotation by, global ELEMENT *p, global ELEMENT *q)
{
    ELEMENT first = *p, second = *q;
    rotate_pair(by, &first, &second);
    *p = first;
    *q = second;
}

INLINE void rotate_all(Work work, local const Rotations *rotations, local const int2 *pairs)
{
    const int item = get_local_id(0), team = TEAM, count = work.even / 2;
    EACH_SHARE (cell, 0, count * count) {
        const int down = cell / count, across = cell % count;
        const int2 p = pairs[down] * work.even, q = pairs[across];
        ELEMENT a = work.a[p.x + q.x], b = work.a[p.x + q.y], c = work.a[p.y + q.x],
                d = work.a[p.y + q.y];
        rotate_pair(rotations[down].left, &a, &c);
        rotate_pair(rotations[down].left, &b, &d);
        rotate_pair(rotations[across].right, &a, &b);
        rotate_pair(rotations[across].right, &c, &d);
        work.a[p.x + q.x] = a;
        work.a[p.x + q.y] = down == across ? 0 : b;
        work.a[p.y + q.x] = down == across ? 0 : c;
        work.a[p.y + q.y] = d;
        for (int k = across; k < work.even; k += count) {
            if (WANTS_LEFT)
                rotate_in_memory(rotations[down].left, work.left + p.x + k, work.left + p.y + k);
            if (WANTS_RIGHT)
                rotate_in_memory(rotations[down].right, work.right + p.x + k, work.right + p.y + k);
        }
    }
}

INLINE ELEMENT value_at(Work work, int i)
{
    return IS_SYMMETRIC ? work.a[i * (work.even + 1)] : fabs(work.a[i * (work.even + 1)]);
}

INLINE void store_sorted(HOOKS, Index matrix, Work work, ELEMENT scale, global ELEMENT *lefts,
                         global ELEMENT *rights)
{
    const int item = get_local_id(0), team = TEAM;
    const long corner = (long)matrix * work.side * work.side;
    EACH_SHARE (i, 0, work.side) {
        const ELEMENT own = value_at(work, i), turn = work.a[i * (work.even + 1)] < 0 ? -1 : 1;
        int rank = 0;
        for (int j = 0; j < work.side; j++) {
            const ELEMENT other = value_at(work, j);
            rank += other == own || scale != scale ? j < i
                    : IS_SYMMETRIC                 ? other < own
                                                   : other > own;
        }
        store(HOOKED, matrix, 0, rank, own / scale);
        for (int k = 0; k < work.side; k++) {
            if (WANTS_LEFT)
                lefts[corner + k * work.side + rank] = work.left[i * work.even + k] + scale * 0;
            if (WANTS_RIGHT)
                rights[corner + rank * work.side + k] =
                    turn * work.right[i * work.even + k] + scale * 0;
        }
    }
}

KERNEL(TEAM)
void diagonalize(HOOKS, global ELEMENT *room, global ELEMENT *lefts, global ELEMENT *rights,
                 Index side, Index matrices)
{
    local Rotations rotations[MAX_SIDE / 2];
    local int2 pairs[MAX_SIDE / 2];
    local ELEMENT peaks[TEAM];
    local int last_needed; /* the last sweep that had anything to do */
    const int item = get_local_id(0), team = TEAM, even = (side + 1) & -2;
    global ELEMENT *own = room + (long)get_group_id(0) * 3 * even * even;
    const Work work = {own, own + even * even, own + 2 * even * even, side, even};
    EACH_GROUP_TASK (matrix, matrices) {
        if (item == 0)
            last_needed = -1;
        const ELEMENT scale = load_work(HOOKED, matrix, work, peaks);
        int sweep = 0;
        for (bool goes_on = true; goes_on; sweep++) {
            for (int round = 0; round < even - 1; round++) {
                EACH_SHARE (number, 0, even / 2) {
                    const int2 p = pairs[number] = pair_in_round(number, round, even);
                    const ELEMENT b = work.a[p.x * even + p.y], c = work.a[p.y * even + p.x];
                    rotations[number] =
                        rotations_for(work.a[p.x * (even + 1)], b, c, work.a[p.y * (even + 1)]);
                    if (matters(b, c))
                        NOTE(last_needed, sweep);
                }
                sync_team();
                rotate_all(work, rotations, pairs);
                sync_team();
            }
            goes_on = last_needed == sweep && sweep < MAX_SWEEPS;
            sync_team();
        }
        store_sorted(HOOKED, matrix, work, sweep > MAX_SWEEPS ? NAN : scale, lefts, rights);
        sync_team();
    }
}
