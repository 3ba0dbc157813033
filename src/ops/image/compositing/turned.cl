/* Sprites under affine maps. They are binned in reverse, since blend modes go from the bottom up.
 * The bins are included already. */
#include "ops/image/compositing/modes.cl"

#pragma OPENCL FP_CONTRACT ON

#define SOURCE_HAS_ALPHA (SOURCE_CHANNELS % 2 == 0)
#define SOURCE_COLORS (SOURCE_CHANNELS - SOURCE_HAS_ALPHA)
#define SHEET global const uchar *words, long first_byte, Index pitch, Index source_width
#define IN_SHEET words, first_byte, pitch, source_width
#define SHEET_PASSED IN_SHEET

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
        return ((depth >= 0.0f) & (depth < span->length)) ? (Plane)1.0f : (Plane)0.0f;
    const Plane inside = MIN(depth, span->length - depth);
    return held(inside * 1.001f + 0.5f, 0.0f, MIN(span->length * 1.001f, 1.0f));
}

/* Where some pixels fall in the sheet: between the pixel (x, y) and its neighbours. */
typedef struct {
    Bits x, y;
    Plane right, lower;
    Plane shows; /* the share of each that the sprite covers, times its opacity */
} Spots;

/* `x` and `y` are the pixels' corners. */
INLINE Spots find_spots(const Sprite *sprite, Plane x, Plane y, float last_x)
{
    const Span across = sprite->across, down = sprite->down;
    const float centre = IS_NEAREST ? 0.0f : 0.5f;
    x -= sprite->corner.x - 0.5f;
    y -= sprite->corner.y - 0.5f;
    Plane u = across.normal.x * x + across.normal.y * y, v = down.normal.x * x + down.normal.y * y;
    const Plane shows = covered(&across, u) * covered(&down, v) * sprite->opacity;
    u = held(u * across.step + (across.start - centre), across.first, across.last);
    v = held(v * down.step + (down.start - centre), down.first, down.last);
    const Bits column = CONVERT(WIDE(int), HAS_WORDS ? MIN(u, (Plane)last_x) : u),
               row = CONVERT(WIDE(int), v);
    return (Spots){column, row, u - CONVERT(WIDE(float), column), v - CONVERT(WIDE(float), row),
                   shows};
}

#define TAPS (IS_NEAREST ? 1 : 2)

INLINE Bits row_of_tap(const Spots *spots, int row)
{
    return row ? spots->y - (spots->lower > 0.0f) : spots->y;
}

#if HAS_WORDS
/* The words of each pixel and of its neighbour on the right, for each row of taps. */
typedef union {
    ulong pairs[TAPS * WIDTH];
    WIDE(uint) halves[TAPS][2];
} Texels;

/* From 0 to 255. */
INLINE void fetch(HOOKS, const Texels *texels, const Spots *spots, int row, int column,
                  Plane planes[4])
{
    const WIDE(uint) low = texels->halves[row][0], high = texels->halves[row][1];
    const WIDE(uint) lefts = (WIDE(uint))(low.even, high.even),
                     rights = (WIDE(uint))(low.odd, high.odd);
    const WIDE(uint) words = IS_NEAREST ? (spots->right >= 1.0f ? rights : lefts)
                             : column   ? rights
                                        : lefts;
    UNROLLED (c, 4)
        planes[c] = CONVERT(WIDE(float), WIDE(as_int)(words >> 8 * c & 255));
}
#else
typedef char Texels;

#define TEXEL(lane, component) load_source(HOOKED, y.component, x.component)
#define RED(lane, component) pixels[lane].x
#define GREEN(lane, component) pixels[lane].y
#define BLUE(lane, component) pixels[lane].z
#define ALPHA(lane, component) pixels[lane].w

INLINE void fetch(HOOKS, const Texels *texels, const Spots *spots, int row, int column,
                  Plane planes[4])
{
    const Bits y = row_of_tap(spots, row), x = column ? spots->x - (spots->right > 0.0f) : spots->x;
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

/* Colours are mixed by their alpha. */
INLINE void lay_sprite(HOOKS, const Texels *texels, const Spots *spots, Plane planes[CHANNELS])
{
    Plane sums[4], colors[COLORS];
    UNROLLED (tap, TAPS * TAPS) {
        const int row = tap / 2, column = tap % 2;
        const Plane weight = (row ? spots->lower : 1.0f - spots->lower) *
                             (column ? spots->right : 1.0f - spots->right);
        Plane taken[4];
        fetch(HOOKED, texels, spots, row, column, taken);
        add_texels(sums, taken, IS_NEAREST ? (Plane)1.0f : weight, tap == 0);
    }
    const float unit = HAS_WORDS ? 1.0f / 255 : 1.0f;
    const Plane share = SOURCE_HAS_ALPHA ? unit / sums[3] : (Plane)1.0f;
    UNROLLED (c, COLORS)
        colors[c] = sums[c % SOURCE_COLORS] * share;
    if (COLORS < SOURCE_COLORS)
        colors[0] = LUMA(sums[0], sums[1], sums[2]) * share;
    const Plane alpha = sums[3] > FAINTEST ? MIN(sums[3] * unit, (Plane)1.0f) : (Plane)0.0f;
    lay_over(planes, colors, SOURCE_HAS_ALPHA ? spots->shows * alpha : spots->shows);
}
