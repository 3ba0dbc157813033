/* Coverage by bitmaps in the atlas. */
#include "draw/kernels/cover_sides.cl"

INLINE global const uchar *bitmap_of(const Item *item, global const uchar *atlas)
{
    return atlas + (size_t)detail_of(item) * GLYPH_ALIGNMENT;
}

#define TEXEL(lane, component) bitmap[at.component]

INLINE Plane texels(global const uchar *bitmap, WIDE(int) at)
{
    return CONVERT(WIDE(float), (WIDE(int))(EACH_LANE(TEXEL))) * (1.0f / 255);
}

/* A pixel outside the bitmap reads its border. On a CPU the first lane is inside, and the caller
 * masks those that are not. */
INLINE Plane cover_glyph(const Item *item, global const uchar *atlas, Plane x, Plane y)
{
    const WIDE(int) column =
        CONVERT(WIDE(int), clamp_plane(x - item->place.x, 0, item->size.x - 1));
    const WIDE(int) row = CONVERT(WIDE(int), clamp_plane(y - item->place.y, 0, item->size.y - 1));
    const WIDE(int) at = row * (int)item->size.x + column;
#if LONG_RUNS
    return CONVERT(WIDE(float), WIDE(vload)(0, bitmap_of(item, atlas) + at.s0)) * (1.0f / 255);
#else
    return texels(bitmap_of(item, atlas), at);
#endif
}

INLINE Plane cover_scaled_glyph(const Item *item, global const uchar *atlas, Plane x, Plane y)
{
    const float step = INVERSE(item->place.z);
    const int pitch = item->size.x;
    const Plane u = clamp_plane((x + 0.5f - item->place.x) * step - 0.5f, 0, item->size.x - 1);
    const Plane v = clamp_plane((y + 0.5f - item->place.y) * step - 0.5f, 0, item->size.y - 1);
    const WIDE(int) column = CONVERT(WIDE(int), LEAST(u, (Plane)(item->size.x - 2)));
    const WIDE(int) row = CONVERT(WIDE(int), LEAST(v, (Plane)(item->size.y - 2)));
    const Plane right = u - CONVERT(WIDE(float), column), down = v - CONVERT(WIDE(float), row);
    Plane sum = 0.0f;
#pragma unroll 1
    for (int corner = 0; corner < 4; corner++) {
        global const uchar *bitmap = bitmap_of(item, atlas) + corner / 2 * pitch + corner % 2;
        sum += texels(bitmap, row * pitch + column) * (corner % 2 ? right : 1.0f - right) *
               (corner / 2 ? down : 1.0f - down);
    }
    return saturate(sum * (1.0f + 1e-6f));
}
