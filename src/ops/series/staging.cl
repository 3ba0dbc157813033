/* Moving tiles between the hooks and fast memory. Positions and counts are multiples of WIDTH.
 * Outside its row a series has the value whose bits are PADDING. */
#include "ops/series/lanes.cl"

INLINE Values load_padded(HOOKS, Index row, Index at)
{
    typedef FACT(Value, SIGNED) Bits;
    const Values padding = AS(Value, (Bits)PADDING);
    if (at < 0 || at >= length)
        return padding;
    const int lanes = MIN(length - at, WIDTH);
    return LANE_NUMBERS(FACT(Value, SIGNED), WIDTH) < (Bits)lanes ? load(HOOKED, row, at, lanes)
                                                                  : padding;
}

#if HAS_OWN_TILE
RARE void stage_padded(HOOKS, Index row, Index from, int count, Value *to)
{
    for (int i = 0; i < count; i += WIDTH)
        *(Values *)(to + i) = load_padded(HOOKED, row, from + i);
}

INLINE void stage_in(HOOKS, Index row, Index from, int count, Value *to)
{
    if (from < 0 || count > length - from) {
        stage_padded(HOOKED, row, from, count, to);
        return;
    }
#pragma unroll 2
    for (int i = 0; i < count; i += WIDTH)
        *(Values *)(to + i) = load(HOOKED, row, from + i, WIDTH);
}

/* Any number of results. */
INLINE void stage_out(HOOKS, Index row, Index at, int count, const Value *from)
{
    int i = 0;
#pragma unroll 2
    for (; i + WIDTH <= count; i += WIDTH)
        store(HOOKED, row, at + i, WIDTH, *(const Values *)(from + i));
    if (i < count)
        store(HOOKED, row, at + i, count - i, *(const Values *)(from + i));
}
#else
#define OWN_VECTOR(v) (((v)*GROUP + (int)get_local_id(0)) * WIDTH)
#define VECTORS_FOR(count) (((count)-1) / (GROUP * WIDTH) + 1)

/* Up to `most` values, of which those from `split` on lie `gap` further along the row. All the
 * loads start before any is waited for. */
INLINE void stage_in(HOOKS, Index row, Index from, int count, int most, int split, Index gap,
                     local Value *to)
{
    if (from < 0 || count > length - from - gap) {
#pragma unroll 1
        for (int i = OWN_VECTOR(0); i < count; i += GROUP * WIDTH)
            *(local Values *)(to + i) = load_padded(HOOKED, row, from + i + (i < split ? 0 : gap));
        return;
    }
    Values held[VECTORS_FOR(MAX_STAGED)];
    UNROLLED (v, VECTORS_FOR(most)) {
        const int i = OWN_VECTOR(v);
        if (i < count)
            held[v] = load(HOOKED, row, from + i + (i < split ? 0 : gap), WIDTH);
    }
    UNROLLED (v, VECTORS_FOR(most)) {
        if (OWN_VECTOR(v) < count)
            *(local Values *)(to + OWN_VECTOR(v)) = held[v];
    }
}

/* Stores each work-item's STRETCH results, as far as `left` of the tile's go. They change hands in
 * `space`, which may be in use until everyone has called this. */
INLINE void stage_out(HOOKS, Index row, Index at, Index left, const Value *results,
                      local Value *space)
{
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLLED (k, STRETCH)
        space[get_local_id(0) * STRETCH + k] = results[k];
    barrier(CLK_LOCAL_MEM_FENCE);
    const int count = MIN(left, TILE);
#pragma unroll 1
    for (int i = OWN_VECTOR(0); i < count; i += GROUP * WIDTH)
        store(HOOKED, row, at + i, MIN(count - i, WIDTH), *(local const Values *)(space + i));
}
#endif
