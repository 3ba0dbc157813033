/* The windows that end in one chunk, if they are longer than it.
 *
 * They all hold the same core: a head of 1 to CHUNK values, then so many whole chunks, and perhaps
 * a gap that the tile leaves out. Each adds some of the chunk's own values to that, and some of the
 * CHUNK - 1 before the head. VALUE(chunk, place) reads the tile, where the first chunk that has
 * results starts at the place HALO. */
#include "ops/series/summary.cl"

INLINE Summary summarize(TILE_SPACE const Value *chunk, int place, int count)
{
    Lanes values[CHUNK];
    UNROLLED (k, CHUNK) {
        if (k >= count)
            break;
        values[k] = VALUE(chunk, place + k);
    }
    return summarize_values(values, count);
}

/* Window k adds CHUNK values to the core: k + 1 of the chunk's own, and the rest before the head.
 */
RARE Lanes long_window_with_care(TILE_SPACE const Value *chunk, int head_place, Summary core,
                                 Value window, int k)
{
    Lanes values[CHUNK];
    UNROLLED (i, CHUNK)
        values[i] = VALUE(chunk, (i <= k ? HALO : head_place - CHUNK) + i);
    return result_of(extend_with_care(core, values, CHUNK, window), window);
}

INLINE void finish_windows(TILE_SPACE const Value *chunk, int head_place, Summary core,
                           Value window, Lanes *results)
{
    const Summary near = quicken(core);
    Part before[CHUNK], own = NO_PART;
    before[0] = NO_PART;
    UNROLLED (k, CHUNK - 1)
        before[k + 1] = add(before[k], VALUE(chunk, head_place - 1 - k), near);
    Flags doubts = 0;
    UNROLLED (k, CHUNK) {
        own = add(own, VALUE(chunk, HALO + k), near);
        const Summary whole = extend(near, join(before[CHUNK - 1 - k], own), window);
        results[k] = quick_result(whole, window);
        doubts |= needs_care(results[k]);
    }
    if (LIKELY(!ANY_FLAG(doubts & (core.fields[0] == core.fields[0]))))
        return;
#pragma unroll 1
    for (int k = 0; k < CHUNK; k++)
        mend_next(results, long_window_with_care(chunk, head_place, core, window, k));
}
