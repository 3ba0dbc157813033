/* The reflectors of a panel. */
#include "ops/linalg/panel.cl"
#include "ops/linalg/reflector.cl"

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
