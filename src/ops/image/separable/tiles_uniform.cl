/* A short blur on a GPU. Its weights are symmetric and the same for every pixel, so they stay in
 * registers, and its loops are unrolled for a radius of up to REACH. */
#include "ops/image/separable/tiles.cl"

#define SUPPORT (BLOCK + 2 * REACH)
#define MIDDLE (SUPPORT / 2)
#define TILE_WIDTH (GROUP - 2 * REACH)

typedef struct {
    float weights[REACH + 1]; /* from the centre out */
    int radius;               /* more than REACH - REACH_STEP */
} Curve;

/* For pixel i of a block's support. */
INLINE void add_to_sums(Pixel *sums, const Curve *curve, int i, Pixel pixel)
{
    UNROLLED (k, BLOCK) {
        const int distance = i > REACH + k ? i - REACH - k : REACH + k - i;
        if (i == k)
            sums[k] = 0.0f;
        if (distance <= REACH - REACH_STEP + 1 || (distance <= REACH && distance <= curve->radius))
            sums[k] = fma((Pixel)curve->weights[distance], pixel, sums[k]);
    }
}

/* A Flatness would cost an operation for every pixel. Here a flat support shows in its sums: they
 * are all the same, and just what its level alone comes to. */
INLINE void keep_level(Pixel *sums, const Curve *curve, Pixel level)
{
    if (LIKELY(!any_channel(widen(sums[0]) == widen(sums[BLOCK - 1]))))
        return;
    Pixel flat[BLOCK];
    UNROLLED (i, 2 * REACH + 1)
        add_to_sums(flat, curve, i, level);
    UNROLLED (k, BLOCK)
        sums[k] = sums[k] == flat[0] ? level : sums[k];
}

KERNEL(GROUP)
void filter_both_ways(HOOKS, Index height, Index width, global const float *restrict weights,
                      Index radius, Index tiles_across)
{
    local Row tile[BLOCK];
    Curve curve = {.radius = radius};
    UNROLLED (i, REACH + 1)
        curve.weights[i] = weights[i];
    const uint own = get_local_id(0), tile_row = (uint)get_group_id(0) / (uint)tiles_across;
    const int top = tile_row * BLOCK,
              left = ((uint)get_group_id(0) - tile_row * tiles_across) * TILE_WIDTH;
    const int x = clamp(left - REACH + (int)own, 0, (int)width - 1), last_row = height - 1;
    Pixel sums[BLOCK], middle;
    UNROLLED (i, SUPPORT) {
        const int y = i < REACH ? max(top - REACH + i, 0) : min(top - REACH + i, last_row);
        const Pixel pixel = load_pixel(HOOKED, y, x);
        add_to_sums(sums, &curve, i, pixel);
        if (i == MIDDLE)
            middle = pixel;
    }
    keep_level(sums, &curve, middle);
    UNROLLED (i, BLOCK)
        tile[i][own] = sums[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (own < TILE_WIDTH) {
        local const Pixel *support = &tile[own % BLOCK][own / BLOCK * BLOCK];
        UNROLLED (i, SUPPORT)
            add_to_sums(sums, &curve, i, support[i]);
        keep_level(sums, &curve, support[MIDDLE]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    store_tile(HOOKED, tile, sums, top, left, height, MIN(left + TILE_WIDTH, width),
               (int2)(left + own, top));
}
