/* Householder's QR: a panel's reflectors, and the ends of the work.
 *
 * Reflector v is I - 2 v v^T / (v^T v), or I if v is 0. Its head, on the diagonal, is 1. Within
 * each BLOCK of columns the entries of R move to `aside`, so that products can read V where it is.
 */
#include "ops/linalg/panel.cl"

/* Gives every work-item the sum of all the lanes of all the shares, from one column on. */
INLINE void sum_shares(const T *shares, int first, local ELEMENT *partials, local ELEMENT *sums)
{
    const int item = get_local_id(0), team = PANEL_TEAM;
    UNROLLED (i, PANEL) {
        if (i < first)
            continue;
        const Lanes lanes = {shares[i]};
        ELEMENT sum = 0;
        UNROLLED (lane, WIDTH)
            sum += lanes.each[lane];
        for (int distance = 1; distance < WARP; distance *= 2) {
            ELEMENT other = sum;
            SHUFFLE(ELEMENT, other, item % WARP ^ distance);
            sum += other;
        }
        if (item % WARP == 0)
            partials[item / WARP * PANEL + i] = sum;
    }
    sync_team();
    EACH_SHARE (i, first, PANEL) {
        ELEMENT sum = 0;
        for (int warp = 0; warp < WARPS; warp++)
            sum += partials[warp * PANEL + i];
        sums[i] = sum;
    }
    sync_team();
}

/* By powers of two, so that no square leaves the range. `scales` then has them. */
INLINE void scale_columns(Panel panel, local ELEMENT *partials, local ELEMENT *scales)
{
    const int item = get_local_id(0), team = PANEL_TEAM;
    T sizes[PANEL] = {0};
    EACH_STRETCH (top, panel) {
        UNROLLED (i, PANEL) {
            if (i < panel.width)
                sizes[i] += fabs(load_vector(CELL(panel, top, i)));
        }
    }
    sum_shares(sizes, 0, partials, scales);
    EACH_SHARE (i, 0, PANEL)
        scales[i] = SCALING(scale_for)(scales[i] / panel.height);
    sync_team();
    EACH_STRETCH (top, panel) {
        for (int i = 0; i < panel.width; i++)
            store_vector(CELL(panel, top, i), load_vector(CELL(panel, top, i)) * scales[i]);
    }
    sync_team();
}

INLINE void multiply_columns(Panel panel, int column, local ELEMENT *partials, local ELEMENT *dots)
{
    T shares[PANEL] = {0};
    EACH_STRETCH (top, panel) {
        const T own = load_vector(CELL(panel, top, column));
        UNROLLED (i, PANEL) {
            if (i >= column && i < panel.width)
                shares[i] = multiply_add(own, load_vector(CELL(panel, top, i)), shares[i]);
        }
    }
    sum_shares(shares, column, partials, dots);
}

typedef struct {
    ELEMENT diagonal; /* of R */
    ELEMENT scale;    /* from the column to v; 0 if nothing under the head matters */
    ELEMENT weight;   /* 2 / (v^T v) */
} Reflector;

INLINE Reflector reflector_for(ELEMENT head, ELEMENT squares)
{
    if (squares <= LEAST_SQUARES(ELEMENT))
        return (Reflector){head, 0, 0};
    const ELEMENT diagonal = -copysign(sqrt(head * head + squares), head);
    return (Reflector){diagonal, 1 / (head - diagonal), (diagonal - head) / diagonal};
}

INLINE void reflect(Panel panel, int column, ELEMENT scale, local const ELEMENT *shares)
{
    EACH_STRETCH (top, panel)
        update_stretch(panel, top, column, load_vector(CELL(panel, top, column)) * scale, shares);
}

KERNEL(PANEL_TEAM)
void reflect_panel(HOOKS, STACK(a), STACK(copy), STACK(aside), Index first, Index height,
                   Index width, Index matrices)
{
    local ELEMENT partials[WARPS * PANEL], scales[PANEL], head_row[PANEL], dots[PANEL],
        shares[PANEL];
    const int item = get_local_id(0), team = PANEL_TEAM, in_block = first % BLOCK;
    EACH_GROUP_TASK (matrix, matrices) {
        const Panel panel = PANEL_OF(a, copy, matrix, first, height, width);
        EACH_SHARE (row, first - in_block, first) {
            for (int i = 0; i < width; i++) {
                *PLACE(aside, matrix, row, in_block + i) = *PLACE(a, matrix, row, first + i);
                *PLACE(a, matrix, row, first + i) = 0;
            }
        }
        copy_panel(panel);
        scale_columns(panel, partials, scales);
        for (int column = 0; column < MIN(width, height); column++) {
            EACH_SHARE (i, column, width) {
                head_row[i] = *CELL(panel, column, i);
                *CELL(panel, column, i) = 0;
            }
            sync_team();
            multiply_columns(panel, column, partials, dots);
            const Reflector reflector = reflector_for(head_row[column], dots[column]);
            EACH_SHARE (i, column, width) {
                shares[i] = reflector.weight * (head_row[i] + reflector.scale * dots[i]);
                *PLACE(aside, matrix, first + column, in_block + i) =
                    (i == column ? reflector.diagonal : head_row[i] - shares[i]) / scales[i];
            }
            sync_team();
            reflect(panel, column, reflector.scale, shares);
            if (item == column / WIDTH % team)
                *CELL(panel, column, column) = reflector.scale != 0;
            sync_team();
        }
        return_panel(panel, 0);
        sync_team();
    }
}

/* A task is one element of the result, which is dense. */
KERNEL(GROUP_SIZE)
void gather_triangle(HOOKS, STACK(a), STACK(aside), global ELEMENT *r, Index height, Index width,
                     Index tasks)
{
    EACH_TASK (task, tasks) {
        const Index line = task / width, column = task - line * width;
        const Index matrix = line / height, row = line - matrix * height;
        r[task] = column < row ? 0
                  : column / BLOCK == row / BLOCK && column < DIVIDE_UP(height, PANEL) * PANEL
                      ? *PLACE(aside, matrix, row, column % BLOCK)
                      : *PLACE(a, matrix, row, column);
    }
}

/* A task is one vector. */
KERNEL(GROUP_SIZE)
void fill_identity(HOOKS, STACK(q), Index height, Index across, Index tasks)
{
    EACH_TASK (task, tasks) {
        const Index line = task / across, left = (task - line * across) * WIDTH;
        const Index matrix = line / height, row = line - matrix * height;
        const MASK is_one = LANE_NUMBERS(FACT(ELEMENT, SIGNED), WIDTH) == (MASK)(row - left);
        store_vector(PLACE(q, matrix, row, left), is_one ? (T)1 : (T)0);
    }
}
