/* Sprites under affine maps. They are binned in reverse, since blend modes go from the bottom up.
 * The bins are included already. */
#include "ops/image/compositing/modes.cl"

#pragma OPENCL FP_CONTRACT ON

#define SOURCE_HAS_ALPHA (SOURCE_CHANNELS % 2 == 0)
#define SOURCE_COLORS (SOURCE_CHANNELS - SOURCE_HAS_ALPHA)
#define SHEET global const uchar *words, long first_byte, Index pitch, Index source_width
#define IN_SHEET words, first_byte, pitch, source_width

/* The way between two opposite sides of a sprite. A pixel's depth is its distance from the first.
 */
typedef struct {
    float2 normal;
    float length;      /* the depth of the second */
    float start, step; /* in the sheet */
    float first, last; /* of the sheet's pixels that may be read */
    float unused;
} Span;

typedef struct {
    Span across, down;
    float2 corner;
    float opacity, unused;
} __attribute__((aligned(16))) Sprite;

/* `side` runs along those two sides, and `area` is positive if the way leads off to its left. */
INLINE Span span_of(float2 side, float area, float start, float size, float limit)
{
    const float norm = sqrt(side.x * side.x + side.y * side.y), length = fabs(area) / norm;
    const float low = floor(MIN(start, start + size)), high = ceil(MAX(start, start + size)) - 1.0f;
    return (Span){(float2)(side.y, -side.x) / (area < 0.0f ? -norm : norm),
                  length,
                  start,
                  size / length,
                  MIN(MAX(low, 0.0f), limit - 1.0f),
                  MIN(MAX(high, 0.0f), limit - 1.0f)};
}

KERNEL(GROUP)
void place_sprites(HOOKS, BINS, global Sprite *sprites, Index source_width, Index source_height)
{
    EACH_TASK (i, item_count) {
        float f[11], total = 0.0f;
        UNROLLED (field, 11)
            total += f[field] = load_field(HOOKED, item_count - 1 - i, field);
        const float2 along = (float2)(f[0], f[3]), down = (float2)(f[1], f[4]),
                     corner = (float2)(f[2], f[5]);
        const float area = along.x * down.y - along.y * down.x;
        const float2 zero = 0.0f, room = (float2)((float)image_width, (float)image_height);
        const float2 low = corner + MIN(along, zero) + MIN(down, zero),
                     high = corner + MAX(along, zero) + MAX(down, zero);
        Box box = 0;
        if (isfinite(total + area) && fabs(area) > 1e-12f && f[8] * f[9] != 0.0f && f[10] > 0.0f)
            box = convert_int4(clamp((float4)(floor(low), ceil(high)), 0.0f, (float4)(room, room)));
        ((global Box *)boxes)[i] = is_empty(box) ? 0 : box;
        sprites[i] =
            (Sprite){span_of(down, area, f[6], f[8], source_width),
                     span_of(along, -area, f[7], f[9], source_height), corner, MIN(f[10], 1.0f)};
    }
}

INLINE Plane held(Plane value, float least, float greatest)
{
    value = AT_LEAST(value, (Plane)least);
    return MIN(value, (Plane)greatest);
}

/* A shade steep, so that a side on a pixel's own gives exactly 0 or 1. */
INLINE Plane covered(const Span *span, Plane depth)
{
    if (IS_NEAREST)
        return (depth >= 0.0f) & (depth < span->length) ? (Plane)1.0f : (Plane)0.0f;
    const Plane inside = MIN(depth, span->length - depth);
    return held(inside * 1.001f + 0.5f, 0.0f, MIN(span->length * 1.001f, 1.0f));
}

#if HAS_WORDS
typedef ulong __attribute__((aligned(1))) Pair;
typedef WIDE(uint) Texels;

#define PAIR_AT(lane, component) *(global const Pair *)(from + places.component)

INLINE void fetch_pairs(global const uchar *from, Bits places, Texels pair[2])
{
    const uint16 both = as_uint16((WIDE(ulong))(EACH_LANE(PAIR_AT)));
    pair[0] = both.even;
    pair[1] = both.odd;
}

/* From 0 to 255. */
INLINE void unpack(Texels texels, Plane planes[4])
{
    UNROLLED (c, 4)
        planes[c] = CONVERT(WIDE(float), WIDE(as_int)(texels >> 8 * c & 255));
}
#else
#define TEXEL(lane, component) load_source(HOOKED, y.component, x.component)
#define RED(lane, component) pixels[lane].x
#define GREEN(lane, component) pixels[lane].y
#define BLUE(lane, component) pixels[lane].z
#define ALPHA(lane, component) pixels[lane].w

INLINE void fetch(HOOKS, Bits y, Bits x, Plane planes[4])
{
    const float4 pixels[] = {EACH_LANE(TEXEL)};
    planes[0] = (Plane)(EACH_LANE(RED));
    planes[1] = (Plane)(EACH_LANE(GREEN));
    planes[2] = (Plane)(EACH_LANE(BLUE));
    planes[3] = (Plane)(EACH_LANE(ALPHA));
}
#endif

INLINE void add_texels(Plane sums[4], const Plane planes[4], Plane weight, bool is_first)
{
    if (SOURCE_HAS_ALPHA)
        weight *= planes[SOURCE_CHANNELS - 1];
    UNROLLED (c, SOURCE_COLORS)
        sums[c] = is_first ? weight * planes[c] : sums[c] + weight * planes[c];
    sums[3] = is_first ? weight : sums[3] + weight;
}

/* Colours that are weighted by alpha, and in the last plane that alpha. */
INLINE void sample_sheet(HOOKS, SHEET, const Sprite *sprite, Plane u, Plane v, Plane sums[4])
{
    const Span across = sprite->across, down = sprite->down;
    const float centre = IS_NEAREST ? 0.0f : 0.5f;
    u = held(u * across.step + (across.start - centre), across.first, across.last);
    v = held(v * down.step + (down.start - centre), down.first, down.last);
    if (IS_NEAREST)
        u = CONVERT(WIDE(float), CONVERT(WIDE(int), u));
    const Bits x = CONVERT(WIDE(int), HAS_WORDS ? MIN(u, (Plane)(source_width - 2.0f)) : u),
               y = CONVERT(WIDE(int), v);
    const Plane right = u - CONVERT(WIDE(float), x),
                lower = IS_NEAREST ? (Plane)0.0f : v - CONVERT(WIDE(float), y);
    Plane planes[4];
    UNROLLED (row, 2 - IS_NEAREST) {
        const Bits own_y = row ? (lower > 0.0f ? y + 1 : y) : y;
        const Plane weight = row ? lower : 1.0f - lower;
#if HAS_WORDS
        Texels pair[2];
        fetch_pairs(words + first_byte, own_y * (int)pitch + (x << 2), pair);
#endif
        UNROLLED (column, 2 - IS_NEAREST) {
#if HAS_WORDS
            unpack(IS_NEAREST ? (right > 0.0f ? pair[1] : pair[0]) : pair[column], planes);
#else
            fetch(HOOKED, own_y, column ? (right > 0.0f ? x + 1 : x) : x, planes);
#endif
            add_texels(sums, planes, IS_NEAREST ? weight : weight * (column ? right : 1.0f - right),
                       row + column == 0);
        }
    }
}

/* `x` and `y` are the pixels' corners, and `shows` is 0 for those that are to be left alone.
 * Returns whether the sprite covers any, and then gives its straight colours and its alpha. */
INLINE bool find_paint(HOOKS, SHEET, const Sprite *sprite, Plane x, Plane y, Plane shows,
                       Plane colors[COLORS], Plane *alpha)
{
    x -= sprite->corner.x - 0.5f;
    y -= sprite->corner.y - 0.5f;
    const Plane u = sprite->across.normal.x * x + sprite->across.normal.y * y,
                v = sprite->down.normal.x * x + sprite->down.normal.y * y;
    shows *= covered(&sprite->across, u) * covered(&sprite->down, v);
    if (!ANY(shows > 0.0f))
        return false;
    Plane sums[4];
    sample_sheet(HOOKED, IN_SHEET, sprite, u, v, sums);
    const float unit = HAS_WORDS ? 1.0f / 255 : 1.0f;
    const Plane share = SOURCE_HAS_ALPHA ? unit / sums[3] : (Plane)1.0f;
    UNROLLED (c, COLORS)
        colors[c] = sums[c % SOURCE_COLORS] * share;
    if (COLORS < SOURCE_COLORS)
        colors[0] = LUMA(sums[0], sums[1], sums[2]) * share;
    *alpha = SOURCE_HAS_ALPHA
                 ? shows * (sums[3] > FAINTEST ? MIN(sums[3] * unit, (Plane)1.0f) : (Plane)0.0f)
                 : shows;
    return true;
}
