/* An item is a shape, or a piece of a path, as it is painted: cut down to the image's surroundings,
 * where f32 is precise, and holding no NaN.
 *
 *   kind          place                      size                   detail
 *   BLOCK         left, top, right, bottom
 *   FRAME         the same, of its outside   thickness
 *   DISC          centre, radii
 *   HOOP          the same, of its outside   the radii of its hole
 *   OVAL          centre, radii              how far out its sides lie
 *   BAR           centre, direction          half length, half width
 *   SEGMENT       the same, with round ends
 *   EDGE          start, end                 their y before cutting  the polygon's last column
 *   GLYPH         corner, scale              the bitmap's size       its place in the atlas
 *   SCALED_GLYPH  the same
 *
 * The SEGMENTs or EDGEs of one `path` come together, and are painted as one. Its number is
 * odd under the even-odd rule. */
#include "ops/image/compositing/box.cl"

enum {
    ITEM_BLOCK,
    ITEM_FRAME,
    ITEM_DISC,
    ITEM_HOOP,
    ITEM_OVAL,
    ITEM_BAR,
    ITEM_GLYPH,
    ITEM_SCALED_GLYPH,
    ITEM_SEGMENT,
    ITEM_EDGE,
    ITEM_NOTHING,
};

/* A whole byte, since Oclgrind misreads a switch that the compiler has made narrower. */
#define KIND_BITS 8
#define NO_PATH (-1)

typedef struct Item {
    float4 place, color;
    float2 size;
    int path;
    uint tag; /* the detail, then the kind */
} Item;

#define TAG(kind, detail) ((uint)(detail) << KIND_BITS | (kind))

INLINE int kind_of(const Item *item)
{
    return item->tag % (1 << KIND_BITS);
}

INLINE int detail_of(const Item *item)
{
    return item->tag >> KIND_BITS;
}

/* A CPU has one instruction for each comparison and choice, and a GPU for each function. */
#if LONG_RUNS
#define FAST_MIN(a, b) MIN(a, b)
#define FAST_MAX(a, b) MAX(a, b)
#else
#define FAST_MIN(a, b) fmin(a, b)
#define FAST_MAX(a, b) fmax(a, b)
#endif
#define CLAMP(value, low, high) FAST_MIN(FAST_MAX(value, low), high)
