/* Each pixel gets the number of its run's root, or with seeds whether that has one. */
#include "ops/image/regions/runs.cl"

INLINE int label_of(FOREST, uint run)
{
    const uint root = PARENT(run), place = root / 32, flags = tallies[place];
    if (HAS_SEEDS)
        return flags >> root % 32 & 1;
    return tallies[2 * words + (place >> shift)] + tallies[words + place] +
           popcount(flags << (31 - root % 32));
}

INLINE void paint_vector(HOOKS, FOREST, Index y, Index x)
{
    const Index place = y * across + (x >> 6);
    const ulong word = bits[place];
    const uint own = (uint)(word >> (x & 63)) & ((1 << WIDTH) - 1);
    const WIDE(int) lanes = LANE_NUMBERS(int, WIDTH);
    WIDE(int) labels = 0;
    if (own) {
        uint run = run_at(word, place, (x & 63) + LOWEST_BIT(own));
        for (uint starts = STARTS(own); starts; starts &= starts - 1, run++)
            labels = lanes >= LOWEST_BIT(starts) ? (WIDE(int))label_of(IN_FOREST, run) : labels;
        labels = ((WIDE(int))(int)own & (WIDE(int))1 << lanes) != 0 ? labels : (WIDE(int))0;
    }
    store(HOOKED, y, x, MIN(length - x, WIDTH), labels);
}

KERNEL(GROUP) void paint_runs(HOOKS, FOREST)
{
#if LONG_RUNS
    EACH_TASK (y, rows) {
        for (Index x = 0; x < length; x += WIDTH)
            paint_vector(HOOKED, IN_FOREST, y, x);
    }
#else
    const Index vectors = across * (64 / WIDTH), own = get_global_id(0);
    if (own / vectors < rows && own % vectors * WIDTH < length)
        paint_vector(HOOKED, IN_FOREST, own / vectors, own % vectors * WIDTH);
#endif
}
