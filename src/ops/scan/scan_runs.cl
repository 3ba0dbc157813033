/* Running sums, where one work-item walks a whole part of a row. */
#include "ops/scan/vector.cl"

/* Plain sums go only this far before they join a Total. */
#define BLOCK (16 * WIDTH)

INLINE Sums load_next(HOOKS, Index row, Index at)
{
    return LIKELY(at + WIDTH <= length) ? load(HOOKED, row, at, WIDTH)
                                        : load_padded(HOOKED, row, at);
}

/* Returns the run's own sum. Counting must round just as scanning does; see offset.cl. */
INLINE Sum scan_run(HOOKS, Index row, Index at, Index stop, Offset before, bool is_counting)
{
    Total total = total_of(NOTHING);
    while (at < stop) {
        Sums in_block = NOTHING;
        for (const Index end = MIN(at + BLOCK, stop); at < end; at += WIDTH) {
            const Sums sums = scan_vector(load_next(HOOKED, row, at));
            if (!is_counting)
                store(HOOKED, row, at, MIN(stop - at, WIDTH),
                      offset_plus(before, total_plus(total, sums + in_block)));
            in_block += last_lane(sums);
        }
        total = total_add(total, in_block.s0);
    }
    return total_value(total);
}

KERNEL(GROUP)
void scan(HOOKS, global Carry *carries, Index parts, Index is_counting, Index part_length)
{
    EACH_TASK (task, rows * parts) {
        const Index row = task / parts, at = (task - row * parts) * part_length;
        const Index stop = at + MIN(part_length, length - at);
        if (is_counting)
            carries[task].own = scan_run(HOOKED, row, at, stop, NO_OFFSET, true);
        else
            scan_run(HOOKED, row, at, stop, offset_of(carries, task, parts), false);
    }
}
