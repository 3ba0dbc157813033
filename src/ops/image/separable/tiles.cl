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
    return narrow(PREMULTIPLIES ? premultiply(pixel) : pixel);
}

/* Each work-item brings its block, and they change hands so that neighbours store neighbours. No
 * one may be reading the tile any more. */
INLINE void store_tile(HOOKS, local Row *tile, const Pixel *block, int top, int left, int bottom,
                       int right)
{
    const uint own = get_local_id(0);
    UNROLLED (i, BLOCK)
        tile[own % BLOCK][own / BLOCK * BLOCK + i] = block[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    const int x = left + own, count = x < right ? LESSER(bottom - top, BLOCK) : 0;
#pragma unroll 4
    for (int i = 0; i < count; i++) {
        const float4 pixel = widen(tile[i][own]);
        store(HOOKED, top + i, x, UNPREMULTIPLIES ? unpremultiply(pixel) : pixel);
    }
}
