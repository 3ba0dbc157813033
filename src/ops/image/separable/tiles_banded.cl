/* A separable filter on a GPU, with any weights. Each pixel has one for each sum of its block, and
 * some of those are zero. */
#include "ops/image/separable/support.cl"
#include "ops/image/separable/tiles.cl"

typedef struct {
    float each[BLOCK];
} __attribute__((aligned(4 * BLOCK))) Weights;

typedef struct {
    Pixel each[BLOCK];
} Sums;

INLINE void add_weighted(Sums *sums, Pixel pixel, Weights weights, bool skips_zeros)
{
    UNROLLED (i, BLOCK) {
        if (!MIXES)
            sums->each[i] = weights.each[i] != 0 ? pixel : sums->each[i];
        else if (!skips_zeros || weights.each[i] != 0)
            sums->each[i] += weights.each[i] * pixel;
    }
}

/* Zero times an infinity or a NaN spoils sums that it is no term of, and then the first too. Such a
 * block is summed again, with care. */
INLINE bool is_spoiled(const Sums *sums)
{
    const float4 first = widen(sums->each[0]);
    return MIXES && !isfinite(first.x + first.y + first.z + first.w);
}

INLINE void keep_level(Sums *sums, Flatness flatness)
{
    UNROLLED (i, MIXES ? BLOCK : 0)
        sums->each[i] = narrow(level_or(flatness, widen(sums->each[i])));
}

INLINE Sums filter_down(HOOKS, int x, Support support, global const Weights *weights)
{
    Sums sums = {0};
    Flatness flatness = NOTHING_SEEN;
    /* Neighbours read the same cache lines, so between them they can ask for all at once. */
    for (int i = get_local_id(0) % 16; i < support.count; i += 16)
        fetch_ahead(HOOKED, support.first + i, x);
#pragma unroll 8
    for (int i = 0; i < support.count; i++) {
        const Pixel pixel = load_pixel(HOOKED, support.first + i, x);
        add_weighted(&sums, pixel, weights[i], false);
        see(&flatness, widen(pixel));
    }
    if (is_spoiled(&sums)) {
        sums = (Sums){0};
#pragma unroll 1
        for (int i = 0; i < support.count; i++)
            add_weighted(&sums, load_pixel(HOOKED, support.first + i, x), weights[i], true);
    }
    keep_level(&sums, flatness);
    return sums;
}

INLINE Sums filter_across(local const Pixel *pixels, int count, global const Weights *weights,
                          Flatness *flatness)
{
    Sums sums = {0};
#pragma unroll 2
    for (int i = 0; i < count; i++) {
        add_weighted(&sums, pixels[i], weights[i], false);
        see(flatness, widen(pixels[i]));
    }
    if (is_spoiled(&sums)) {
        sums = (Sums){0};
#pragma unroll 1
        for (int i = 0; i < count; i++)
            add_weighted(&sums, pixels[i], weights[i], true);
    }
    return sums;
}

KERNEL(GROUP)
void filter_both_ways(HOOKS, Index height, Index width, TABLES, Index tile_blocks,
                      Index tiles_across)
{
    local Pixel
        tile[BLOCK][GROUP + 1]; /* an odd pitch keeps a column's pixels in different banks */
    const int own = get_local_id(0), own_row = own % BLOCK, own_block = own / BLOCK;
    const int band = (Index)get_group_id(0) / tiles_across;
    const int first_block = ((Index)get_group_id(0) - band * tiles_across) * tile_blocks;
    const int blocks = MIN(tile_blocks, (width - 1) / BLOCK + 1 - first_block);
    const Support down = down_supports[band];
    const Support across = across_supports[first_block + MIN(own_block, blocks - 1)];
    const int end = end_of(across_supports[first_block + blocks - 1]);

    Sums totals = {0};
    Flatness flatness = NOTHING_SEEN;
    int left = across_supports[first_block].first;
    do {
        if (left + own < end) {
            const Sums sums = filter_down(HOOKED, left + own, down,
                                          (global const Weights *)(down_weights + down.offset));
            UNROLLED (i, BLOCK)
                tile[i][own] = sums.each[i];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        const int from = max(across.first, left), to = MIN(end_of(across), left + GROUP);
        if (own_block < blocks && from < to) {
            const Sums sums = filter_across(
                &tile[own_row][from - left], to - from,
                (global const Weights *)(across_weights + across.offset) + (from - across.first),
                &flatness);
            UNROLLED (i, BLOCK)
                totals.each[i] = HAS_ROUNDS ? totals.each[i] + sums.each[i] : sums.each[i];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    } while (HAS_ROUNDS && (left += GROUP) < end); /* one round leaves far more registers free */

    keep_level(&totals, flatness);
    store_tile(HOOKED, tile, totals.each, band * BLOCK, first_block * BLOCK, height,
               MIN(width, (first_block + blocks) * BLOCK), (int2)(across.first, down.first));
}
