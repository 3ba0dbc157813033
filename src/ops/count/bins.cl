/* Counting into tables of Cells. With LOCAL_BINS, a group counts in local memory first.
 *
 * A table may end in SPARE_CELLS, one for each lane. What is in no bin goes there, with no branch.
 */
#include "ops/scan/total.cl"

#define TABLE_SIZE (bins + SPARE_CELLS)

KERNEL(GROUP) void clear_cells(HOOKS, global Cell *cells, Index bins, Index tables)
{
    EACH_TASK (cell, rows * tables * TABLE_SIZE)
        cells[cell] = 0;
}

INLINE void tally_vector(HOOKS, Index row, Index at, int lanes, global Cell *cells,
                         local uint *counts, Index bins, Index round)
{
    const WIDE(Bin) given = load_bins(HOOKED, row, at, lanes), numbers = LANE_NUMBERS(Bin, WIDTH);
    const WIDE(Bin) is_in_bin = given >= 0 & given < (Bin)bins & numbers < (Bin)lanes;
    if (SPARE_CELLS && !ANY(is_in_bin))
        return;
    const WIDE(Bin) vector = is_in_bin ? given : (Bin)bins + numbers;
#if HAS_WEIGHTS
    const WIDE(Sum) weight_vector = load_weights(HOOKED, row, at, lanes);
#else
    const WIDE(Sum) weight_vector = 1;
#endif
    const FACT(Bin, UNSIGNED) each[WIDTH] = {COMPONENTS(vector)};
    const Sum weights[WIDTH] = {COMPONENTS(weight_vector)};
#pragma unroll
    for (int lane = 0; lane < WIDTH; lane++) {
        if (!SPARE_CELLS && each[lane] >= bins)
            continue;
        if (LOCAL_BINS)
            atomic_inc(counts + each[lane]);
        else
            add_to_cell(cells + each[lane], weights[lane], round);
    }
}

KERNEL(GROUP)
void tally(HOOKS, global Cell *cells, Index bins, Index tables, Index parts, Index part_length,
           Index round)
{
    local uint counts[LOCAL_BINS + !LOCAL_BINS];
    const int id = get_local_id(0);
    const Index row = get_group_id(0) / parts, part = get_group_id(0) % parts;
    const Index first = part * part_length, stop = first + LESSER(part_length, length - first);
    cells += (row * tables + part % tables) * TABLE_SIZE;
#if LOCAL_BINS
    for (int bin = id; bin < bins; bin += GROUP)
        counts[bin] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
    Index at = first + id * WIDTH;
    for (; at + WIDTH <= stop; at += GROUP * WIDTH)
        tally_vector(HOOKED, row, at, WIDTH, cells, counts, bins, round);
    if (at < stop)
        tally_vector(HOOKED, row, at, stop - at, cells, counts, bins, round);
#if LOCAL_BINS
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int bin = id; bin < bins; bin += GROUP) {
        if (counts[bin])
            add_to_cell(cells + bin, counts[bin], round);
    }
#endif
}

KERNEL(GROUP) void add_tables(HOOKS, global const Cell *cells, Index bins, Index tables)
{
    EACH_TASK (task, rows * bins) {
        const Index row = task / bins, bin = task - row * bins;
        Total total = total_of(0);
        for (Index table = 0; table < tables; table++)
            total =
                total_merge(total, cell_total(cells[(row * tables + table) * TABLE_SIZE + bin]));
        store(HOOKED, row, bin, total_value(total));
    }
}
