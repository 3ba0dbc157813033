#include "ops/image/image.h"

#include "compiler/frontend/decomposition.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/view.h"

#include <inttypes.h>
#include <math.h>

static const char *advice_on_shape(const Shape *shape)
{
    if (shape->rank == IMAGE_RANK && shape->lengths[0] <= MAX_CHANNELS)
        return "; if the channels come first, use transpose(img, [1, 2, 0])";
    return shape->rank == 1 ? "; use reshape(a, [height, width])" : "";
}

Image image_argument(Builder *builder, const Value *given)
{
    if (given->kind == VALUE_STRING)
        VALUE_FAIL(builder, given,
                   "expected an image, not text; give the file a name outside the formula, as in "
                   "img=%s",
                   given->string);
    Node *node = value_node(builder, given);
    Shape shape = node->shape;
    bool is_matrix = shape.rank == AXIS_CHANNEL;
    if (is_matrix)
        builder_add_axis(builder, &shape, 1);
    if (shape.rank != IMAGE_RANK || shape.lengths[AXIS_CHANNEL] > MAX_CHANNELS)
        VALUE_FAIL(builder, given,
                   "expected an image, which is height x width x 1 to 4 channels, or a matrix, but "
                   "the shape is %s%s",
                   shape_text(&node->shape).text, advice_on_shape(&node->shape));
    if (shape_size(&shape) == 0)
        VALUE_FAIL(builder, given, "the image has no pixels: its shape is %s",
                   shape_text(&node->shape).text);
    if (shape.lengths[AXIS_Y] > LONGEST_SIDE || shape.lengths[AXIS_X] > LONGEST_SIDE)
        VALUE_FAIL(builder, given, "an image of shape %s is past the limit of %d pixels a side",
                   shape_text(&node->shape).text, LONGEST_SIDE);
    return (Image){builder_reshape(builder, builder_cast(builder, node, CLAVE_F32), &shape),
                   shape.lengths[AXIS_Y],
                   shape.lengths[AXIS_X],
                   shape.lengths[AXIS_CHANNEL],
                   is_matrix,
                   builder_reshape(builder, builder_array(builder, node), &shape)};
}

Image unit_image_argument(Builder *builder, const Value *given)
{
    Image image = image_argument(builder, given);
    clave_type type = value_node(builder, given)->type;
    if (type_is_integer(type))
        VALUE_FAIL(builder, given,
                   "an image's values run from 0 to 1, but these are %s; scale them, as in "
                   "f32(img) / %d",
                   type_info[type].name, type == CLAVE_U16 ? UINT16_MAX : UINT8_MAX);
    return image;
}

int64_t image_side_argument(Builder *builder, const Value *given, const char *name)
{
    int64_t side = value_integer(builder, given, name);
    if (side < 1 || side > LONGEST_SIDE)
        VALUE_FAIL(builder, given, "%s must be from 1 to %d pixels, not %" PRId64, name,
                   LONGEST_SIDE, side);
    return side;
}

double amount_argument(Builder *builder, const Value *given, const char *name, double least)
{
    Number number = value_number(builder, given, name);
    if (!isfinite(number.real))
        VALUE_FAIL(builder, given, "%s cannot be %s", name, number_text(number).text);
    if (number.real < least)
        VALUE_FAIL(builder, given, "%s must be %s or more, not %s", name,
                   number_text(number_integer((int64_t)least)).text, number_text(number).text);
    return number.real;
}

Node *image_amount_argument(Builder *builder, const Value *given, const Image *image)
{
    Node *amount = value_node(builder, given);
    if (node_is_number(amount))
        return amount;
    Shape written = amount->shape, shape = written;
    amount = builder_cast(builder, amount, CLAVE_F32);
    if (shape.rank == AXIS_CHANNEL) {
        builder_add_axis(builder, &shape, 1);
        amount = builder_reshape(builder, amount, &shape);
    }
    /* Alpha needs no amount of its own. */
    if (image->channels == 4 && shape.rank > 0 && shape.lengths[shape.rank - 1] == 3)
        amount = DECOMPOSE(builder, "concat([a, a[..., 2:]], axis=-1)", {"a", amount});
    if (!shape_spreads_to(&amount->shape, &image->pixels->shape))
        VALUE_FAIL(builder, given,
                   "expected a number, one for each channel, or a matrix with one for each pixel, "
                   "but the shape is %s and the image's is %s",
                   shape_text(&written).text, shape_text(&image->pixels->shape).text);
    return amount;
}

Value image_result(Builder *builder, const Image *source, Node *pixels)
{
    const int64_t *lengths = pixels->shape.lengths;
    if (source->is_matrix && lengths[AXIS_CHANNEL] == 1)
        pixels = builder_reshape(builder, pixels, &(Shape){2, {lengths[AXIS_Y], lengths[AXIS_X]}});
    return value_of(pixels);
}

Value image_matrix_result(Builder *builder, const Image *source, Node *matrix)
{
    Shape shape = matrix->shape;
    if (!source->is_matrix)
        builder_add_axis(builder, &shape, 1);
    return value_of(builder_reshape(builder, matrix, &shape));
}

double image_white(const Image *image)
{
    clave_type type = image->stored->type;
    return type == CLAVE_U8 ? UINT8_MAX : type == CLAVE_U16 ? UINT16_MAX : 1;
}

Node *channel_is_color(Builder *builder, const Node *pixels)
{
    /* A literal, so that a kernel which takes each channel in turn has no choice left to make. */
    Node *alpha = builder_literal(builder, number_integer(pixels->shape.lengths[AXIS_CHANNEL] - 1));
    return builder_binary(builder, &operation_less,
                          builder_coordinates(builder, &pixels->shape, AXIS_CHANNEL), alpha);
}

Node *read_often(Builder *builder, Node *node)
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
        return builder_reshape(builder, read_often(builder, node->operands[0]), &node->shape);
    if (node->kind == NODE_CAST &&
        type_info[node->operands[0]->type].size < type_info[node->type].size)
        return builder_cast(builder, builder_stored(builder, node->operands[0]), node->type);
    return builder_stored(builder, node);
}

Node *image_with_colors(Builder *builder, const Image *image, Node *colors)
{
    if (!has_alpha(image->channels))
        return colors;
    return builder_select(builder, channel_is_color(builder, image->pixels), colors, image->pixels);
}

void job_define_channels(Job *job)
{
    job_define(job, "CHANNELS", job->node->shape.lengths[AXIS_CHANNEL]);
}
