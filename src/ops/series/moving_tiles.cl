/* Moving windows on a GPU: a group for each tile, and a work-item for each stretch of it. STRETCH
 * is odd, so that neighbours read different banks of local memory. */
#define VALUE(stretch, place) (stretch)[place]
#define MAX_STAGED (HALO + TILE)
#define WHOLE_VECTORS(count) (((count) + WIDTH - 1) & -WIDTH)
#define SHORT_HALO WHOLE_VECTORS(STRETCH - 1)

#include "ops/series/stretch.cl"

#include "ops/series/gaps.cl"
#include "ops/series/staging.cl"

/* Gives each window of a stretch the `count` values that lie from `back` before its end. */
INLINE void add_earlier(Part *parts, local const Value *stretch, const Summary *ends, int back,
                        int count)
{
    UNROLLED (step, count) {
        UNROLLED (k, STRETCH)
            parts[k] = add(parts[k], (stretch - back)[k - step], ends[k]);
    }
}

KERNEL(GROUP) void short_windows(HOOKS, Index tiles, Index window)
{
    local Value tile[SHORT_HALO + TILE] ALIGNED;
    const Index task = get_group_id(0), row = task / tiles, start = (task - row * tiles) * TILE;
    stage_in(HOOKED, row, start - SHORT_HALO, SHORT_HALO + TILE, SHORT_HALO + TILE, 0, 0, tile);
    barrier(CLK_LOCAL_MEM_FENCE);
    local const Value *stretch = tile + SHORT_HALO + get_local_id(0) * STRETCH;
    Summary ends[STRETCH];
    Part parts[STRETCH];
    UNROLLED (k, STRETCH) {
        ends[k] = quick_of(stretch[k]);
        parts[k] = NO_PART;
    }
    int back = 1;
#pragma unroll 1
    for (; back + 4 <= window; back += 4)
        add_earlier(parts, stretch, ends, back, 4);
#pragma unroll 1
    for (; back < window; back++)
        add_earlier(parts, stretch, ends, back, 1);
    Value results[STRETCH];
    Flags doubts = 0;
    UNROLLED (k, STRETCH) {
        results[k] = quick_result(extend(ends[k], parts[k], window), window);
        doubts |= needs_care(results[k]);
    }
#pragma unroll 1
    for (int k = 0; doubts && k < STRETCH; k++)
        mend_next(results, short_window_with_care(stretch + k, window));
    stage_out(HOOKED, row, start, length - start, results, tile);
}

/* Adds the `stretches` before its own to each work-item's head. A span of them starts at every
 * stretch, and doubles in each round. A work-item keeps one from the tile, and one from the
 * halo. */
INLINE Summary add_stretches(local const Value *stretch, Summary core, int count, int stretches,
                             local Value *space)
{
    const int id = get_local_id(0);
    const bool has_early = id >= STRETCHES - stretches;
    Summary late = summarize(stretch, HALO, STRETCH), early = late;
    if (has_early)
        early = summarize(stretch, HALO - TILE, STRETCH);
    local Value *spans = space + STRETCHES + id, *other = spans + FIELDS * ROOM;
#pragma unroll 1
    for (int span = 1; span <= stretches; span *= 2) {
        write_summary(spans, late);
        write_summary(spans - STRETCHES, early);
        barrier(CLK_LOCAL_MEM_FENCE);
        if (stretches & span) {
            core = merge(core, count, read_summary(spans - (stretches & -span)), span * STRETCH);
            count += span * STRETCH;
        }
        if (id + 2 * span < STRETCHES)
            late = merge(late, span * STRETCH, read_summary(spans + span), span * STRETCH);
        if (has_early)
            early = merge(early, span * STRETCH, read_summary(spans - STRETCHES + span),
                          span * STRETCH);
        local Value *const used = spans;
        spans = other;
        other = used;
    }
    return core;
}

KERNEL(GROUP)
void long_windows(HOOKS, Index tiles, Index window, global const Value *gaps, Index gap,
                  Index stretches, Index head)
{
    local Value tile[HALO + TILE] ALIGNED, space[2 * FIELDS * ROOM];
    const Index task = get_group_id(0), row = task / tiles, start = (task - row * tiles) * TILE;
    const int count = stretches * STRETCH + head, halo = WHOLE_VECTORS(count + STRETCH - 1);
    stage_in(HOOKED, row, start - gap - halo, halo + TILE, HALO + TILE, halo, gap,
             tile + HALO - halo);
    Summary skipped = summary_of(0);
    if (gap)
        skipped = find_gap(gaps, row, tiles, task - row * tiles, gap);
    barrier(CLK_LOCAL_MEM_FENCE);
    local const Value *stretch = tile + get_local_id(0) * STRETCH;
    Summary core =
        add_stretches(stretch, summarize(stretch, HALO - count, head), head, stretches, space);
    if (gap)
        core = merge(skipped, gap, core, count);
    Value results[STRETCH];
    finish_windows(stretch, HALO - count, core, window, results);
    stage_out(HOOKED, row, start, length - start, results, tile);
}

/* How many of a tail's values lie `first` from its end, or a multiple of 2^stride_bits more. */
INLINE int share_of_tail(int tail, int first, int stride_bits)
{
    return (tail - first + (1 << stride_bits) - 1) >> stride_bits;
}

KERNEL(GROUP)
void summarize_tiles(HOOKS, global Value *tails, global Value *totals, Index tiles, Index tail)
{
    local Value space[FIELDS * ROOM];
    const int id = get_local_id(0);
    const Index task = get_group_id(0), row = task / tiles, end = (task - row * tiles + 1) * TILE;
    Value values[STRETCH];
    load_back(HOOKED, row, end - 1 - id, GROUP, values);
    Summary total = summarize_values(values, STRETCH);
    Summary of_tail = summarize_values(values, share_of_tail(tail, id, GROUP_BITS));
#pragma unroll 1
    for (int bits = GROUP_BITS; bits > 0; bits--) {
        const int keeping = 1 << (bits - 1), other = id + keeping;
        if (id >= keeping && id < 2 * keeping) {
            write_summary(space + id, total);
            write_summary(space + GROUP + id, of_tail);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        if (id < keeping)
            total = merge(total, TILE >> bits, read_summary(space + other), TILE >> bits);
        if (id < keeping && other < tail)
            of_tail = merge(of_tail, share_of_tail(tail, id, bits),
                            read_summary(space + GROUP + other), share_of_tail(tail, other, bits));
    }
    if (id == 0) {
        keep_summary(totals, task, total);
        keep_summary(tails, task, of_tail);
    }
}
