/* Coverage by ellipses, filled and stroked. */
#include "draw/kernels/cover_sides.cl"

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
