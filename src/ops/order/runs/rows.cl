/* Rows that fit in the cache. A worker sorts one at a time, and has room of its own for two. */
#include "ops/order/runs/range.cl"

INLINE void load_row(HOOKS, Index row, Items items)
{
    /* The last vector spills into the spare room, which is as yet unused. */
    for (Index at = 0; at < length; at += WIDTH) {
        const Lanes keys = {load_keys(HOOKED, row, at, MIN(WIDTH, length - at))};
        for (int lane = 0; lane < WIDTH; lane++)
            put(items, (long)at + lane, (Item){keys.each[lane], at + lane});
    }
}

kernel void sort_rows(HOOKS, global Key *keys, global Origin *positions)
{
    const Index worker = get_global_id(0), workers = get_global_size(0);
    const Items items = items_from((Items){keys, positions}, 2 * worker * length);
    const Index end = share(rows, worker + 1, workers);
    for (Index row = share(rows, worker, workers); row < end; row++) {
        load_row(HOOKED, row, items);
        sort_items(items, items_from(items, length), length, 0, length);
        store_items(HOOKED, row, 0, items, length);
    }
}
