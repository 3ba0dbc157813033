/* Moving windows on a GPU: a group for each tile, and a work-item for each chunk of it. CHUNK is
 * odd, so that neighbours read different banks of local memory. */
#define VALUE(chunk, place) (chunk)[place]
#define MAX_STAGED (HALO + TILE)
#define WHOLE_VECTORS(count) (((count) + WIDTH - 1) & -WIDTH)
#define SHORT_HALO WHOLE_VECTORS(CHUNK - 1)

#include "ops/series/gaps.cl"
#include "ops/series/staging.cl"
#include "ops/series/stretch.cl"

/* Gives each window of a chunk the `count` values that lie from `back` before its end. */
INLINE void add_earlier(Part *parts, local const Value *chunk, const Summary *ends, int back,
                        int count)
{
    UNROLLED (step, count) {
        UNROLLED (k, CHUNK)
            parts[k] = add(parts[k], (chunk - back)[k - step], ends[k]);
    }
}

KERNEL(GROUP) void short_windows(HOOKS, Index tiles, Index window)
{
    local Value tile[SHORT_HALO + TILE] ALIGNED;
    const Index task = get_group_id(0), row = task / tiles, start = (task - row * tiles) * TILE;
    stage(HOOKED, row, start - SHORT_HALO, SHORT_HALO + TILE, SHORT_HALO + TILE, 0, 0, tile);
    barrier(CLK_LOCAL_MEM_FENCE);
    local const Value *chunk = tile + SHORT_HALO + get_local_id(0) * CHUNK;
    Summary ends[CHUNK];
    Part parts[CHUNK];
    UNROLLED (k, CHUNK) {
        ends[k] = quick_of(chunk[k]);
        parts[k] = NO_PART;
    }
    int back = 1;
#pragma unroll 1
    for (; back + 4 <= window; back += 4)
        add_earlier(parts, chunk, ends, back, 4);
#pragma unroll 1
    for (; back < window; back++)
        add_earlier(parts, chunk, ends, back, 1);
    Value results[CHUNK];
    Flags doubts = 0;
    UNROLLED (k, CHUNK) {
        results[k] = quick_result(extend(ends[k], parts[k], window), window);
        doubts |= needs_care(results[k]);
    }
#pragma unroll 1
    for (int k = 0; doubts && k < CHUNK; k++)
        mend_next(results, short_window_with_care(chunk + k, window));
    unstage(HOOKED, row, start, length - start, results, tile);
}

/* Adds the `chunks` before its own to each work-item's head. A span of them starts at every chunk,
 * and doubles in each round. A work-item keeps one from the tile, and one from the halo. */
INLINE Summary add_chunks(local const Value *chunk, Summary core, int count, int chunks,
                          local Value *space)
{
    const int id = get_local_id(0);
    const bool has_early = id >= CHUNKS - chunks;
    Summary late = summarize(chunk, HALO, CHUNK), early = late;
    if (has_early)
        early = summarize(chunk, HALO - TILE, CHUNK);
    local Value *spans = space + CHUNKS + id, *other = spans + FIELDS * ROOM;
#pragma unroll 1
    for (int span = 1; span <= chunks; span *= 2) {
        write_summary(spans, late);
        write_summary(spans - CHUNKS, early);
        barrier(CLK_LOCAL_MEM_FENCE);
        if (chunks & span) {
            core = merge(core, count, read_summary(spans - (chunks & -span)), span * CHUNK);
            count += span * CHUNK;
        }
        if (id + 2 * span < CHUNKS)
            late = merge(late, span * CHUNK, read_summary(spans + span), span * CHUNK);
        if (has_early)
            early = merge(early, span * CHUNK, read_summary(spans - CHUNKS + span), span * CHUNK);
        local Value *const used = spans;
        spans = other;
        other = used;
    }
    return core;
}

KERNEL(GROUP)
void long_windows(HOOKS, Index tiles, Index window, global const Value *gaps, Index gap,
                  Index chunks, Index head)
{
    local Value tile[HALO + TILE] ALIGNED, space[2 * FIELDS * ROOM];
    const Index task = get_group_id(0), row = task / tiles, start = (task - row * tiles) * TILE;
    const int count = chunks * CHUNK + head, halo = WHOLE_VECTORS(count + CHUNK - 1);
    stage(HOOKED, row, start - gap - halo, halo + TILE, HALO + TILE, halo, gap, tile + HALO - halo);
    Summary skipped = summary_of(0);
    if (gap)
        skipped = find_gap(gaps, row, tiles, task - row * tiles, gap);
    barrier(CLK_LOCAL_MEM_FENCE);
    local const Value *chunk = tile + get_local_id(0) * CHUNK;
    Summary core = add_chunks(chunk, summarize(chunk, HALO - count, head), head, chunks, space);
    if (gap)
        core = merge(skipped, gap, core, count);
    Value results[CHUNK];
    finish_windows(chunk, HALO - count, core, window, results);
    unstage(HOOKED, row, start, length - start, results, tile);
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
    Value values[CHUNK];
    load_back(HOOKED, row, end - 1 - id, GROUP, values);
    Summary total = summarize_values(values, CHUNK);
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
