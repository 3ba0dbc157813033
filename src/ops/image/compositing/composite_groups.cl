/* A tile's paint on a GPU: each work-item keeps a quad of 2 x 2 pixels in the lanes of a Paint.
 * Each 32 work-items, which run in step on most devices, make a patch that an item can miss. */
#include "ops/image/compositing/composite.cl"

#define PATCH_WIDTH 16
#define PATCH_HEIGHT 8
#define PATCHES (GROUP / 32)
#define PATCHES_ACROSS (TILE_WIDTH / PATCH_WIDTH)

INLINE uint own_patch(void)
{
    return (uint)get_local_id(0) / 32;
}

INLINE Box patch_box(Box tile, uint patch)
{
    const int2 corner = tile.xy + (int2)(patch % PATCHES_ACROSS * PATCH_WIDTH,
                                         patch / PATCHES_ACROSS * PATCH_HEIGHT);
    return (Box)(corner, corner + (int2)(PATCH_WIDTH, PATCH_HEIGHT));
}

/* The top left pixel of this work-item's quad. */
INLINE int2 own_quad(Box tile)
{
    const uint place = (uint)get_local_id(0) % 32, across = PATCH_WIDTH / 2;
    return patch_box(tile, own_patch()).xy + 2 * (int2)(place % across, place / across);
}

/* The columns and the rows of a quad's lanes, from its first. */
#define QUAD_COLUMNS(type, x) ((type)((x), (x) + 1, (x), (x) + 1))
#define QUAD_ROWS(type, y) ((type)((y), (y), (y) + 1, (y) + 1))

INLINE int4 lanes_within(Box box, int2 quad)
{
    const int4 x = QUAD_COLUMNS(int4, quad.x), y = QUAD_ROWS(int4, quad.y);
    return (x >= box.x) & (x < box.z) & (y >= box.y) & (y < box.w);
}

/* Pixels past the image's edge count as opaque, so that they never ask for more. */
INLINE Paint bare_quad(Box tile, int2 quad)
{
    Paint paint;
    UNROLLED (c, COLORS)
        paint.colors[c] = 0.0f;
    paint.alpha = lanes_within(tile, quad) ? (Plane)0.0f : (Plane)1.0f;
    return paint;
}

INLINE bool is_quad_opaque(const Paint *paint)
{
    const float2 least = MIN(paint->alpha.lo, paint->alpha.hi);
    return MIN(least.x, least.y) >= OPAQUE;
}

#define TRANSPOSE(to, from)                                                                        \
    const float4 to[4] = {                                                                         \
        (float4)(from[0].x, from[1].x, from[2].x, from[3].x),                                      \
        (float4)(from[0].y, from[1].y, from[2].y, from[3].y),                                      \
        (float4)(from[0].z, from[1].z, from[2].z, from[3].z),                                      \
        (float4)(from[0].w, from[1].w, from[2].w, from[3].w),                                      \
    }

INLINE void load_quad(HOOKS, Box tile, int2 quad, Plane planes[4])
{
    float4 before[4];
    UNROLLED (lane, 4) {
        const int x = quad.x + lane % 2, y = quad.y + lane / 2;
        before[lane] = x < tile.z && y < tile.w ? load_background(HOOKED, y, x) : 0.0f;
    }
    TRANSPOSE(loaded, before);
    UNROLLED (c, 4)
        planes[c] = loaded[c];
}

INLINE void store_planes(HOOKS, Box tile, int2 quad, const Plane planes[4])
{
    TRANSPOSE(after, planes);
    UNROLLED (lane, 4) {
        const int x = quad.x + lane % 2, y = quad.y + lane / 2;
        if (x < tile.z && y < tile.w)
            store(HOOKED, y, x, after[lane]);
    }
}

INLINE void store_quad(HOOKS, const Paint *paint, Box tile, int2 quad)
{
    Plane planes[4];
    load_quad(HOOKED, tile, quad, planes);
    paint_over(paint, planes);
    store_planes(HOOKED, tile, quad, planes);
}
