/* From shapes as they were given to items and their boxes. Real is double where the device has it,
 * so that a shape which comes from far away still meets the image at the right place. */
#include "draw/kernels/item.cl"

#if HAS_DOUBLE
typedef double Real;
typedef double2 Point;
#define FARTHEST 1e300
#define TO_FLOATS(point) CONVERT(float2, point)
#else
typedef float Real;
typedef float2 Point;
#define FARTHEST 1e37f
#define TO_FLOATS(point) (point)
#endif

#define WIDEST_STROKE 0x1p20f
#define LONGEST_RADIUS 0x1p30f
#define SHORTEST_RADIUS 0x1p-10f
/* The product of the radii up to which f32 gives a disc's exact areas. */
#define LARGEST_DISC 1024.0f
/* Below this radius the stroke of an ellipse is as good as the gap between two others. */
#define SMALL_RADIUS 2.0f

/* As shape.h describes. */
typedef struct Shape {
    Real x0, y0, x1, y1, stroke, detail;
    float red, green, blue, alpha, opacity;
    int kind, path;
} Shape;

/* ShapeRecord of shape.h. */
typedef struct Record {
    float x0, y0, x1, y1, stroke, detail, red, green, blue, alpha;
    int kind, path;
} Record;

typedef struct Bounds {
    Point low, high;
} Bounds;

INLINE Point clamp_point(Point point, Point low, Point high)
{
    point = MAX(point, low);
    return MIN(point, high);
}

INLINE Box box_around(Point low, Point high, Point image)
{
    const float4 sides =
        (float4)(TO_FLOATS(clamp_point(low, 0, image)), TO_FLOATS(clamp_point(high, 0, image)));
    const Box whole = CONVERT(int4, sides);
    return whole - (Box)(0, 0, (sides > CONVERT(float4, whole)).zw);
}

/* ---- Rectangles and ellipses ----------------------------------------------------------------- */

INLINE Box prepare_rect(Point corner, Point size, Real stroke, Point image, Item *item)
{
    const Point other = corner + size, margin = stroke + 1;
    const Point low = clamp_point(MIN(corner, other) - stroke / 2, -margin, image + margin);
    const Point high = clamp_point(MAX(corner, other) + stroke / 2, -margin, image + margin);
    const bool has_hole = stroke > 0 && MIN(high.x - low.x, high.y - low.y) > 2 * stroke;
    item->tag = has_hole ? ITEM_FRAME : ITEM_BLOCK;
    item->place = (float4)(TO_FLOATS(low), TO_FLOATS(high));
    item->size = (float)stroke;
    return box_around(low, high, image);
}

INLINE Box prepare_ellipse(Point centre, Point radii, Real stroke, Point image, Item *item)
{
    const Real shorter = MIN(radii.x, radii.y), longer = MAX(radii.x, radii.y);
    if (shorter < 0 || shorter + stroke == 0)
        return 0;
    if (longer > LONGEST_RADIUS) {
        const Point kept = MIN(radii, (Point)LONGEST_RADIUS);
        centre = radii > kept ? centre * (kept / radii) : centre;
        radii = kept;
    }
    const Real reach = stroke / 2;
    const Point outside = MAX(radii + reach, (Point)SHORTEST_RADIUS), inside = radii - reach;
    const bool has_hole = stroke > 0 && shorter - reach > SHORTEST_RADIUS;
    const bool has_exact_sides = stroke == 0 || shorter == longer || longer < SMALL_RADIUS;
    if (has_exact_sides && outside.x * outside.y <= LARGEST_DISC) {
        item->tag = has_hole ? ITEM_HOOP : ITEM_DISC;
        item->place = (float4)(TO_FLOATS(centre), TO_FLOATS(outside));
        item->size = TO_FLOATS(inside);
    } else {
        item->tag = ITEM_OVAL;
        item->place = (float4)(TO_FLOATS(centre), TO_FLOATS(MAX(radii, (Point)SHORTEST_RADIUS)));
        item->size = (float2)(reach, has_hole ? -reach : -INFINITY);
    }
    return box_around(centre - outside, centre + outside, image);
}

/* ---- Lines ----------------------------------------------------------------------------------- */

/* The points for which step.x * y - step.y * x is `moment`. */
typedef struct Line {
    Point step;
    Real moment;
} Line;

/* The moment is a small difference of huge products, so their rounding errors are kept. A power of
 * two stops them overflowing, and changes no digit. */
INLINE Line line_through(Point a, Point b)
{
    const Point sizes = MAX(fabs(a), fabs(b));
    const Real scale = ldexp((Real)1, -ilogb(MAX(MAX(sizes.x, sizes.y), (Real)1)) - 2);
    const Point small = a * scale;
    const Real product = small.x * b.y;
    return (Line){b * scale - small, fma(small.y, b.x, -product) - fma(small.x, b.y, -product)};
}

/* Moves an end along the line until its y is in range, and then its x, but never past `other`. A
 * line that passes the bounds by ends up on their edge. */
INLINE Point slide_within(Point end, Point other, Line line, Bounds bounds)
{
    const Point low = MIN(end, other), high = MAX(end, other);
    const Point near = clamp_point(end, bounds.low, bounds.high);
    if (near.y != end.y && line.step.y != 0)
        end = clamp_point((Point)((line.step.x * near.y - line.moment) / line.step.y, near.y), low,
                          high);
    const Real x = clamp_point(end, bounds.low, bounds.high).x;
    if (x != end.x && line.step.x != 0)
        end = clamp_point((Point)(x, (line.moment + line.step.y * x) / line.step.x), low, high);
    return clamp_point(end, bounds.low, bounds.high);
}

NOT_INLINE void cut_far_line(Point *a, Point *b, Point low, Point high)
{
    const Line line = line_through(*a, *b);
    const Point start = slide_within(*a, *b, line, (Bounds){low, high});
    *b = slide_within(*b, *a, line, (Bounds){low, high});
    *a = start;
}

INLINE void cut_line(Point *a, Point *b, Point low, Point high)
{
    const Point least = MIN(*a, *b), most = MAX(*a, *b);
    if (least.x < low.x || least.y < low.y || most.x > high.x || most.y > high.y) {
        Point ends[] = {*a, *b};
        cut_far_line(&ends[0], &ends[1], low, high);
        *a = ends[0];
        *b = ends[1];
    }
}

/* A line that is smaller than a pixel could fall between the pixels' centres. It becomes an upright
 * block that spreads as far along each axis, and has the same ink. */
INLINE Box prepare_speck(Point centre, float2 step, float2 across, Point image, Item *item)
{
    const float2 size = sqrt(step * step + across * across);
    item->color.w *= fabs(step.x * across.y - step.y * across.x) / MAX(size.x * size.y, 1e-30f);
    const Point sides = (Point)(size.x, size.y);
    return prepare_rect(centre - sides / 2, sides, 0, image, item);
}

INLINE Box prepare_line(Point a, Point b, Real stroke, bool is_round, Point image, Item *item)
{
    const float reach = stroke / 2;
    cut_line(&a, &b, -reach - 2, image + reach + 2);
    const float2 step = TO_FLOATS(b - a);
    const float span = sqrt(step.x * step.x + step.y * step.y);
    const bool is_point = span < 1e-15f;
    if (is_point && !is_round)
        return 0;
    const float2 direction = is_point ? (float2)(1, 0) : step / span;
    if (!is_round && span < 1 && stroke < 1)
        return prepare_speck((a + b) / 2, step, (float2)(-direction.y, direction.x) * (float)stroke,
                             image, item);
    item->tag = is_round ? ITEM_SEGMENT : ITEM_BAR;
    item->place = (float4)(TO_FLOATS((a + b) / 2), direction);
    item->size = (float2)(span / 2, reach);
    const Point margin =
        is_round ? (Point)reach : (Point)(fabs(direction.y) * reach, fabs(direction.x) * reach);
    return box_around(MIN(a, b) - margin, MAX(a, b) + margin, image);
}

/* ---- Polygons and glyphs --------------------------------------------------------------------- */

/* To multiples of 2^-12, whose sums are exact: so outside a polygon its edges cancel to 0. */
INLINE float4 snap(float4 heights)
{
    return heights < 0x1p11f ? (heights + 0x1p11f) - 0x1p11f : heights;
}

/* Tiles to the right of an edge need it only if it crosses their bottom; see cover_paths.cl. */
INLINE Box prepare_edge(Point a, Point b, Real right, Point image, Item *item)
{
    const Point ends = clamp_point((Point)(a.y, b.y), -1, image.y + 1);
    cut_line(&a, &b, -1, image + 1);
    const float4 y = snap((float4)(TO_FLOATS(ends), (float)a.y, (float)b.y));
    const float2 x = TO_FLOATS((Point)(a.x, b.x));
    const float top = MIN(y.x, y.y), bottom = MAX(y.x, y.y);
    const float last = CLAMP((float)right, -1.0f, (float)image.x);
    const int side = MIN((int)(last + 1.0f), (int)image.x);
    item->tag = TAG(ITEM_EDGE, side - 1);
    item->place = (float4)(x.x, y.z, x.y, y.w);
    item->size = y.xy;
    /* Truncating is flooring here, as none of these is below -1 before 1 is added. */
    const Box box = (Box)((int)MAX(MIN(x.x, x.y), 0.0f), (int)MAX(top, 0.0f),
                          (int)(MAX(x.x, x.y) + 1.0f), (int)(bottom + 1.0f));
    const bool crosses = box.y / TILE_HEIGHT != (box.w - 1) / TILE_HEIGHT || box.w > image.y;
    return overlap((Box)(box.xy, crosses ? side : box.z, box.w), (Box)(0, 0, side, (int)image.y));
}

INLINE Box prepare_glyph(Point corner, Point size, Real scale, Real place, Point image, Item *item)
{
    if (size.x == 0 || scale < SHORTEST_RADIUS)
        return 0;
    item->place = (float4)(TO_FLOATS(corner), (float)scale, 0);
    item->size = TO_FLOATS(size);
    /* A bitmap has an empty border, into which only sampling spreads its ink. */
    const bool is_whole = scale == 1 && corner.x == floor(corner.x) && corner.y == floor(corner.y);
    const Real border = is_whole ? 1 : scale / 2;
    item->tag = TAG(is_whole ? ITEM_GLYPH : ITEM_SCALED_GLYPH, place);
    return box_around(corner + border, corner + size * scale - border, image);
}

/* ---- Any shape ------------------------------------------------------------------------------- */

INLINE bool is_visible(const Shape *shape, bool is_filled)
{
    const float tint = shape->red + shape->green + shape->blue;
    return shape->x0 == shape->x0 && shape->y0 == shape->y0 && shape->x1 == shape->x1 &&
           shape->y1 == shape->y1 && shape->detail == shape->detail && tint - tint == 0 &&
           shape->alpha > 0 && shape->opacity > 0 && (is_filled || shape->stroke > 0);
}

INLINE Box prepare_item(const Shape *shape, Point image, Item *item)
{
    const int kind = shape->kind;
    const bool is_filled = kind == SHAPE_RECT || kind == SHAPE_ELLIPSE || kind >= SHAPE_EDGE;
    if (!is_visible(shape, is_filled))
        return 0;
    const Point a = clamp_point((Point)(shape->x0, shape->y0), -FARTHEST, FARTHEST);
    const Point b = clamp_point((Point)(shape->x1, shape->y1), -FARTHEST, FARTHEST);
    const Real stroke = is_filled ? 0 : MIN(shape->stroke, WIDEST_STROKE);
    item->color = (float4)(shape->red, shape->green, shape->blue,
                           MIN(shape->alpha, 1.0f) * MIN(shape->opacity, 1.0f));
    item->path = kind == SHAPE_SEGMENT || kind >= SHAPE_EDGE
                     ? 2 * shape->path + (kind == SHAPE_EVEN_ODD_EDGE)
                     : NO_PATH;
    if (kind == SHAPE_RECT || kind == SHAPE_STROKED_RECT)
        return prepare_rect(a, b, stroke, image, item);
    if (kind == SHAPE_ELLIPSE || kind == SHAPE_STROKED_ELLIPSE)
        return prepare_ellipse(a, b, stroke, image, item);
    if (kind >= SHAPE_EDGE)
        return prepare_edge(a, b, shape->detail, image, item);
    if (kind == SHAPE_GLYPH)
        return prepare_glyph(a, b, stroke, shape->detail, image, item);
    return prepare_line(a, b, stroke, kind == SHAPE_SEGMENT, image, item);
}

/* The part of the image that is being painted. */
#define FRAME Index left, Index top, Index width, Index height
#define FRAMED left, top, width, height
#define FRAME_PASSED FRAMED

INLINE Shape moved_into(Shape shape, FRAME)
{
    const bool has_end =
        shape.kind == SHAPE_LINE || shape.kind == SHAPE_SEGMENT || shape.kind >= SHAPE_EDGE;
    shape.x0 -= left;
    shape.y0 -= top;
    shape.x1 -= has_end ? left : 0;
    shape.y1 -= has_end ? top : 0;
    shape.detail -= shape.kind >= SHAPE_EDGE ? left : 0;
    return shape;
}

/* The result has all the boxes, and then all the items. */
INLINE void store_shape(HOOKS, const Shape *given, Index at, Index total, FRAME)
{
    const Shape shape = moved_into(*given, FRAMED);
    Item item = {0};
    const Box box = prepare_item(&shape, (Point)(width, height), &item);
    store(HOOKED, 0, 4 * at, 4, is_empty(box) ? 0 : as_uint4(box));
    const Index first = 4 * total + 12 * at;
    store(HOOKED, 0, first, 4, as_uint4(item.place));
    store(HOOKED, 0, first + 4, 4, as_uint4(item.color));
    store(HOOKED, 0, first + 8, 4, (uint4)(as_uint2(item.size), item.path, item.tag));
}
