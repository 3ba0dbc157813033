/* Coverage by straight sides, and the arithmetic that all coverage shares. */
#include "draw/kernels/item.cl"
#include "ops/image/pixel.cl"

#pragma OPENCL FP_CONTRACT ON

/* Exact ones cost a GPU ten times as much. PTX holds its quick ones to the last bits, but OpenCL
 * lets others be as rough as they like. */
#if !INLINE_PTX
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
