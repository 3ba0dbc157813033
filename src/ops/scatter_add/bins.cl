/* Counting into tables of Counts, as one of the cell_*.cl files says. With NEAR_CELLS, a
 * group has so many in local memory, and hands them over when it is done.
 *
 * A table may end in SPARE_CELLS, one for each lane, to take what is in no bin with no branch. */
#define TABLE_SIZE (bins + SPARE_CELLS)

KERNEL(GROUP) void clear_cells(HOOKS, global Count *cells, Index bins, Index tables)
{
    EACH_TASK (cell, rows * tables * TABLE_SIZE)
        cells[cell] = 0;
}

INLINE void tally_vector(HOOKS, Index row, Index at, int lanes, global Count *cells,
                         local NearCell *near, Index bins)
{
    const WIDE(Bin) given = load_bins(HOOKED, row, at, lanes), numbers = LANE_NUMBERS(Bin, WIDTH);
    const WIDE(Bin) is_in_bin = (given >= 0) & (given < (Bin)bins) & (numbers < (Bin)lanes);
    if (SPARE_CELLS && !ANY(is_in_bin))
        return;
    const WIDE(Bin) vector = is_in_bin ? given : (Bin)bins + numbers;
    const FACT(Bin, UNSIGNED) each[WIDTH] = {COMPONENTS(vector)};
#pragma unroll
    for (int lane = 0; lane < WIDTH; lane++) {
        if (SPARE_CELLS || each[lane] < bins)
            add_to_bin(cells, near, each[lane]);
    }
}

INLINE void tally_part(HOOKS, Index row, Index first, Index stop, global Count *cells,
                       local NearCell *near, Index bins)
{
    Index at = first + get_local_id(0) * WIDTH;
    for (; at + WIDTH <= stop; at += GROUP * WIDTH)
        tally_vector(HOOKED, row, at, WIDTH, cells, near, bins);
    if (at < stop)
        tally_vector(HOOKED, row, at, stop - at, cells, near, bins);
}

KERNEL(GROUP)
void tally(HOOKS, global Count *cells, Index bins, Index tables, Index parts, Index part_length)
{
    local NearCell near[NEAR_CELLS + !NEAR_CELLS];
    const Index row = get_group_id(0) / parts, part = get_group_id(0) % parts;
    const Index first = part * part_length, stop = first + LESSER(part_length, length - first);
    cells += (row * tables + part % tables) * TABLE_SIZE;
#if NEAR_CELLS
    const int used = LESSER(bins, NEAR_CELLS);
    for (int i = get_local_id(0); i < used; i += GROUP)
        near[i] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    tally_part(HOOKED, row, first, stop, cells, near, bins);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = get_local_id(0); i < used; i += GROUP)
        hand_over(cells, i, near[i]);
#else
    tally_part(HOOKED, row, first, stop, cells, near, bins);
#endif
}

KERNEL(GROUP) void add_tables(HOOKS, global const Count *cells, Index bins, Index tables)
{
    EACH_TASK (task, rows * bins) {
        const Index row = task / bins, bin = task - row * bins;
        Count total = 0;
        for (Index table = row * tables; table < (row + 1) * tables; table++)
            total += cells[table * TABLE_SIZE + bin];
        store(HOOKED, row, bin, total);
    }
}
