#include "ops/image/image.h"

#include "compiler/frontend/recipe.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/view.h"

#include <inttypes.h>
#include <math.h>

static const char *advice_on_shape(const Shape *shape)
{
    if (shape->rank == IMAGE_RANK && shape->lengths[0] <= MOST_CHANNELS)
        return "; if the channels come first, use transpose(img, [1, 2, 0])";
    return shape->rank == 1 ? "; use reshape(a, [height, width])" : "";
}

Image image_argument(Graph *graph, const Value *given)
{
    if (given->kind == VALUE_STRING)
        VALUE_FAIL(graph, given,
                   "expected an image, not text; give the file a name outside the formula, as in "
                   "img=%s",
                   given->string);
    Node *node = value_node(graph, given);
    Shape shape = node->shape;
    bool is_matrix = shape.rank == AXIS_CHANNEL;
    if (is_matrix)
        graph_add_axis(graph, &shape, 1);
    if (shape.rank != IMAGE_RANK || shape.lengths[AXIS_CHANNEL] > MOST_CHANNELS)
        VALUE_FAIL(graph, given,
                   "expected an image, which is height x width x 1 to 4 channels, or a matrix, but "
                   "the shape is %s%s",
                   shape_text(&node->shape).text, advice_on_shape(&node->shape));
    if (shape_size(&shape) == 0)
        VALUE_FAIL(graph, given, "the image has no pixels: its shape is %s",
                   shape_text(&node->shape).text);
    if (shape.lengths[AXIS_Y] > LONGEST_SIDE || shape.lengths[AXIS_X] > LONGEST_SIDE)
        VALUE_FAIL(graph, given, "an image of shape %s is past the limit of %d pixels a side",
                   shape_text(&node->shape).text, LONGEST_SIDE);
    return (Image){graph_reshape(graph, graph_cast(graph, node, CLAVE_F32), &shape),
                   shape.lengths[AXIS_Y], shape.lengths[AXIS_X], shape.lengths[AXIS_CHANNEL],
                   is_matrix};
}

Image unit_image_argument(Graph *graph, const Value *given)
{
    Image image = image_argument(graph, given);
    clave_type type = value_node(graph, given)->type;
    if (type_is_integer(type))
        VALUE_FAIL(graph, given,
                   "an image's values run from 0 to 1, but these are %s; scale them, as in "
                   "f32(img) / %d",
                   type_info[type].name, type == CLAVE_U16 ? UINT16_MAX : UINT8_MAX);
    return image;
}

int64_t image_side_argument(Graph *graph, const Value *given, const char *name)
{
    int64_t side = value_integer(graph, given, name);
    if (side < 1 || side > LONGEST_SIDE)
        VALUE_FAIL(graph, given, "%s must be from 1 to %d pixels, not %" PRId64, name, LONGEST_SIDE,
                   side);
    return side;
}

double amount_argument(Graph *graph, const Value *given, const char *name, double least)
{
    Number number = value_number(graph, given, name);
    if (!isfinite(number.real))
        VALUE_FAIL(graph, given, "%s cannot be %s", name, number_text(number).text);
    if (number.real < least)
        VALUE_FAIL(graph, given, "%s must be %s or more, not %s", name,
                   number_text(number_integer((int64_t)least)).text, number_text(number).text);
    return number.real;
}

Value image_result(Graph *graph, const Image *source, Node *pixels)
{
    const int64_t *lengths = pixels->shape.lengths;
    if (source->is_matrix && lengths[AXIS_CHANNEL] == 1)
        pixels = graph_reshape(graph, pixels, &(Shape){2, {lengths[AXIS_Y], lengths[AXIS_X]}});
    return value_of(pixels);
}

Node *channel_is_color(Graph *graph, const Node *pixels)
{
    /* A literal, so that a kernel which takes each channel in turn has no choice left to make. */
    Node *alpha = graph_literal(graph, number_integer(pixels->shape.lengths[AXIS_CHANNEL] - 1));
    return graph_binary(graph, &operation_less,
                        graph_coordinates(graph, &pixels->shape, AXIS_CHANNEL), alpha);
}

Node *read_often(Graph *graph, Node *node)
{
    const Node *source = node;
    while (source->operand_count == 1 &&
           (source->kind == NODE_CAST || source->kind == NODE_VIEW || source->kind == NODE_RESHAPE))
        source = source->operands[0];
    if (source->kind == NODE_INPUT || source->kind == NODE_TABLE || source->kind == NODE_CONSTANT ||
        node_needs_buffer(source))
        return node;
    /* Bytes that are to be floats are stored as bytes. */
    if (node->kind == NODE_RESHAPE)
        return graph_reshape(graph, read_often(graph, node->operands[0]), &node->shape);
    if (node->kind == NODE_CAST &&
        type_info[node->operands[0]->type].size < type_info[node->type].size)
        return graph_cast(graph, graph_stored(graph, node->operands[0]), node->type);
    return graph_stored(graph, node);
}

Node *image_with_colors(Graph *graph, const Image *image, Node *colors)
{
    if (!has_alpha(image->channels))
        return colors;
    return graph_select(graph, channel_is_color(graph, image->pixels), colors, image->pixels);
}

void job_define_channels(Job *job)
{
    job_define(job, "CHANNELS", job->node->shape.lengths[AXIS_CHANNEL]);
}
