/* Running sums, where one work-item walks a whole part of a row. */
#include "ops/scan/vector.cl"

/* Plain sums go only this far before they join a Total. */
#define BLOCK (16 * WIDTH)

INLINE Sums load_next(HOOKS, Index row, Index at)
{
    return LIKELY(at + WIDTH <= length) ? load(HOOKED, row, at, WIDTH)
                                        : load_padded(HOOKED, row, at);
}

INLINE Total add_up_run(HOOKS, Index row, Index at, Index stop)
{
    Total total = total_of(NOTHING);
    while (at < stop) {
        Sums sums = NOTHING;
        for (const Index end = LESSER(at + BLOCK, stop); at < end; at += WIDTH)
            sums += load_next(HOOKED, row, at);
        total = total_add(total, last_lane(scan_vector(sums)));
    }
    return total;
}

INLINE void scan_run(HOOKS, Index row, Index at, Index stop, Total total)
{
    while (at < stop) {
        Sums in_block = NOTHING;
        for (const Index end = LESSER(at + BLOCK, stop); at < end; at += WIDTH) {
            const Sums sums = scan_vector(load_next(HOOKED, row, at));
            store(HOOKED, row, at, LESSER(stop - at, WIDTH), sums + in_block + total_value(total));
            in_block += last_lane(sums);
        }
        total = total_add(total, in_block.s0);
    }
}

KERNEL(GROUP)
void scan(HOOKS, global Carry *carries, Index parts, Index is_counting, Index part_length)
{
    EACH_TASK (task, rows * parts) {
        const Index row = task / parts, at = (task - row * parts) * part_length;
        const Index stop = at + LESSER(part_length, length - at);
        if (is_counting)
            carries[task] = add_up_run(HOOKED, row, at, stop);
        else
            scan_run(HOOKED, row, at, stop, parts > 1 ? carries[task] : total_of(NOTHING));
    }
}
