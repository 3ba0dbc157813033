/* Moving windows on a CPU: a work-item takes one tile after another, and each of its 8 lanes a
 * stretch. So the tile is kept transposed, with a row for each place within a stretch. */
#define BLOCK (WIDTH * STRETCH) /* the values that the lanes have at a time */
#define PITCH ((HALO + TILE) / STRETCH)
#define VALUE(stretch, place)                                                                      \
    read_lanes((stretch) + (uint)(place) % STRETCH * PITCH + (uint)(place) / STRETCH)

#include "ops/series/stretch.cl"

#include "ops/series/gaps.cl"
#include "ops/series/staging.cl"

#define SIDE_BY_SIDE 8 /* vectors, so that their additions overlap */
#define SLICE (SIDE_BY_SIDE * WIDTH)

INLINE void add_up_slice(const Value *own, int window, Lanes *results)
{
    enum { TOGETHER = FIELDS <= 2 ? SIDE_BY_SIDE : SIDE_BY_SIDE / 2 }; /* as fit the registers */
#pragma unroll 1
    for (int first = 0; first < SIDE_BY_SIDE; first += TOGETHER, own += TOGETHER * WIDTH) {
        Summary ends[TOGETHER];
        Part parts[TOGETHER];
        UNROLLED (v, TOGETHER) {
            ends[v] = quick_of(read_lanes(own + v * WIDTH));
            parts[v] = NO_PART;
        }
#pragma unroll 1
        for (const Value *earlier = own - 1; earlier > own - window; earlier--) {
            UNROLLED (v, TOGETHER)
                parts[v] = add(parts[v], read_lanes(earlier + v * WIDTH), ends[v]);
        }
        Flags doubts = 0;
        UNROLLED (v, TOGETHER) {
            results[first + v] = quick_result(extend(ends[v], parts[v], window), window);
            doubts |= needs_care(results[first + v]);
        }
        if (LIKELY(!ANY(doubts)))
            continue;
#pragma unroll 1
        for (int v = 0; v < TOGETHER; v++) {
            Lanes *result = results + first + v;
            if (ANY(needs_care(*result)))
                *result =
                    needs_care(*result) ? short_window_with_care(own + v * WIDTH, window) : *result;
        }
    }
}

/* Loading keeps a slice ahead, since a read that straddles two fresh writes must wait. */
KERNEL(GROUP) void short_windows(HOOKS, Index tiles, Index window)
{
    Value values[STRETCH + TILE] ALIGNED, results[SLICE] ALIGNED;
    EACH_TASK (task, rows * tiles) {
        const Index row = task / tiles, start = (task - row * tiles) * TILE;
        const int left = MIN(length - start, TILE);
#pragma unroll 1
        for (int i = 0, staged = -STRETCH; i < left; i += SLICE) {
            const int wanted = MIN(i + 2 * SLICE, TILE);
            stage_in(HOOKED, row, start + staged, wanted - staged, values + STRETCH + staged);
            staged = wanted;
            add_up_slice(values + STRETCH + i, window, (Lanes *)results);
            stage_out(HOOKED, row, start + i, MIN(left - i, SLICE), results);
        }
    }
}

/* Of 8 x 8 values, whose rows start so many apart. Each shuffle is one instruction on x86. */
INLINE void transpose(const Value *from, int from_pitch, Value *to, int to_pitch)
{
    typedef JOIN(Value, 4) Half;
    UNROLLED (side, 2) {
        Values rows[4];
        UNROLLED (i, 4)
            rows[i] = (Values)(((const Half *)(from + i * from_pitch))[side],
                               ((const Half *)(from + (i + 4) * from_pitch))[side]);
        UNROLLED (round, 2) {
            const Values old[4] = {rows[0], rows[1], rows[2], rows[3]};
            UNROLLED (i, 2) {
                const Values a = old[i], b = old[i + 2];
                rows[2 * i] = (Values)(a.s0, b.s0, a.s1, b.s1, a.s4, b.s4, a.s5, b.s5);
                rows[2 * i + 1] = (Values)(a.s2, b.s2, a.s3, b.s3, a.s6, b.s6, a.s7, b.s7);
            }
        }
        UNROLLED (i, 4)
            *(Values *)(to + (4 * side + i) * to_pitch) = rows[i];
    }
}

/* Fills the tile's blocks from `first` up to `end`, and gives each of their stretches a span. */
INLINE void fill_tile(HOOKS, Index row, Index start, Index gap, int first, int end, Value *tile,
                      Value *spans)
{
    Value block[BLOCK] ALIGNED;
#pragma unroll 1
    for (int place = first; place < end; place += BLOCK) {
        stage_in(HOOKED, row, start + (place - HALO) - (place < HALO ? gap : 0), BLOCK, block);
        Value *stretch = tile + place / STRETCH;
        UNROLLED (side, STRETCH / WIDTH)
            transpose(block + side * WIDTH, STRETCH, stretch + side * WIDTH * PITCH, PITCH);
        write_summary(spans + place / STRETCH, summarize(stretch, 0, STRETCH));
    }
}

/* Adds the `stretches` before its own to each of `end` heads. A span of them starts at every
 * stretch, and doubles in each round. */
INLINE void add_stretches(Value *cores, int count, int end, Value *spans, int stretches)
{
    for (int span = 1; span <= stretches; span *= 2) {
        const int back = stretches & -span, size = span * STRETCH;
        if (stretches & span) {
#pragma unroll 2
            for (int i = 0; i < end; i += WIDTH)
                write_summary(cores + i, merge(read_summary(cores + i), count,
                                               read_summary(spans + i - back), size));
            count += size;
        }
        if (back == span)
            break;
#pragma unroll 2
        for (int i = -back & -WIDTH; i < end - 2 * span; i += WIDTH)
            write_summary(spans + i, merge(read_summary(spans + i), size,
                                           read_summary(spans + i + span), size));
    }
}

KERNEL(GROUP)
void long_windows(HOOKS, Index tiles, Index window, global const Value *gaps, Index gap,
                  Index stretches, Index head)
{
    Value tile[HALO + TILE] ALIGNED, spans[FIELDS * ROOM] ALIGNED, cores[FIELDS * ROOM] ALIGNED;
    Value columns[BLOCK] ALIGNED, results[BLOCK] ALIGNED;
    const int count = stretches * STRETCH + head, first = (HALO - count - STRETCH + 1) & -BLOCK;
    EACH_TASK (task, rows * tiles) {
        const Index row = task / tiles, start = (task - row * tiles) * TILE;
        const int left = MIN(length - start, TILE), end = (left - 1) / STRETCH + 1;
        fill_tile(HOOKED, row, start, gap, first, HALO + left, tile, spans);
#pragma unroll 1
        for (int i = 0; i < end; i += WIDTH)
            write_summary(cores + i, summarize(tile + i, HALO - count, head));
        add_stretches(cores, head, end, spans + HALO / STRETCH, stretches);
#pragma unroll 1
        for (int i = 0; i < end; i += WIDTH) {
            Summary core = read_summary(cores + i);
            if (gap)
                core = merge(find_gap(gaps, row, tiles, task - row * tiles, gap), gap, core, count);
            finish_windows(tile + i, HALO - count, core, window, (Lanes *)columns);
            UNROLLED (side, STRETCH / WIDTH)
                transpose(columns + side * WIDTH * WIDTH, WIDTH, results + side * WIDTH, STRETCH);
            stage_out(HOOKED, row, start + i * STRETCH, MIN(left - i * STRETCH, BLOCK), results);
        }
    }
}

/* Merges every lane, each of `count` values, into the first. */
INLINE Summary fold(Summary summary, int count)
{
    UNROLLED (round, 3) {
        Summary even, odd;
        UNROLLED (field, FIELDS) {
            even.fields[field] = summary.fields[field].s02460246;
            odd.fields[field] = summary.fields[field].s13571357;
        }
        summary = merge(even, count << round, odd, count << round);
    }
    return summary;
}

KERNEL(GROUP)
void summarize_tiles(HOOKS, global Value *tails, global Value *totals, Index tiles, Index tail)
{
    const int tail_count = tail / WIDTH, whole = (tail_count - 1) / STRETCH;
    const int rest = tail_count - whole * STRETCH, tail_block = TILE / BLOCK - 1 - whole;
    EACH_TASK (task, rows * tiles) {
        const Index row = task / tiles, start = (task - row * tiles) * TILE;
        Summary total = summary_of((Lanes)0), of_tail = total;
#pragma unroll 1
        for (int i = 0; i < TILE / BLOCK; i++) {
            Lanes values[STRETCH];
            load_back(HOOKED, row, start + (i + 1) * BLOCK - WIDTH, WIDTH, values);
            const Summary block = summarize_values(values, STRETCH);
            total = i ? merge(total, i * STRETCH, block, STRETCH) : block;
            if (i == tail_block)
                of_tail = summarize_values(values, rest);
            else if (i > tail_block)
                of_tail = merge(of_tail, rest + (i - 1 - tail_block) * STRETCH, block, STRETCH);
        }
        keep_summary(totals, task, fold(total, TILE / WIDTH));
        keep_summary(tails, task, fold(of_tail, tail_count));
    }
}
