/* How much of each of WIDTH pixels an item covers. `x` and `y` are their top left corners. What
 * depends on the item alone, or on `x` alone, is left for the compiler to lift out of loops. */
#include "ops/draw/item.cl"
#include "ops/image/pixel.cl"

#pragma OPENCL FP_CONTRACT ON

/* A few bits matter little here, and exact ones cost a GPU ten times as much. */
#if LONG_RUNS
#define INVERSE(value) (1.0f / (value))
#define ROOT(value) sqrt(value)
#define INVERSE_ROOT(value) (1.0f / sqrt(value))
#else
#define INVERSE(value) native_recip(value)
#define ROOT(value) native_sqrt(value)
#define INVERSE_ROOT(value) native_rsqrt(value)
#endif

#define TINY 1e-12f

INLINE Plane clamp_plane(Plane value, Plane low, Plane high)
{
    return CLAMP(value, low, high);
}

INLINE Plane saturate(Plane value)
{
    return clamp_plane(value, 0.0f, 1.0f);
}

/* ---- Straight sides -------------------------------------------------------------------------- */

INLINE Plane cover_block(float4 sides, Plane x, Plane y)
{
    return (saturate(sides.z - x) - saturate(sides.x - x)) *
           (saturate(sides.w - y) - saturate(sides.y - y));
}

INLINE Plane cover_frame(const Item *item, Plane x, Plane y)
{
    const float4 hole = item->place + (float4)(item->size, -item->size);
    return cover_block(item->place, x, y) - cover_block(hole, x, y);
}

/* As a side sweeps over a pixel, the area behind it grows as a parabola while it passes the first
 * corner, then evenly, and then as a parabola again. */
typedef struct Slant {
    Plane even, whole; /* how far from the centre those stretches end */
    Plane slope, bend;
} Slant;

/* The normal need not have length 1, if depths are scaled alike. */
INLINE Slant slant_of(Plane normal_x, Plane normal_y)
{
    const Plane across = fabs(normal_x), down = fabs(normal_y);
    const Plane major = MOST(across, down), minor = MOST(LEAST(across, down), (Plane)1e-5f);
    const Plane inverse = INVERSE(major * minor);
    return (Slant){0.5f * (major - minor), 0.5f * (major + minor), minor * inverse, 0.5f * inverse};
}

/* By a half-plane that has the pixel's centre so deep inside. */
INLINE Plane cover_side(Slant slant, Plane depth)
{
    const Plane swept = clamp_plane(depth, -slant.whole, slant.whole);
    const Plane corner = swept - clamp_plane(swept, -slant.even, slant.even);
    const Plane excess = swept * slant.slope - corner * fabs(corner) * slant.bend;
    /* A shade steep, so that a side on the pixel's own gives exactly 0 or 1. */
    return saturate(0.5f + excess * (1.0f + 5e-6f));
}

/* By a strip whose middle is at that distance. */
INLINE Plane cover_strip(Slant slant, Plane distance, float half_width)
{
    return cover_side(slant, half_width - distance) - cover_side(slant, -half_width - distance);
}

typedef struct Pair {
    Plane x, y;
} Pair;

/* Of the pixels' centres from that of a BAR or a SEGMENT: along it, and across. */
INLINE Pair offsets_from_line(const Item *item, Plane x, Plane y)
{
    const Plane right = x - (item->place.x - 0.5f), down = y - (item->place.y - 0.5f);
    return (Pair){down * item->place.w + right * item->place.z,
                  down * item->place.z - right * item->place.w};
}

INLINE Plane cover_bar(const Item *item, Plane x, Plane y)
{
    const Slant slant = slant_of(item->place.z, item->place.w);
    const Pair offsets = offsets_from_line(item, x, y);
    return cover_strip(slant, offsets.x, item->size.x) *
           cover_strip(slant, offsets.y, item->size.y);
}

/* ---- Stroked paths --------------------------------------------------------------------------- */

/* A stroke is all that lies near any of its segments, so only the nearest counts. That is found for
 * each quarter of a pixel, since segments on both sides of one often share it. What is kept is
 * reach^2 - distance^2, or 0 where none is in reach. */
#define QUARTERS 4

INLINE float reach_of_stroke(float half_width)
{
    return half_width + 0.25f;
}

INLINE Plane nearness(const Item *item, Pair offsets, int quarter)
{
    const float right = quarter % 2 ? 0.25f : -0.25f, down = quarter / 2 ? 0.25f : -0.25f;
    const Plane along = offsets.x + (right * item->place.z + down * item->place.w);
    const Plane across = offsets.y + (down * item->place.z - right * item->place.w);
    const Plane beyond = MOST(fabs(along) - item->size.x, (Plane)0.0f);
    const float reach = reach_of_stroke(item->size.y);
    return reach * reach - across * across - beyond * beyond;
}

INLINE Plane cover_stroke(const Plane nearest[QUARTERS], float half_width)
{
    const float reach = reach_of_stroke(half_width);
    Plane sum = 0.0f;
    UNROLLED (quarter, QUARTERS) {
        const Plane depth = reach - ROOT(MOST(reach * reach - nearest[quarter], (Plane)0.0f));
        const Plane kept = clamp_plane(depth, 0.0f, LEAST(2.0f * half_width, 0.5f));
        sum += nearest[quarter] > 0.0f ? kept : (Plane)0.0f;
    }
    return 0.5f * sum;
}

/* ---- Small ellipses, exactly ----------------------------------------------------------------- */

/* A pixel's side, as a line across the unit circle. */
typedef struct Chord {
    Plane at, sign;
    Plane share; /* its part in the area to a corner that lies outside the circle */
} Chord;

INLINE Chord chord_at(Plane at)
{
    at = clamp_plane(at, -1.0f, 1.0f);
    const Plane u = fabs(at), gap = 1.0f - u;
    /* Half the area beyond it is gap^1.5 times a smooth function, here within 3e-7. */
    const Plane smooth =
        0.785398426f +
        u * (0.178074674f + u * (-0.0270829093f + u * (0.00838022757f + u * -0.00199318381f)));
    const Plane sign = at < 0.0f ? (Plane)-1.0f : (Plane)1.0f;
    return (Chord){at, sign, sign * (M_PI_F / 8 - gap * ROOT(gap) * smooth)};
}

/* The signed area of the circle between its centre and a corner. */
INLINE Plane area_to_corner(Chord x, Chord y)
{
    return y.at * y.at <= 1.0f - x.at * x.at ? x.at * y.at : x.share * y.sign + y.share * x.sign;
}

INLINE Chord chord_of(Plane side, float centre, float radius)
{
    return chord_at((side - centre) * INVERSE(radius));
}

/* The sides of a column of pixels. */
typedef struct Column {
    Chord left, right;
} Column;

INLINE Column column_of(Plane x, float centre, float radius)
{
    return (Column){chord_of(x, centre, radius), chord_of(x + 1.0f, centre, radius)};
}

INLINE Plane area_down_to(Column column, Chord y)
{
    return area_to_corner(column.right, y) - area_to_corner(column.left, y);
}

/* From an area in the unit circle. What rounding may have left near 0 or 1 becomes just that. */
INLINE Plane scale_disc(Plane area, float2 radii)
{
    const float scale = radii.x * radii.y, error = 4e-7f * scale + 2e-7f;
    return saturate(area * (scale * (1.0f + 2.0f * error)) - error);
}

INLINE Plane cover_disc(float2 centre, float2 radii, Plane x, Plane y)
{
    const Column column = column_of(x, centre.x, radii.x);
    return scale_disc(area_down_to(column, chord_of(y + 1.0f, centre.y, radii.y)) -
                          area_down_to(column, chord_of(y, centre.y, radii.y)),
                      radii);
}

INLINE Plane take_out_hole(Plane whole, Plane hole)
{
    return MOST(whole - hole, (Plane)0.0f);
}

/* ---- Other ellipses, by their nearest tangents ----------------------------------------------- */

INLINE Pair unit(Plane x, Plane y)
{
    const Plane inverse = INVERSE_ROOT(x * x + y * y);
    return (Pair){x * inverse, y * inverse};
}

typedef struct Tangent {
    Pair normal;
    Plane distance; /* of the point, outwards; the nearest tangent's is the greatest */
} Tangent;

/* `angle` is a cosine and a sine. */
INLINE Tangent tangent_at(Pair angle, float2 radii, Pair point)
{
    const Pair normal = unit(radii.y * angle.x, radii.x * angle.y);
    return (Tangent){normal, (point.x - radii.x * angle.x) * normal.x +
                                 (point.y - radii.y * angle.y) * normal.y};
}

/* To where the circle that fits the curve at this angle is nearest to the point. */
INLINE Pair move_nearer(Pair angle, float2 radii, Pair point)
{
    const float2 inverse = INVERSE(radii);
    const float2 evolute = (radii.x - radii.y) * (radii.x + radii.y) * inverse;
    const Pair centre = {evolute.x * angle.x * angle.x * angle.x,
                         -evolute.y * angle.y * angle.y * angle.y};
    const Pair spoke = {radii.x * angle.x - centre.x, radii.y * angle.y - centre.y};
    const Pair aim = {point.x - centre.x, point.y - centre.y};
    const Plane ratio = ROOT((spoke.x * spoke.x + spoke.y * spoke.y) *
                             INVERSE(aim.x * aim.x + aim.y * aim.y + TINY));
    return unit(clamp_plane((centre.x + aim.x * ratio) * inverse.x, TINY, 1.0f),
                clamp_plane((centre.y + aim.y * ratio) * inverse.y, TINY, 1.0f));
}

/* The first radius is the longer, and the point is in the first quadrant. */
INLINE Tangent nearest_tangent(float2 radii, Pair point, int rounds)
{
    const float2 inverse = INVERSE(radii);
    Tangent best =
        tangent_at(unit(point.x * inverse.x + TINY, point.y * inverse.y + TINY), radii, point);
    /* That one is right for a circle. A flat ellipse is nearest straight above or below. */
    const Plane cosine = LEAST(point.x * inverse.x, (Plane)1.0f);
    Pair angle = {cosine, ROOT(1.0f - cosine * cosine)};
#pragma unroll 1
    for (; rounds > 0; rounds--) {
        angle = move_nearer(angle, radii, point);
        const Tangent other = tangent_at(angle, radii, point);
        const WIDE(int) is_nearer = other.distance > best.distance;
        best = (Tangent){{is_nearer ? other.normal.x : best.normal.x,
                          is_nearer ? other.normal.y : best.normal.y},
                         is_nearer ? other.distance : best.distance};
    }
    return best;
}

INLINE Plane cover_oval(const Item *item, Plane x, Plane y)
{
    const Plane right = fabs(x - (item->place.x - 0.5f)), down = fabs(y - (item->place.y - 0.5f));
    const bool is_tall = item->place.z < item->place.w;
    const float2 radii = is_tall ? item->place.wz : item->place.zw;
    const Pair point = {is_tall ? down : right, is_tall ? right : down};
    const Tangent near = nearest_tangent(radii, point, radii.x == radii.y ? 0 : 2);
    const Slant slant = slant_of(near.normal.x, near.normal.y);
    Plane within[2];
    UNROLLED (side, 2)
        within[side] = cover_side(slant, (side ? item->size.y : item->size.x) - near.distance);
    /* Where the ellipse is thin, its other half may cross the pixel too. */
    if (radii.y < item->size.x + 1.0f || radii.y * radii.y < radii.x) {
        const Plane far = near.distance - 2.0f * point.y * near.normal.y;
        UNROLLED (side, 2) {
            const Plane beyond = cover_side(slant, far - (side ? item->size.y : item->size.x));
            within[side] = take_out_hole(within[side], beyond * near.normal.y * near.normal.y);
        }
    }
    return take_out_hole(within[0], within[1]);
}

/* ---- Polygons -------------------------------------------------------------------------------- */

/* A pixel's winding is the sum, over all edges, of the signed area of it that lies to their right.
 * For edges on the left of a tile that sum telescopes: a vertex there adds to one edge what it
 * takes from the next. So both leave out such terms, and only those edges that touch the tile, or
 * cross the line of its bottom, have anything left to add. */

/* All that is left of an edge that lies wholly on the left of the tile. */
INLINE float backdrop_of(const Item *item, Box tile)
{
    return (item->size.y >= tile.w) - (item->size.x >= tile.w);
}

INLINE bool is_left_of(const Item *item, Box tile)
{
    return MOST(item->place.x, item->place.z) < tile.x;
}

/* The piece of an edge in a row of pixels. */
typedef struct Crossing {
    Plane height, middle; /* signed, and the x of its middle */
    Plane everywhere;     /* what its ends on the left of the tile add to all the row */
    Slant slant;
} Crossing;

INLINE Crossing cross_row(const Item *item, Box tile, Plane y)
{
    const float2 a = item->place.xy, b = item->place.zw;
    const float slope = a.y == b.y ? 0.0f : (b.x - a.x) * INVERSE(b.y - a.y);
    const Plane enters = saturate(a.y - y), leaves = saturate(b.y - y), height = leaves - enters;
    const Plane start = a.x < tile.x ? enters - (item->size.x >= tile.w ? 1.0f : 0.0f) : 0.0f;
    const Plane end = b.x < tile.x ? leaves - (item->size.y >= tile.w ? 1.0f : 0.0f) : 0.0f;
    return (Crossing){height, a.x + ((y - a.y) + 0.5f * (enters + leaves)) * slope, start - end,
                      slant_of(1.0f, height * slope)};
}

INLINE Plane wind(Crossing crossing, Plane x)
{
    return crossing.everywhere +
           crossing.height * cover_side(crossing.slant, x + 0.5f - crossing.middle);
}

INLINE Plane cover_polygon(Plane winding)
{
    return LEAST(fabs(winding), (Plane)1.0f);
}

/* ---- Glyphs ---------------------------------------------------------------------------------- */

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

/* ---- Any item -------------------------------------------------------------------------------- */

/* Of an item that is no piece of a path. Outside its box, that of a BAR or an OVAL may not be 0. */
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

/* ---- What a box shows without looking at its pixels ------------------------------------------ */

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

INLINE void spread_color(float4 color, Plane colors[COLORS])
{
    const float channels[] = {COLORS == 1 ? LUMA(color.x, color.y, color.z) : color.x, color.y,
                              color.z};
    UNROLLED (c, COLORS)
        colors[c] = channels[c];
}
