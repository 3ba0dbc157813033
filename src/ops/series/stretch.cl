/* The windows that end in one stretch, if they are longer than it.
 *
 * They all hold the same core: a head of 1 to STRETCH values, then so many whole stretches, and
 * perhaps a gap that the tile leaves out. Each adds some of the stretch's own values to that, and
 * some of the STRETCH - 1 before the head. VALUE(stretch, place) reads the tile, where the first
 * stretch that has results starts at the place HALO. */
#include "ops/series/summary.cl"

INLINE Summary summarize(TILE_SPACE const Value *stretch, int place, int count)
{
    Lanes values[STRETCH];
    UNROLLED (k, STRETCH) {
        if (k >= count)
            break;
        values[k] = VALUE(stretch, place + k);
    }
    return summarize_values(values, count);
}

/* Window k adds STRETCH values to the core: k + 1 of the stretch's own, and the rest before the
 * head. */
RARE Lanes long_window_with_care(TILE_SPACE const Value *stretch, int head_place, Summary core,
                                 Value window, int k)
{
    Lanes values[STRETCH];
    UNROLLED (i, STRETCH)
        values[i] = VALUE(stretch, (i <= k ? HALO : head_place - STRETCH) + i);
    return result_of(extend_with_care(core, values, STRETCH, window), window);
}

INLINE void finish_windows(TILE_SPACE const Value *stretch, int head_place, Summary core,
                           Value window, Lanes *results)
{
    const Summary near = quicken(core);
    Part before[STRETCH], own = NO_PART;
    before[0] = NO_PART;
    UNROLLED (k, STRETCH - 1)
        before[k + 1] = add(before[k], VALUE(stretch, head_place - 1 - k), near);
    Flags doubts = 0;
    UNROLLED (k, STRETCH) {
        own = add(own, VALUE(stretch, HALO + k), near);
        const Summary whole = extend(near, join(before[STRETCH - 1 - k], own), window);
        results[k] = quick_result(whole, window);
        doubts |= needs_care(results[k]);
    }
    if (LIKELY(!ANY_FLAG(doubts & (core.fields[0] == core.fields[0]))))
        return;
#pragma unroll 1
    for (int k = 0; k < STRETCH; k++)
        mend_next(results, long_window_with_care(stretch, head_place, core, window, k));
}
