/* Where sprites lie, and what each pixel takes from their source. The bins are included already. */
#include "ops/image/curves.cl"

#pragma OPENCL FP_CONTRACT ON

#define SOURCE_HAS_ALPHA (SOURCE_CHANNELS % 2 == 0)
#define SOURCE_COLORS (SOURCE_CHANNELS - SOURCE_HAS_ALPHA)

#define FAINT 0.125f
#define BRIGHTEST_FAINT_COLOR 4.0f

/* One direction of a sprite. */
typedef struct {
    float start, end; /* in the image */
    float step;       /* the source's pixels for each of the image's */
    float squeeze;    /* of the curve, which widens where the source shrinks */
    float reach;      /* under 1 if pixels lie just on pixels */
    float length;     /* of the source */
} Extent;

typedef struct {
    Extent across, down;
    float opacity, unused[3];
} __attribute__((aligned(16))) Sprite;

INLINE Extent extent_of(float start, float size, float length)
{
    const float step = size == length ? 1.0f : length / size, stretch = clamp(step, 1.0f, length);
    const bool is_aligned = size == length && start == floor(start);
    return (Extent){start, start + size, step, 1.0f / stretch, is_aligned ? 0.5f : 2.0f * stretch,
                    length};
}

KERNEL(GROUP)
void place_sprites(HOOKS, BINS, global Sprite *sprites, Index source_width, Index source_height)
{
    EACH_TASK (i, item_count) {
        const float2 corner = (float2)(load_x(HOOKED, 0, i), load_y(HOOKED, 0, i));
        const float2 size = (float2)(load_width(HOOKED, 0, i), load_height(HOOKED, 0, i));
        const float opacity = load_opacity(HOOKED, 0, i);
        const float2 far = corner + size, room = (float2)((float)image_width, (float)image_height);
        Box box = 0;
        if (opacity > 0 && far.x > corner.x && far.y > corner.y && isfinite(far.x) &&
            isfinite(far.y))
            box =
                convert_int4(clamp((float4)(floor(corner), ceil(far)), 0.0f, (float4)(room, room)));
        ((global Box *)boxes)[i] = is_empty(box) ? 0 : box;
        sprites[i] = (Sprite){extent_of(corner.x, size.x, source_width),
                              extent_of(corner.y, size.y, source_height), LESSER(opacity, 1.0f)};
    }
}

/* These take a pixel's number, or a vector of them. */

/* Where its centre falls in the source, or else the nearest place that does. */
#define CENTRE(extent, at)                                                                         \
    (LESSER(GREATER(((at) - (extent).start + 0.5f) * (extent).step, 0.0f), (extent).length) - 0.5f)
/* How much of it the sprite covers. */
#define COVERED(extent, at)                                                                        \
    GREATER(LESSER((at) + 1.0f, (extent).end) - GREATER(at, (extent).start), 0.0f)

/* The first and the last of the source's pixels that those from `first` to `last` take. */
INLINE int2 taken_by(Extent extent, int first, int last)
{
    const float low = CENTRE(extent, (float)first) - extent.reach + 1.0f;
    const float high = CENTRE(extent, (float)last) + extent.reach;
    return (int2)((int)GREATER(low, 0.0f), (int)LESSER(high, extent.length - 1.0f));
}

INLINE float weight_of(Extent extent, float centre, int taken)
{
    const float distance = fabs((float)taken - centre) * extent.squeeze;
    return CUBIC(distance);
}

/* The source's straight colours as the image's, and its alpha as far as the sprite shows. */
INLINE Plane sprite_paint(const Plane planes[SOURCE_CHANNELS], Plane shows, Plane colors[COLORS])
{
    UNROLLED (c, COLORS)
        colors[c] = planes[c % SOURCE_COLORS];
    if (COLORS < SOURCE_COLORS)
        colors[0] = LUMA(planes[0], planes[1 % SOURCE_COLORS], planes[2 % SOURCE_COLORS]);
    const Plane alpha = SOURCE_HAS_ALPHA ? planes[SOURCE_CHANNELS - 1] : (Plane)1.0f;
    const WIDE(int) is_seen = (alpha > FAINTEST) & (shows > 0.0f);
    return is_seen ? LESSER(alpha, (Plane)1.0f) * shows : (Plane)0.0f;
}

/* From premultiplied sums, whose weights come to `total`, to straight colours and alpha. Where
 * ringing brings alpha near zero it leaves colours without bound, which must fade with it. */
INLINE void finish_sums(Plane sums[SOURCE_CHANNELS], Plane total)
{
    const Plane share = 1.0f / (SOURCE_HAS_ALPHA ? sums[SOURCE_CHANNELS - 1] : total);
    UNROLLED (c, SOURCE_COLORS)
        sums[c] *= share;
    if (!SOURCE_HAS_ALPHA)
        return;
    const Plane alpha = sums[SOURCE_CHANNELS - 1] /= total;
    const Plane most = alpha < FAINT ? (Plane)BRIGHTEST_FAINT_COLOR : (Plane)INFINITY;
    UNROLLED (c, SOURCE_COLORS)
        sums[c] = GREATER(LESSER(sums[c], most), -most);
}
