/* The elimination of a held panel. Rows stay where they are until the end, and each knows the place
 * that the exchanges have given it. */
#include "ops/linalg/held_panel.cl"

#define SHARES (HELD_TEAM / HELD_ROWS)

/* The greatest key wins. It has the top 32 bits of a magnitude, among which NaN is the greatest and
 * only 0 the least, then the row's place, lowest first, and then its number. */
INLINE ulong key_of(ELEMENT value, uint place, uint row)
{
    const Message bits = {.element = value};
    const uint size = ELEMENT_WORDS == 1 ? bits.words[0] & INT_MAX
                                         : (bits.words[1] & INT_MAX) | (bits.words[0] != 0);
    return upsample(size + 1, ~place << 16 | row);
}
#define PLACE_IN(key) ((int)(~(uint)(key) >> 16))
#define ROW_IN(key) ((int)((key)&0xffff))

INLINE ulong greatest_in_warp(ulong key)
{
#pragma unroll
    for (int distance = 1; distance < WARP; distance *= 2) {
        ulong other = key;
        SHUFFLE(ulong, other, get_local_id(0) % WARP ^ distance);
        key = max(key, other);
    }
    return key;
}

/* Each group offers its best row, and all take the best of those. For whole warps, of which each
 * work-item gets one column. */
INLINE ulong settle_among_groups(Held held, uint round, ulong own, ELEMENT *element)
{
    const int item = get_local_id(0);
    if (item == 0)
        post(held, round, held.group, HELD_COLUMNS, (Message){.key = own}, 2);
    if (item < HELD_COLUMNS)
        post(held, round, held.group, item, (Message){.element = *element}, ELEMENT_WORDS);
    ulong best = 0;
    for (int sender = item % WARP; sender < held.groups; sender += WARP)
        best = max(best, await(held, round, sender, HELD_COLUMNS, 2).key);
    best = greatest_in_warp(best);
    if (item < HELD_COLUMNS)
        *element = await(held, round, ROW_IN(best) / HELD_ROWS, item, ELEMENT_WORDS).element;
    return best;
}

KERNEL(HELD_TEAM)
void factor_held_panel(HELD_PANEL, STACK(pivots), global int *exchanges)
{
    local ELEMENT cells[HELD_ROWS * HELD_PITCH], pivot_row[HELD_COLUMNS];
    local ulong found[DIVIDE_UP(HELD_ROWS, WARP)];
    local int places[HELD_ROWS], chosen;
    const Held held = HOLD_PANEL(cells);
    const int item = get_local_id(0), row = item % HELD_ROWS, share = item / HELD_ROWS;
    local ELEMENT *own = cells + row * HELD_PITCH;
    int place = held.top + row;
    for (int column = 0; column < width; column++) {
        /* The first share has just made this column. */
        if (item < max(HELD_ROWS, WARP)) {
            const bool may_pivot = share == 0 && row < held.rows && place >= column;
            const ulong key =
                greatest_in_warp(may_pivot ? key_of(own[column], place, held.top + row) : 0);
            if (item % WARP == 0)
                found[item / WARP] = key;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        /* PoCL 7.1 would move a plain read past the next barrier. */
        const ELEMENT head = ((volatile local ELEMENT *)own)[column];
        if (item < max(HELD_COLUMNS, WARP)) {
            ulong best = 0;
            for (int warp = 0; warp < DIVIDE_UP(HELD_ROWS, WARP); warp++)
                best = max(best, found[warp]);
            ELEMENT element = cells[ROW_IN(best) % HELD_ROWS * HELD_PITCH + item % HELD_COLUMNS];
            if (SHARES_PANEL && held.groups > 1)
                best = settle_among_groups(held, first + column + 1, best, &element);
            if (item < HELD_COLUMNS)
                pivot_row[item] = element;
            if (item == column)
                chosen = PLACE_IN(best);
            if (item == column && held.group == 0) {
                exchanges[(long)held.matrix * HELD_COLUMNS + column] = PLACE_IN(best);
                *PLACE(pivots, held.matrix, 0, first + column) =
                    PLACE_IN(best) == column ? element : -element;
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        place = place == chosen ? column : place == column ? chosen : place;
        if (place > column) {
            /* Under a pivot of 0 there are only zeros, which stay. */
            const ELEMENT multiplier = head / (pivot_row[column] == 0 ? 1 : pivot_row[column]);
            subtract_multiples(own, multiplier, pivot_row, column + 1 + share, SHARES, width);
            if (share == 0)
                own[column] = multiplier;
        }
    }
    if (share == 0)
        places[row] = place;
    barrier(CLK_LOCAL_MEM_FENCE);
    return_held_panel(held, true, places);
}
