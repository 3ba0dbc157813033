/* The reflectors of a held panel. A row that is finished leaves it, and zeros take its place. */
#include "ops/linalg/held_panel.cl"
#include "ops/linalg/reflector.cl"

#define ROW_SHARES (HELD_TEAM / HELD_COLUMNS)
#define COLUMN_SHARES (HELD_TEAM / HELD_ROWS)

INLINE ELEMENT total_of(local const ELEMENT *partials, int column)
{
    ELEMENT total = 0;
    UNROLLED (share, ROW_SHARES)
        total += partials[share * HELD_COLUMNS + column];
    return total;
}

/* Each work-item brings a share of a column's sum, and then total_of gives the sums over all
 * groups. Each gets the `head` that the first group's first share has for its column. */
INLINE ELEMENT share_sums(Held held, uint round, ELEMENT sum, ELEMENT head, local ELEMENT *partials)
{
    const int item = get_local_id(0), column = item % HELD_COLUMNS, share = item / HELD_COLUMNS;
    partials[item] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (!SHARES_PANEL || held.groups == 1)
        return head;
    if (share == 0) {
        post(held, round, held.group, column, (Message){.element = total_of(partials, column)},
             ELEMENT_WORDS);
        if (held.group == 0)
            post(held, round, held.groups, column, (Message){.element = head}, ELEMENT_WORDS);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (bool has_come = false; !has_come;) {
        has_come = true;
        sum = 0;
        head = peek(held, round, held.groups, column, ELEMENT_WORDS, &has_come).element;
        for (int from = share; from < held.groups; from += 8 * ROW_SHARES) {
            UNROLLED (i, 8) {
                const int sender = from + i * ROW_SHARES;
                const Message message = peek(held, round, MIN(sender, held.groups - 1), column,
                                             ELEMENT_WORDS, &has_come);
                sum += sender < held.groups ? message.element : 0;
            }
        }
    }
    partials[item] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    return head;
}

#define EACH_OWN_ROW(row)                                                                          \
    _Pragma("unroll 8") for (int row = get_local_id(0) / HELD_COLUMNS; row < HELD_ROWS;            \
                             row += ROW_SHARES)

/* By a power of two, so that no square leaves the range. Returns that of the work-item's column. */
INLINE ELEMENT scale_held_columns(Held held, uint round, int height, local ELEMENT *partials)
{
    const int own = get_local_id(0) % HELD_COLUMNS;
    ELEMENT size = 0;
    EACH_OWN_ROW (row)
        size += fabs(held.cells[row * HELD_PITCH + own]);
    share_sums(held, round, size, 0, partials);
    const ELEMENT scale = SCALING(scale_for)(total_of(partials, own) / height);
    EACH_OWN_ROW (row)
        held.cells[row * HELD_PITCH + own] *= scale;
    barrier(CLK_LOCAL_MEM_FENCE);
    return scale;
}

KERNEL(HELD_TEAM)
void reflect_held_panel(HELD_PANEL, STACK(aside))
{
    local ELEMENT cells[HELD_ROWS * HELD_PITCH], partials[HELD_TEAM], shares[HELD_COLUMNS], scale;
    const Held held = HOLD_PANEL(cells);
    const int item = get_local_id(0), own = item % HELD_COLUMNS, in_block = first % BLOCK;
    for (int row = first - in_block + held.group * ROW_SHARES + item / HELD_COLUMNS;
         row < first && own < width; row += held.groups * ROW_SHARES) {
        *PLACE(aside, held.matrix, row, in_block + own) = *PLACE(a, held.matrix, row, first + own);
        *PLACE(a, held.matrix, row, first + own) = 0;
    }
    const uint rounds = 2 * first + 1;
    const ELEMENT power = scale_held_columns(held, rounds, height, partials);
    for (int column = 0; column < MIN(width, height); column++) {
        const int head_row = column - held.top;
        ELEMENT dot = 0;
        EACH_OWN_ROW (row) {
            const ELEMENT product =
                cells[row * HELD_PITCH + column] * cells[row * HELD_PITCH + own];
            dot += row > head_row ? product : 0;
        }
        ELEMENT head = cells[column * HELD_PITCH + own];
        head = share_sums(held, rounds + 1 + column, dot, head, partials);
        if (item == column)
            shares[column] = head;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (item >= column && item < width) {
            const Reflector reflector = reflector_for(shares[column], total_of(partials, column));
            const ELEMENT share =
                reflector.weight * (head + reflector.scale * total_of(partials, own));
            if (item > column)
                shares[own] = share;
            else
                scale = reflector.scale;
            if (held.group == 0) {
                *PLACE(aside, held.matrix, first + column, in_block + own) =
                    (own == column ? reflector.diagonal : head - share) / power;
                cells[column * HELD_PITCH + own] = own == column && reflector.scale != 0;
            }
        }
        const int row = item % HELD_ROWS;
        const ELEMENT below = row > head_row ? cells[row * HELD_PITCH + column] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (row > head_row) {
            subtract_multiples(cells + row * HELD_PITCH, below * scale, shares,
                               column + 1 + item / HELD_ROWS, COLUMN_SHARES, width);
            if (item < HELD_ROWS)
                cells[row * HELD_PITCH + column] = below * scale;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    return_held_panel(held, false, 0);
}
