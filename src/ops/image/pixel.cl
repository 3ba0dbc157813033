/* Pixels of CHANNELS channels, one at a time or as planes of WIDTH. Colours are weighted by their
 * alpha while they are being mixed, so that what cannot be seen counts for nothing. */
#define HAS_ALPHA (CHANNELS % 2 == 0)
#define COLORS (CHANNELS - HAS_ALPHA)

/* Below this there is no colour left to recover. */
#define FAINTEST 1e-12f

#define EACH_CHANNEL(c) UNROLLED (c, CHANNELS)

typedef WIDE(float) Plane;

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

INLINE float4 unpremultiply(float4 pixel)
{
    const float alpha = alpha_of(pixel);
    return scale_colors(pixel, alpha > FAINTEST ? 1.0f / alpha : 0.0f);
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

INLINE void unpremultiply_planes(Plane *planes)
{
    const Plane alpha = planes[CHANNELS - 1];
    scale_color_planes(planes, alpha > FAINTEST ? 1.0f / alpha : (Plane)0.0f);
}
