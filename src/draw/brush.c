#include "draw/brush.h"

#include "compiler/frontend/decomposition.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/view.h"
#include "draw/arguments.h"
#include "draw/gradient.h"
#include "draw/outlines.h"
#include "ops/image/opacity.h"

#include <inttypes.h>

Node *brush_tile(Builder *builder, Node *picture, Node *x, Node *y, const Image *image)
{
    return DECOMPOSE(builder,
                     "a[(arange(height) + y) % a.shape[0]][:, (arange(width) + x) % a.shape[1]]",
                     {"a", read_often(builder, picture)}, {"x", x}, {"y", y},
                     {"height", builder_size(builder, image->height)},
                     {"width", builder_size(builder, image->width)});
}

/* A gradient moves with the shapes, if they all move alike. */
static Node *gradient_argument(const Call *call, const Value *given, const Image *image)
{
    Node *transform[6];
    transform_argument(call->builder, call_argument(call, "transform"), transform);
    return gradient_pixels(call->builder, given, transform[0]->shape.rank ? NULL : transform,
                           image->height, image->width);
}

/* NULL unless the colour is an image or a gradient. */
static Node *picture_argument(const Call *call, const Value *given, const Shape *shapes,
                              const Image *image)
{
    Builder *builder = call->builder;
    if (given->kind == VALUE_STRING)
        return NULL;
    if (given->kind == VALUE_GRADIENT)
        return gradient_argument(call, given, image);
    Value colors = *given;
    colors.kind = VALUE_NODE;
    colors.node = colors_argument(builder, given);
    Shape each = colors.node->shape;
    int64_t channels = each.rank ? shape_row_length(&each) : 0;
    if (each.rank)
        each.lengths[--each.rank] = 0;
    bool are_colors = channels == 3 || channels == 4;
    if (are_colors && is_for_each_item(&each, shapes))
        return NULL;
    if (is_for_each_pixel(&colors.node->shape, image))
        return unit_image_argument(builder, &colors).pixels;
    Node *zero = builder_size(builder, 0);
    if (each.rank == AXIS_CHANNEL && channels <= MAX_CHANNELS && shapes->rank < AXIS_CHANNEL &&
        !given->categories)
        return brush_tile(builder, unit_image_argument(builder, &colors).pixels, zero, zero, image);
    if (are_colors || each.rank == AXIS_CHANNEL)
        VALUE_FAIL(builder, given,
                   "the colours, of shape %s, and the places, of shape %s, do not match; give one "
                   "colour, one for each place, or an image as large as the one that is drawn on, "
                   "such as resize(picture, %" PRId64 ", %" PRId64 "). blend() lays a picture into "
                   "a rectangle",
                   shape_text(&colors.node->shape).text, shape_text(shapes).text, image->width,
                   image->height);
    return NULL;
}

/* A path, a rectangle or a mask, as the share of each pixel that may be painted. */
static Node *clip_argument(const Call *call, const Image *image)
{
    Builder *builder = call->builder;
    const Value *given = call_argument(call, "clip");
    Shape shape = {IMAGE_RANK, {image->height, image->width, 1}};
    if (!value_is_given(given))
        return NULL;
    if (given->kind == VALUE_STRING || given->kind == VALUE_CATEGORICAL)
        return CALL_DECOMPOSE(
                   call, "path(dark, clip, \"white\")",
                   {"dark", builder_fill(builder, builder_size(builder, 0), CLAVE_F32, &shape)})
            .node;
    Node *clip = value_node(builder, given);
    if (shape_equal(&clip->shape, &(Shape){1, {4}}))
        return DECOMPOSE(builder,
                         "r = f32(r); x = f32(x); y = f32(y)\n"
                         "abs((clip(r[0] + r[2] - x, 0, 1) - clip(r[0] - x, 0, 1)) * (clip(r[1] + "
                         "r[3] - y, 0, 1) - clip(r[1] - y, 0, 1)))",
                         {"r", clip}, {"x", builder_coordinates(builder, &shape, AXIS_X)},
                         {"y", builder_coordinates(builder, &shape, AXIS_Y)});
    if (!is_for_each_pixel(&clip->shape, image) || clip->shape.lengths[AXIS_CHANNEL] > 1)
        VALUE_FAIL(builder, given,
                   "clip= takes [x, y, width, height], a path in \"quotes\", or a matrix of the "
                   "image's size, but its shape is %s",
                   shape_text(&clip->shape).text);
    return unit_image_argument(builder, given).pixels;
}

Node *brush_sheet(Builder *builder, const Image *image)
{
    Shape shape = {IMAGE_RANK, {image->height, image->width, MAX_CHANNELS}};
    return builder_fill(builder, builder_size(builder, 0), CLAVE_F32, &shape);
}

Brush brush_arguments(const Call *call, const Image *image, const Shape *shapes)
{
    static const Value white = {VALUE_STRING, .string = "white"}, left_out = {VALUE_NONE};
    Builder *builder = call->builder;
    const Value *color = call_argument(call, "color"), *opacity = call_argument(call, "opacity");
    Brush brush = {*image, *image, picture_argument(call, color, shapes, image),
                   mask_argument(builder, opacity, shapes, image), .shapes = *shapes};
    color_argument(builder, brush.picture ? &white : color, brush.color);
    brush.opacity = numbers_argument(builder, brush.mask ? &left_out : opacity, 1);
    Node *clip = clip_argument(call, image);
    if (clip && brush.mask)
        clip = DECOMPOSE(builder, "clip(a, 0, 1) * clip(b, 0, 1)", {"a", clip}, {"b", brush.mask});
    brush.mask = clip ? clip : brush.mask;
    if (brush.picture || brush.mask)
        brush.sheet =
            (Image){brush_sheet(builder, image), image->height, image->width, MAX_CHANNELS};
    return brush;
}

/* Pixel by pixel, so that it runs in the kernel that paints the sheet. Pixels with no paint keep
 * their bits, and so does opaque paint. */
Node *brush_lay(Builder *builder, const Image *image, Node *sheet, Node *picture, Node *mask)
{
    picture = picture ? picture : sheet;
    int64_t channels = picture->shape.lengths[AXIS_CHANNEL];
    Text text = {builder->arena};
    text_add(&text, "a = sheet[..., 3]%s%s\n",
             picture != sheet && has_alpha(channels) ? " * clip(paint[..., -1], 0, 1)" : "",
             mask ? " * clip(mask[..., 0], 0, 1)" : "");
    text_add(&text, "under = %s; rest = (1 - a) * under; alpha = a + rest\n",
             has_alpha(image->channels) ? "img[..., -1]" : "1");
    text_add(&text, "paint = %s\nstack([", image->channels < 3 ? "gray(paint)" : "paint");
    for (int64_t c = 0; c < image->channels - has_alpha(image->channels); c++) {
        const char *own = text_format(builder->arena, "paint[..., %d]", channels < 3 ? 0 : (int)c);
        text_add(&text,
                 "where(a > 0, where(rest > 0, (a * %s + rest * img[..., %d]) / alpha, %s), "
                 "img[..., %d]), ",
                 own, (int)c, own, (int)c);
    }
    text_add(&text, "%s], axis=2)", has_alpha(image->channels) ? "where(a > 0, alpha, under)" : "");
    return DECOMPOSE(builder, text_string(&text), {"img", image->pixels}, {"sheet", sheet},
                     {"paint", picture}, {mask ? "mask" : NULL, mask});
}

Value brush_paint(Builder *builder, const Brush *brush, Layer layer, bool has_parts)
{
    for (size_t i = 0; i < COUNT_OF(brush->color); i++)
        layer.fields[FIELD_RED + i] = brush->color[i];
    layer.fields[FIELD_OPACITY] = brush->opacity;
    for (Field field = FIELD_RED; field < FIELD_COUNT; field++) {
        Node **node = &layer.fields[field];
        if (has_parts)
            *node = spread_along_last_axis(builder, *node);
        else if (layer.edges && !node_is_number(*node))
            *node = builder_broadcast(builder, *node, &brush->shapes);
    }
    Value drawn = scene_add(builder, &brush->sheet, layer);
    if (!brush->picture && !brush->mask)
        return drawn;
    return image_result(builder, &brush->image,
                        brush_lay(builder, &brush->image, drawn.node, brush->picture, brush->mask));
}

Value brush_paint_figures(const Call *call, const Image *image, const Figures *figures)
{
    Shape shapes;
    Layer layer = outlines_layer(call, figures, &shapes);
    Brush brush = brush_arguments(call, image, &shapes);
    return brush_paint(call->builder, &brush, layer, false);
}
