/* Coverage by paths, which is gathered from their pieces before it is painted. */
#include "draw/kernels/cover_sides.cl"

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
    const Plane beyond = FAST_MAX(fabs(along) - item->size.x, (Plane)0.0f);
    const float reach = reach_of_stroke(item->size.y);
    return reach * reach - across * across - beyond * beyond;
}

INLINE Plane cover_stroke(const Plane nearest[QUARTERS], float half_width)
{
    const float reach = reach_of_stroke(half_width);
    Plane sum = 0.0f;
    UNROLLED (quarter, QUARTERS) {
        const Plane depth = reach - ROOT(FAST_MAX(reach * reach - nearest[quarter], (Plane)0.0f));
        const Plane kept = clamp_plane(depth, 0.0f, FAST_MIN(2.0f * half_width, 0.5f));
        sum += nearest[quarter] > 0.0f ? kept : (Plane)0.0f;
    }
    return 0.5f * sum;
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
    return FAST_MAX(item->place.x, item->place.z) < tile.x;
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

INLINE Plane cover_polygon(Plane winding, int path)
{
    if (path & 1)
        winding -= (winding + 0x1.8p24f) - 0x1.8p24f; /* the nearest even number */
    return FAST_MIN(fabs(winding), (Plane)1.0f);
}
