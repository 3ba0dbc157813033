/* What an item does to a box of pixels, as far as that shows without looking at each. */
#include "draw/kernels/cover_sides.cl"

INLINE bool line_misses(const Item *item, Box box)
{
    const float4 sides = CONVERT(float4, box);
    const float2 middle = 0.5f * (sides.xy + sides.zw) - item->place.xy;
    const float2 reach = 0.5f * (sides.zw - sides.xy) * fabs(item->place.wz);
    return fabs(middle.x * item->place.w - middle.y * item->place.z) >
           reach.x + reach.y + item->size.y;
}

/* The same ellipse, scaled by k, lies at least |k - 1| times the shorter radius from it. */
INLINE int simplify_oval(Item *item, Box box)
{
    const float4 sides = (CONVERT(float4, box) - item->place.xyxy) * INVERSE(item->place.zwzw);
    const float2 far = MOST(-sides.xy, sides.zw), near = MOST(MOST(sides.xy, -sides.zw), 0.0f);
    const float margin = (item->size.x + 1.0f) * INVERSE(LEAST(item->place.z, item->place.w));
    if (ROOT(near.x * near.x + near.y * near.y) > 1.0f + margin)
        return ITEM_NOTHING;
    if (ROOT(far.x * far.x + far.y * far.y) >= 1.0f - margin)
        return ITEM_OVAL;
    item->place = CONVERT(float4, box);
    return item->size.x > 0.0f ? ITEM_NOTHING : ITEM_BLOCK;
}

/* The cheapest kind that paints the same in this box, which is not empty; it may alter the item. */
INLINE int simplify(Item *item, Box box)
{
    const int kind = kind_of(item);
    if (kind == ITEM_OVAL)
        return simplify_oval(item, box);
    if (kind == ITEM_FRAME) {
        const float4 room = CONVERT(float4, box) - item->place;
        const float2 least = LEAST(room.xy, -room.zw);
        return LEAST(least.x, least.y) >= item->size.x ? ITEM_NOTHING : kind;
    }
    return (kind == ITEM_BAR || kind == ITEM_SEGMENT) && line_misses(item, box) ? ITEM_NOTHING
                                                                                : kind;
}

/* The pixels of a tile that an item's box leaves it to change. An edge changes those to its right,
 * and all rows if it has an end on the left. */
INLINE Box reach_in_tile(const Item *item, Box box, Box tile)
{
    box = overlap(box, tile);
    if (kind_of(item) != ITEM_EDGE || is_empty(box))
        return box;
    const bool starts_left = LEAST(item->place.x, item->place.z) < tile.x;
    return (Box)(box.x, starts_left ? tile.y : box.y, LESSER(tile.z, detail_of(item) + 1),
                 starts_left ? tile.w : box.w);
}
