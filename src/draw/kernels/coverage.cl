/* How much of each of WIDTH pixels an item covers. `x` and `y` are their top left corners. What
 * depends on the item alone, or on `x` alone, is left for the compiler to lift out of loops. */
#include "ops/image/compositing/composite.cl"

#include "draw/kernels/cover_ellipses.cl"
#include "draw/kernels/cover_glyphs.cl"
#include "draw/kernels/cover_paths.cl"

/* Of an item that is no piece of a path. Outside its box, that of some kinds may not be 0. */
INLINE Plane cover(const Item *item, int kind, global const uchar *atlas, Plane x, Plane y)
{
    switch (kind) {
    case ITEM_BLOCK:
        return cover_block(item->place, x, y);
    case ITEM_FRAME:
        return cover_frame(item, x, y);
    case ITEM_DISC:
        return cover_disc(item->place.xy, item->place.zw, x, y);
    case ITEM_HOOP:
        return take_out_hole(cover_disc(item->place.xy, item->place.zw, x, y),
                             cover_disc(item->place.xy, item->size, x, y));
    case ITEM_OVAL:
        return cover_oval(item, x, y);
    case ITEM_BAR:
        return cover_bar(item, x, y);
    case ITEM_GLYPH:
        return cover_glyph(item, atlas, x, y);
    default:
        return cover_scaled_glyph(item, atlas, x, y);
    }
}

INLINE void spread_color(float4 color, Plane colors[COLORS])
{
    const float channels[] = {COLORS == 1 ? LUMA(color.x, color.y, color.z) : color.x, color.y,
                              color.z};
    UNROLLED (c, COLORS)
        colors[c] = channels[c];
}
