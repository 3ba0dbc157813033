/* Source-over, from the top down: each item goes under the paint that is there already, and the
 * image under it all. So the image is read once, at the end, and what is hidden can be skipped.
 * The hooks are those of bins_add_image_hooks. */
#include "ops/image/compositing/box.cl"
#include "ops/image/pixel.cl"

/* Less than a step of unorm16 shows through this. */
#define OPAQUE (1.0f - 0x1p-17f)

/* WIDTH pixels. Their colours are weighted by their alpha, unless the program has STRAIGHT_PAINT.
 */
typedef struct Paint {
    Plane colors[COLORS], alpha;
} Paint;

/* Rec. 601, written so that a grey keeps its value. */
#define LUMA(red, green, blue) ((green) + 0.299f * ((red) - (green)) + 0.114f * ((blue) - (green)))

#ifdef STRAIGHT_PAINT
/* It costs a division for each item, but a colour that mixes with no other keeps its bits. */
INLINE void mix_under(Paint *paint, const Plane colors[COLORS], Plane weight)
{
#pragma OPENCL FP_CONTRACT ON
    const Plane together = paint->alpha + weight, share = weight / together;
    UNROLLED (c, COLORS) {
        const Plane above = paint->colors[c], mixed = (1.0f - share) * above + share * colors[c];
        const Plane result = ((weight > 0.0f) & (above != colors[c])) ? mixed : above;
        paint->colors[c] = paint->alpha == 0.0f ? colors[c] : result;
    }
    paint->alpha = together;
}

INLINE void paint_under(Paint *paint, const Plane colors[COLORS], Plane alpha)
{
    if (!IS_BINNED)
        paint->alpha = 0.0f; /* as it is for an only item, so that nothing is left to compute */
    mix_under(paint, colors, (1.0f - paint->alpha) * alpha);
}

INLINE void paint_over(const Paint *paint, Plane planes[CHANNELS])
{
    const Plane alpha = HAS_ALPHA ? planes[CHANNELS - 1] : (Plane)1.0f;
    Paint all = *paint;
    mix_under(&all, planes, paint->alpha < 1.0f ? (1.0f - paint->alpha) * alpha : (Plane)0.0f);
    UNROLLED (c, COLORS)
        planes[c] = all.colors[c];
    if (HAS_ALPHA)
        planes[CHANNELS - 1] = paint->alpha == 0.0f ? alpha : all.alpha;
}
#else
/* `colors` are straight, and `alpha` is from 0 to 1. */
INLINE void paint_under(Paint *paint, const Plane colors[COLORS], Plane alpha)
{
#pragma OPENCL FP_CONTRACT ON
    /* The weight is what alpha really gains, or colours would grow where it had stopped. */
    const Plane together = paint->alpha + (1.0f - paint->alpha) * alpha;
    const Plane weight = together - paint->alpha;
    paint->alpha = together;
    UNROLLED (c, COLORS)
        paint->colors[c] += weight * colors[c];
}

/* Pixels that have no paint keep their bits, and opaque paint hides even a NaN. */
INLINE void paint_over(const Paint *paint, Plane planes[CHANNELS])
{
    const WIDE(int) is_bare = paint->alpha == 0.0f;
    const Plane shows = (1.0f - paint->alpha) * (HAS_ALPHA ? planes[CHANNELS - 1] : (Plane)1.0f);
    const Plane alpha = paint->alpha + shows;
    UNROLLED (c, COLORS) {
        const Plane mixed = paint->colors[c] + (shows > 0.0f ? shows * planes[c] : (Plane)0.0f);
        planes[c] = is_bare ? planes[c] : HAS_ALPHA ? mixed / alpha : mixed;
    }
    if (HAS_ALPHA)
        planes[CHANNELS - 1] = is_bare ? planes[CHANNELS - 1] : alpha;
}
#endif
