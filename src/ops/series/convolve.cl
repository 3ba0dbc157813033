/* Convolution, as a sum of products with the weights reversed.
 *
 * The weights come in batches. The values that a batch meets are staged, and each stretch keeps its
 * sums in registers, where one read of a value serves several weights. A batch has sums of its own,
 * so that rounding errors grow far more slowly than the number of weights. */
#define MAX_STAGED (TILE + BATCH + WIDTH)
#define SUMS (STRETCH / LANE_COUNT)

#include "ops/series/staging.cl"

#if FACT(Value, KIND) == 2
#define MULTIPLY_ADD(value, weight, sum) fma(value, (Lanes)(weight), sum)
#else
#define MULTIPLY_ADD(value, weight, sum) ((value) * (weight) + (sum))
#endif

#if HAS_OWN_TILE
#define MAX_TAPS 4
#define FEW_TAPS 2
#define OWN_LANES LANE_NUMBERS(FACT(Value, SIGNED), WIDTH)
#else
#define MAX_TAPS 16
#define FEW_TAPS 4
#define OWN_LANES 0
#endif

/* For `taps` weights that lie a vector apart, and so meet the same vectors. */
INLINE void add_taps(Lanes *sums, TILE_SPACE const Value *values, TILE_SPACE const Value *weights,
                     int taps)
{
    UNROLLED (at, SUMS + taps - 1) {
        const Lanes value = read_lanes(values + at * LANE_COUNT);
        UNROLLED (tap, taps) {
            if (tap <= at && at - tap < SUMS)
                sums[at - tap] = MULTIPLY_ADD(value, weights[tap * LANE_COUNT], sums[at - tap]);
        }
    }
}

/* Takes the weights from `next` in steps, for as long as a step fits. Returns where it stopped. */
INLINE int add_steps(Lanes *sums, TILE_SPACE const Value *values, TILE_SPACE const Value *weights,
                     int next, int end, int taps)
{
#pragma unroll 1
    for (; next + taps * LANE_COUNT <= end; next += taps * LANE_COUNT) {
#pragma unroll 1
        for (int lane = 0; lane < LANE_COUNT; lane++)
            add_taps(sums, values + next + lane, weights + next + lane, taps);
    }
    return next;
}

/* Only the values from `low` up to `high` exist. Zeros will not do for the others, since a weight
 * may be infinite. */
INLINE void add_at_edge(Lanes *sums, TILE_SPACE const Value *values, Value weight, int low,
                        int high)
{
    typedef FACT(Value, SIGNED) Place;
    UNROLLED (i, SUMS) {
        const Lanes sum = MULTIPLY_ADD(read_lanes(values + i * LANE_COUNT), weight, sums[i]);
        const Place from = low - i * LANE_COUNT, to = high - i * LANE_COUNT;
        sums[i] = (OWN_LANES >= from && OWN_LANES < to) ? sum : sums[i];
    }
}

/* A stretch's sums for one batch. Its first value stands at `origin` in the series. */
INLINE void sum_batch(Lanes *sums, TILE_SPACE const Value *values, Index origin, Index length,
                      TILE_SPACE const Value *weights, int count)
{
    const int reach = STRETCH + BATCH;
    const int low = clamp(-origin, (Index)0, (Index)reach);
    const int high = origin < length - reach ? reach : max(length - origin, (Index)0);
    /* These weights meet only values that exist. Starting at a vector lets them load as vectors. */
    const int first = (low + WIDTH - 1) & -WIDTH, end = MIN(count, high - STRETCH + 1);
    UNROLLED (i, SUMS)
        sums[i] = 0;
    int next = add_steps(sums, values, weights, first, end, MAX_TAPS);
    next = add_steps(sums, values, weights, next, end, FEW_TAPS);
#pragma unroll 1
    for (; next < end; next++)
        add_taps(sums, values + next, weights + next, 1);
    if (first > 0 || end < count) {
#pragma unroll 1
        for (int j = max(low - STRETCH + 1, 0); j < MIN(count, high); j++) {
            if (j < first || j >= end)
                add_at_edge(sums, values + j, weights[j], low - j, high - j);
        }
    }
}

/* The range of weights that meet the series in a tile, whose first value stands at `origin`. */
INLINE Index first_weight(Index origin)
{
    return max(-origin - TILE + 1, (Index)0);
}

INLINE Index end_of_weights(Index origin, Index length, Index weight_count)
{
    return origin <= length - weight_count ? weight_count : length - origin;
}

#if HAS_OWN_TILE
/* Each stretch is loaded shortly before its turn and stored straight after its last, so that with
 * few weights the memory works while the arithmetic does. */
INLINE void add_batch_to_tile(HOOKS, Index row, Index start, int left, Index origin,
                              const Value *weights, int size, bool is_first, bool is_last,
                              Value *totals)
{
    Value values[MAX_STAGED] ALIGNED;
    const int shift = origin & (WIDTH - 1), ahead = STRETCH + ((shift + size + WIDTH - 2) & -WIDTH);
#pragma unroll 1
    for (int i = 0, staged = 0; i < left; i += STRETCH) {
        const int wanted = MIN(i + STRETCH, TILE - STRETCH) + ahead;
        stage_in(HOOKED, row, origin - shift + staged, wanted - staged, values + staged);
        staged = wanted;
        Lanes sums[SUMS], *own = (Lanes *)(totals + i);
        sum_batch(sums, values + shift + i, origin + i, length, weights, size);
        if (!is_first) {
            UNROLLED (v, SUMS)
                sums[v] += own[v];
        }
        UNROLLED (v, SUMS)
            own[v] = sums[v];
        if (is_last)
            stage_out(HOOKED, row, start + i, MIN(left - i, STRETCH), totals + i);
    }
}

KERNEL(GROUP) void convolve(HOOKS, Index count, Index weight_count, Index lead)
{
    Value totals[TILE] ALIGNED, weights[BATCH];
    Index held = -1;
    const Index tiles = (count - 1) / TILE + 1;
    EACH_TASK (task, rows * tiles) {
        const Index row = task / tiles, start = (task - row * tiles) * TILE, origin = start - lead;
        const Index first = first_weight(origin),
                    end = end_of_weights(origin, length, weight_count);
        for (Index batch = first; batch < end; batch += BATCH) {
            const int size = MIN(weight_count - batch, BATCH);
#pragma unroll 1
            for (int j = 0; j < size && held != batch; j++)
                weights[j] = load_weight(HOOKED, 0, weight_count - 1 - batch - j);
            held = batch;
            add_batch_to_tile(HOOKED, row, start, MIN(count - start, TILE), origin + batch, weights,
                              size, batch == first, end - batch <= BATCH, totals);
        }
    }
}
#else
KERNEL(GROUP) void convolve(HOOKS, Index count, Index weight_count, Index lead)
{
    local Value values[MAX_STAGED] ALIGNED, weights[BATCH] ALIGNED;
    const Index tiles = (count - 1) / TILE + 1, row = (Index)get_group_id(0) / tiles;
    const Index start = ((Index)get_group_id(0) - row * tiles) * TILE;
    const int own = get_local_id(0) * STRETCH;
    Value totals[STRETCH] = {0};
    const Index end = end_of_weights(start - lead, length, weight_count);
#pragma unroll 1
    for (Index batch = first_weight(start - lead); batch < end; batch += BATCH) {
        const Index origin = start - lead + batch;
        const int size = MIN(weight_count - batch, BATCH), shift = origin & (WIDTH - 1);
        barrier(CLK_LOCAL_MEM_FENCE);
        stage_in(HOOKED, row, origin - shift, (shift + TILE + size + WIDTH - 2) & -WIDTH,
                 MAX_STAGED, 0, 0, values);
#pragma unroll 1
        for (int j = get_local_id(0); j < size; j += GROUP)
            weights[j] = load_weight(HOOKED, 0, weight_count - 1 - batch - j);
        barrier(CLK_LOCAL_MEM_FENCE);
        if (own < count - start) {
            Value sums[STRETCH];
            sum_batch(sums, values + shift + own, origin + own, length, weights, size);
            UNROLLED (k, STRETCH)
                totals[k] += sums[k];
        }
    }
    stage_out(HOOKED, row, start, count - start, totals, values);
}
#endif
