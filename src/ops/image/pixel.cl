/* Pixels of CHANNELS channels, one at a time or as planes of WIDTH. Colours are weighted by their
 * alpha while they are being mixed, so that what cannot be seen counts for nothing. */
#define HAS_ALPHA (CHANNELS % 2 == 0)
#define COLORS (CHANNELS - HAS_ALPHA)

/* Below this there is no colour left to recover. An alpha that ringing has made negative keeps its
 * colour, so that the next filter gets back just what this one made. */
#define FAINTEST 1e-12f

#define EACH_CHANNEL(c) UNROLLED (c, CHANNELS)

typedef WIDE(float) Plane;
typedef WIDE(int) Bits;

/* Rounded weights do not total 1, and their products round, overflow and underflow. So an average
 * of values that are all the same is not summed: it is that value, their level. They are the same
 * if the bits that all of them have are the bits that any has. */
typedef struct {
    Bits in_all, in_any;
} Flatness;

#define NOTHING_SEEN ((Flatness){(Bits)(-1), (Bits)0})

INLINE void see(Flatness *flatness, Plane values)
{
    flatness->in_all &= WIDE(as_int)(values);
    flatness->in_any |= WIDE(as_int)(values);
}

INLINE Bits is_flat(Flatness flatness)
{
    return flatness.in_all == flatness.in_any;
}

INLINE Plane level_of(Flatness flatness)
{
    return WIDE(as_float)(flatness.in_any);
}

INLINE Plane level_or(Flatness flatness, Plane average)
{
    return is_flat(flatness) ? level_of(flatness) : average;
}

/* Just the channels, for what is kept or summed. Hooks take and give a float4. */
#if CHANNELS == 1
typedef float Pixel;
#define narrow(pixel) (pixel).x
#define widen(pixel) (float4)(pixel, 0.0f, 0.0f, 0.0f)
#elif CHANNELS == 2
typedef float2 Pixel;
#define narrow(pixel) (pixel).xy
#define widen(pixel) (float4)(pixel, 0.0f, 0.0f)
#elif CHANNELS == 3 && !LONG_RUNS
typedef float3 Pixel;
#define narrow(pixel) (pixel).xyz
#define widen(pixel) (float4)(pixel, 0.0f)
#else
typedef float4 Pixel;
#define narrow(pixel) (pixel)
#define widen(pixel) (pixel)
#endif

INLINE float alpha_of(float4 pixel)
{
    return CHANNELS == 4 ? pixel.w : CHANNELS == 2 ? pixel.y : 1.0f;
}

INLINE float4 scale_colors(float4 pixel, float factor)
{
    return CHANNELS == 4   ? (float4)(pixel.xyz * factor, pixel.w)
           : CHANNELS == 2 ? (float4)(pixel.x * factor, pixel.yzw)
                           : pixel;
}

INLINE float4 premultiply(float4 pixel)
{
    return scale_colors(pixel, alpha_of(pixel));
}

/* Within one ulp either way. */
INLINE float reciprocal(float value)
{
#if INLINE_PTX
    asm("rcp.approx.ftz.f32 %0, %0;" : "+f"(value));
    return value;
#else
    return 1.0f / value;
#endif
}

INLINE float inverse_of_alpha(float4 pixel)
{
    const float alpha = alpha_of(pixel);
    return fabs(alpha) > FAINTEST ? reciprocal(alpha) : 0.0f;
}

INLINE float4 unpremultiply(float4 pixel)
{
    return scale_colors(pixel, inverse_of_alpha(pixel));
}

INLINE void scale_color_planes(Plane *planes, Plane factor)
{
    EACH_CHANNEL (c) {
        if (HAS_ALPHA && c < COLORS)
            planes[c] *= factor;
    }
}

INLINE void premultiply_planes(Plane *planes)
{
    scale_color_planes(planes, planes[CHANNELS - 1]);
}

INLINE Plane inverse_of_alphas(Plane alpha)
{
    return fabs(alpha) > FAINTEST ? 1.0f / alpha : (Plane)0.0f;
}

INLINE void unpremultiply_planes(Plane *planes)
{
    scale_color_planes(planes, inverse_of_alphas(planes[CHANNELS - 1]));
}

#if LONG_RUNS
#if CLANG_BUILTINS
typedef Plane UnalignedPlane __attribute__((aligned(sizeof(float))));
#define read_plane(from) ((Plane) * (const UnalignedPlane *)(from))
#define write_plane(to, plane) (*(UnalignedPlane *)(to) = (plane))
#else
#define read_plane(from) WIDE(vload)(0, from)
#define write_plane(to, plane) WIDE(vstore)(plane, 0, to)
#endif
#endif
