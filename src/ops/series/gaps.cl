/* The gap that a tile leaves out of very long windows: the tail of one tile, and the whole tiles
 * after it. Each starts as that tail, and gains a span of tiles for each bit of their number. */
#include "ops/series/summary.cl"

/* STRETCH values, going back from `at` in steps of `stride`. */
INLINE void load_back(HOOKS, Index row, Index at, int stride, Lanes *values)
{
#if HAS_OWN_TILE
#pragma unroll 1
    for (int k = STRETCH - 1; k >= 0; k--)
        values[k] = load(HOOKED, row, at - k * stride, WIDTH);
#else
    UNROLLED (k, STRETCH)
        values[k] = load_one(HOOKED, row, at - k * stride);
#endif
}

/* Makes spans twice as long, after giving one to each gap if `takes`. Entries that run past the end
 * of their row are never used. */
KERNEL(GROUP)
void widen_gaps(HOOKS, global Value *gaps, global const Value *spans, global Value *wider,
                Index count, Index tail, Index covered, Index span, Index takes)
{
    EACH_TASK (at, count) {
        const Value span_count = span * TILE;
        if (takes)
            keep_summary(gaps, at,
                         merge(fetch_summary(gaps, at), tail + covered * TILE,
                               fetch_summary(spans, MIN(at + 1 + covered, count - 1)), span_count));
        keep_summary(wider, at,
                     merge(fetch_summary(spans, at), span_count,
                           fetch_summary(spans, MIN(at + span, count - 1)), span_count));
    }
}

/* Where it would begin before the row, every window of the tile is NaN, so any gap will do. */
INLINE Summary find_gap(global const Value *gaps, Index row, Index tiles, Index tile, Index gap)
{
    const Index first = tile - 1 - (gap - 1) / TILE;
    return fetch_summary(gaps, row * (tiles - 1) + (first < 0 ? 0 : first));
}
