/* LU with partial pivoting: a panel's elimination. */
#include "ops/linalg/panel.cl"

/* A size is the bits of a magnitude, among which NaN is the greatest. */
#define Size FACT(ELEMENT, SIGNED)

typedef struct {
    Size size, row;
} Pivot;

INLINE Pivot better(Pivot a, Pivot b)
{
    return b.size > a.size || (b.size == a.size && b.row < a.row) ? b : a;
}

INLINE int find_pivot(Panel panel, int column, local Pivot *found)
{
    union {
        MASK all;
        Size each[WIDTH];
    } sizes = {(MASK)0}, rows = {(MASK)0};
    EACH_STRETCH (top, panel) {
        const MASK size = AS(MASK, load_vector(CELL(panel, top, column))) & FACT(Size, GREATEST);
        rows.all = size > sizes.all ? (MASK)top : rows.all;
        sizes.all = size > sizes.all ? size : sizes.all;
    }
    Pivot best = {0, 0};
    UNROLLED (lane, WIDTH)
        best = better(best, (Pivot){sizes.each[lane], rows.each[lane] + lane});
    for (int distance = 1; distance < WARP; distance *= 2) {
        Pivot other = best;
        SHUFFLE(Pivot, other, get_local_id(0) % WARP ^ distance);
        best = better(best, other);
    }
    if (get_local_id(0) % WARP == 0)
        found[get_local_id(0) / WARP] = best;
    sync_team();
    for (int warp = 0; warp < WARPS; warp++)
        best = better(best, found[warp]);
    return best.row < column ? column : MIN(best.row, panel.height - 1);
}

/* Under a pivot of 0 there are only zeros, which stay. */
INLINE void eliminate(Panel panel, int column, local const ELEMENT *pivot_row)
{
    const ELEMENT pivot = pivot_row[column] == 0 ? 1 : pivot_row[column];
    EACH_STRETCH (top, panel)
        update_stretch(panel, top, column, load_vector(CELL(panel, top, column)) / pivot,
                       pivot_row);
}

KERNEL(PANEL_TEAM)
void factor_panel(HOOKS, STACK(a), STACK(copy), STACK(pivots), global int *exchanges, Index first,
                  Index height, Index width, Index matrices)
{
    local Pivot found[WARPS];
    local ELEMENT pivot_row[PANEL];
    const int item = get_local_id(0), team = PANEL_TEAM;
    EACH_GROUP_TASK (matrix, matrices) {
        const Panel panel = PANEL_OF(a, copy, matrix, first, height, width);
        copy_panel(panel);
        for (int column = 0; column < width; column++) {
            const int row = find_pivot(panel, column, found);
            EACH_SHARE (i, 0, width) {
                pivot_row[i] = panel.corner[column * panel.pitch + i] = *CELL(panel, row, i);
                *CELL(panel, row, i) = *CELL(panel, column, i);
                *CELL(panel, column, i) = 0;
            }
            sync_team();
            if (item == 0) {
                exchanges[(long)matrix * PANEL + column] = row;
                *PLACE(pivots, matrix, 0, first + column) =
                    row == column ? pivot_row[column] : -pivot_row[column];
            }
            eliminate(panel, column, pivot_row);
        }
        return_panel(panel, width);
        sync_team();
    }
}
