#include "draw/brush.h"

#include "compiler/frontend/recipe.h"
#include "compiler/ir/builder/arithmetic.h"
#include "draw/arguments.h"
#include "ops/image/opacity.h"

#include <inttypes.h>

/* NULL unless the colour is an image. */
static Node *picture_argument(Graph *graph, const Value *given, const Shape *shapes,
                              const Image *image)
{
    if (given->kind == VALUE_STRING)
        return NULL;
    Value colors = *given;
    colors.kind = VALUE_NODE;
    colors.node = colors_argument(graph, given);
    Shape each = colors.node->shape;
    int64_t channels = each.rank ? shape_row_length(&each) : 0;
    if (each.rank)
        each.lengths[--each.rank] = 0;
    bool are_colors = channels == 3 || channels == 4;
    if (are_colors && is_for_each_item(&each, shapes))
        return NULL;
    if (is_for_each_pixel(&colors.node->shape, image))
        return unit_image_argument(graph, &colors).pixels;
    if (are_colors || each.rank == AXIS_CHANNEL)
        VALUE_FAIL(graph, given,
                   "the colours, of shape %s, and the places, of shape %s, do not match; give one "
                   "colour, one for each place, or an image as large as the one that is drawn on, "
                   "such as resize(picture, %" PRId64 ", %" PRId64 "). blend() lays a picture into "
                   "a rectangle",
                   shape_text(&colors.node->shape).text, shape_text(shapes).text, image->width,
                   image->height);
    return NULL;
}

Brush brush_arguments(Graph *graph, const Image *image, const Value *color, const Value *opacity,
                      const Shape *shapes)
{
    static const Value white = {VALUE_STRING, .string = "white"}, left_out = {VALUE_NONE};
    Brush brush = {*image, *image, picture_argument(graph, color, shapes, image),
                   mask_argument(graph, opacity, shapes, image)};
    color_argument(graph, brush.picture ? &white : color, brush.color);
    brush.opacity = numbers_argument(graph, brush.mask ? &left_out : opacity, 1);
    if (brush.picture || brush.mask) {
        Shape shape = {IMAGE_RANK, {image->height, image->width, MOST_CHANNELS}};
        brush.sheet = (Image){graph_fill(graph, graph_size(graph, 0), CLAVE_F32, &shape),
                              image->height, image->width, MOST_CHANNELS};
    }
    return brush;
}

Value brush_paint(Graph *graph, const Brush *brush, Layer layer, bool has_parts)
{
    for (size_t i = 0; i < COUNT_OF(brush->color); i++)
        layer.fields[FIELD_RED + i] = brush->color[i];
    layer.fields[FIELD_OPACITY] = brush->opacity;
    for (Field field = FIELD_RED; has_parts && field < FIELD_COUNT; field++)
        layer.fields[field] = spread_along_last_axis(graph, layer.fields[field]);
    Value drawn = scene_add(graph, &brush->sheet, layer);
    if (!brush->picture && !brush->mask)
        return drawn;
    Node *paint = drawn.node;
    if (brush->picture)
        paint = pixels_masked(graph, brush->picture, RECIPE(graph, "a[..., -1:]", {"a", paint}));
    if (brush->mask)
        paint = pixels_masked(graph, paint, brush->mask);
    return image_result(
        graph, &brush->image,
        RECIPE(graph, "blend(img, paint)", {"img", brush->image.pixels}, {"paint", paint}));
}
