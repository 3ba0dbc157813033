/* What a GPU's separable filters share. A group makes BLOCK rows of a tile.
 *
 * First each work-item filters one column, straight from the load hook into local memory. Then each
 * filters BLOCK neighbours in one of those rows. Either way, a pixel is read once for a whole block
 * of sums. */
#include "ops/image/pixel.cl"

#pragma OPENCL FP_CONTRACT ON

/* An odd pitch keeps a column's pixels in different banks. */
typedef Pixel Row[GROUP + 1];

INLINE Pixel load_pixel(HOOKS, Index y, Index x)
{
    const float4 pixel = load(HOOKED, y, x);
    return narrow(MIXES ? premultiply(pixel) : pixel);
}

INLINE bool any_channel(int4 masks)
{
    masks &= (int4)(0, 1, 2, 3) < CHANNELS;
    return masks.x | masks.y | masks.z | masks.w;
}

/* Weighting by alpha and undoing that may change a colour's last bit, or lose it all at an extreme
 * scale. So if a column's sums are all just what one pixel of the source comes to, they are
 * replaced by that pixel, which is straight. Returns whether they were. */
INLINE bool restore_colors(HOOKS, local Row *tile, uint column, int count, int2 source)
{
    const float alpha = alpha_of(widen(tile[0][column]));
    if (LIKELY(alpha != alpha_of(widen(tile[count - 1][column])) || alpha == 0.0f || alpha == 1.0f))
        return false;
    const float4 level = load(HOOKED, source.y, source.x);
#pragma unroll 1
    for (int i = 0; i < count; i++) {
        if (any_channel(widen(tile[i][column]) != premultiply(level)))
            return false;
    }
#pragma unroll 1
    for (int i = 0; i < count; i++)
        tile[i][column] = narrow(level);
    return true;
}

/* Each work-item brings its block, and they change hands so that neighbours store neighbours. No
 * one may be reading the tile any more. `source` is a pixel near those of the work-item's column.
 */
INLINE void store_tile(HOOKS, local Row *tile, const Pixel *block, int top, int left, int bottom,
                       int right, int2 source)
{
    const uint own = get_local_id(0);
    UNROLLED (i, BLOCK)
        tile[own % BLOCK][own / BLOCK * BLOCK + i] = block[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    const int x = left + own, count = x < right ? MIN(bottom - top, BLOCK) : 0;
    const bool is_straight =
        HAS_ALPHA && MIXES && count > 0 && restore_colors(HOOKED, tile, own, count, source);
#pragma unroll 4
    for (int i = 0; i < count; i++) {
        const float4 pixel = widen(tile[i][own]);
        const float factor = is_straight ? 1.0f : inverse_of_alpha(pixel);
        store(HOOKED, top + i, x, MIXES ? scale_colors(pixel, factor) : pixel);
    }
}
