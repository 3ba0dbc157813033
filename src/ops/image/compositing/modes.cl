/* The separable blend modes of W3C's Compositing and Blending, and Porter and Duff's plus. */
#include "ops/image/compositing/composite.cl"

enum {
    NORMAL,
    ADD,
    MULTIPLY,
    SCREEN,
    OVERLAY,
    DARKEN,
    LIGHTEN,
    COLOR_DODGE,
    COLOR_BURN,
    HARD_LIGHT,
    SOFT_LIGHT,
    DIFFERENCE,
    EXCLUSION
};

INLINE Plane hard_light(Plane under, Plane over)
{
    return over <= 0.5f ? 2.0f * over * under : 1.0f - 2.0f * (1.0f - over) * (1.0f - under);
}

INLINE Plane dodged(Plane under, Plane room)
{
    return under <= 0.0f ? (Plane)0.0f : under >= room ? (Plane)1.0f : under / room;
}

INLINE Plane soft_light(Plane under, Plane over)
{
    const Plane lit =
        under <= 0.25f ? ((16.0f * under - 12.0f) * under + 4.0f) * under : sqrt(under);
    return under + (2.0f * over - 1.0f) * (over <= 0.5f ? under * (1.0f - under) : lit - under);
}

INLINE Plane blended(Plane under, Plane over)
{
    return MODE == MULTIPLY      ? under * over
           : MODE == SCREEN      ? under + over - under * over
           : MODE == OVERLAY     ? hard_light(over, under)
           : MODE == DARKEN      ? MIN(under, over)
           : MODE == LIGHTEN     ? MAX(under, over)
           : MODE == COLOR_DODGE ? dodged(under, 1.0f - over)
           : MODE == COLOR_BURN  ? 1.0f - dodged(1.0f - under, over)
           : MODE == HARD_LIGHT  ? hard_light(under, over)
           : MODE == SOFT_LIGHT  ? soft_light(under, over)
           : MODE == DIFFERENCE  ? fabs(under - over)
           : MODE == EXCLUSION   ? under + over - 2.0f * under * over
                                 : over;
}

/* All colours are straight. Where `alpha` is 0 the planes keep their bits. */
INLINE void lay_over(Plane planes[CHANNELS], const Plane colors[COLORS], Plane alpha)
{
#pragma OPENCL FP_CONTRACT ON
    const Plane below = HAS_ALPHA ? planes[CHANNELS - 1] : (Plane)1.0f;
    const Plane kept = MODE == ADD ? below : below - alpha * below;
    const Plane together = !HAS_ALPHA    ? (Plane)1.0f
                           : MODE == ADD ? MIN(alpha + below, (Plane)1.0f)
                                         : alpha + kept;
    const Plane share = HAS_ALPHA ? 1.0f / together : together;
    UNROLLED (c, COLORS) {
        Plane over = MODE <= ADD ? colors[c] : blended(planes[c], colors[c]);
        if (MODE > ADD && HAS_ALPHA)
            over = colors[c] + below * (over - colors[c]);
        Plane mixed = alpha * over + (kept > 0.0f ? kept * planes[c] : (Plane)0.0f);
        mixed = MODE == ADD ? MIN(mixed, (Plane)1.0f) : mixed;
        planes[c] = alpha > 0.0f ? mixed * share : planes[c];
    }
    if (HAS_ALPHA)
        planes[CHANNELS - 1] = alpha > 0.0f ? together : below;
}
