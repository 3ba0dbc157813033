#include "compiler/ir/builder/view.h"

#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/complex.h"

#include <inttypes.h>

void builder_add_axis(Builder *builder, Shape *shape, int64_t length)
{
    if (shape->rank == CLAVE_MAX_RANK)
        BUILDER_FAIL(builder, "the shape is past the limit of %d dimensions", CLAVE_MAX_RANK);
    shape->lengths[shape->rank++] = length;
}

Mapping mapping_identity(int64_t rank)
{
    Mapping mapping = {0};
    for (int32_t axis = 0; axis < rank; axis++)
        mapping.axes[axis] = (AxisMapping){.step = 1, .axis = axis};
    return mapping;
}

Mapping mapping_broadcast(const Shape *from, int64_t rank)
{
    Mapping mapping = {0};
    for (int32_t axis = 0; axis < from->rank; axis++) {
        int32_t matching = axis + (int32_t)(rank - from->rank);
        mapping.axes[axis] =
            (AxisMapping){.step = 1, .axis = from->lengths[axis] == 1 ? NO_AXIS : matching};
    }
    return mapping;
}

/* Whether the view does no more than add and remove axes of length 1. */
static bool keeps_order(const Node *source, const Shape *shape, const Mapping *mapping)
{
    int32_t previous = NO_AXIS;
    for (int64_t axis = 0; axis < source->shape.rank; axis++) {
        const AxisMapping *from = &mapping->axes[axis];
        if (source->shape.lengths[axis] == 1)
            continue;
        if (from->axis <= previous || from->start != 0 || from->step != 1 ||
            shape->lengths[from->axis] != source->shape.lengths[axis])
            return false;
        previous = from->axis;
    }
    return shape_size(shape) == shape_size(&source->shape);
}

Node *builder_view(Builder *builder, Node *const *operands, size_t count, const Shape *shape,
                   Mapping mapping)
{
    Node *source = operands[0];
    if (count == 1 && keeps_order(source, shape, &mapping))
        return builder_reshape(builder, source, shape);
    Node *all[CLAVE_MAX_RANK + 1] = {source};
    for (size_t i = 1; i < count; i++)
        all[i] = builder_broadcast(builder, operands[i], shape);
    return builder_add(builder,
                       (Node){NODE_VIEW, source->type, *shape, all, count, .mapping = &mapping});
}

Node *builder_reshape(Builder *builder, Node *node, const Shape *shape)
{
    if (node->kind == NODE_RESHAPE)
        node = node->operands[0];
    if (shape_equal(&node->shape, shape))
        return node;
    return builder_add(builder,
                       (Node){NODE_RESHAPE, node->type, *shape, &node, .operand_count = 1});
}

Node *builder_flatten(Builder *builder, Node *node)
{
    return builder_reshape(builder, node, &(Shape){1, {shape_size(&node->shape)}});
}

Node *builder_broadcast(Builder *builder, Node *node, const Shape *shape)
{
    if (shape_equal(&node->shape, shape))
        return node;
    if (!shape_spreads_to(&node->shape, shape))
        BUILDER_FAIL(builder, "shape %s does not broadcast to shape %s",
                     shape_text(&node->shape).text, shape_text(shape).text);
    return builder_view(builder, &node, 1, shape, mapping_broadcast(&node->shape, shape->rank));
}

Shape builder_broadcast_together(Builder *builder, Node **nodes, size_t count)
{
    Shape shape = {0};
    for (size_t i = 0; i < count; i++) {
        if (!shape_broadcast(&shape, &nodes[i]->shape, &shape))
            BUILDER_FAIL(builder,
                         "shapes %s and %s do not match: from the last axis back, lengths must be "
                         "equal or 1; slice one, or add an axis with a[:, None]",
                         shape_text(&shape).text, shape_text(&nodes[i]->shape).text);
    }
    for (size_t i = 0; i < count; i++)
        nodes[i] = builder_broadcast(builder, nodes[i], &shape);
    return shape;
}

Node *builder_move_axis(Builder *builder, Node *node, int64_t from, int64_t to)
{
    Shape shape = node->shape;
    Mapping mapping = {0};
    for (int64_t axis = 0; axis < shape.rank; axis++) {
        int64_t among_others = axis - (axis > from);
        int64_t moved = axis == from ? to : among_others + (among_others >= to);
        mapping.axes[axis] = (AxisMapping){.step = 1, .axis = (int32_t)moved};
        shape.lengths[moved] = node->shape.lengths[axis];
    }
    return builder_view(builder, &node, 1, &shape, mapping);
}

Node *builder_stored(Builder *builder, Node *node)
{
    return builder_add(builder, (Node){NODE_STORED, node->type, node->shape, &node, 1});
}

Node *builder_stored_whole(Builder *builder, Node *node)
{
    return builder_add(builder,
                       (Node){NODE_STORED, node->type, node->shape, &node, 1, .variant = true});
}

Node *builder_positions(Builder *builder, const Shape *shape)
{
    return builder_add(builder, (Node){NODE_INDEX, CLAVE_I64, .shape = *shape});
}

Node *builder_coordinates(Builder *builder, const Shape *shape, int64_t axis)
{
    Shape line = {.rank = shape->rank};
    for (int64_t other = 0; other < shape->rank; other++)
        line.lengths[other] = other == axis ? shape->lengths[axis] : 1;
    /* Narrow where it can be, leaving room to add or subtract a length. */
    clave_type type = shape->lengths[axis] < INT32_MAX / 2 ? CLAVE_I32 : CLAVE_I64;
    return builder_add(builder, (Node){NODE_INDEX, type, .shape = line});
}

Node *builder_take(Builder *builder, Node *node, int64_t axis, Node *coordinates)
{
    Shape shape = node->shape;
    shape.lengths[axis] = coordinates->shape.lengths[axis];
    Mapping mapping = mapping_identity(shape.rank);
    bool has_choice = node->shape.lengths[axis] > 1;
    mapping.axes[axis] = (AxisMapping){.axis = NO_AXIS, .computed = has_choice};
    return builder_view(builder, (Node *[]){node, coordinates}, 1 + has_choice, &shape, mapping);
}

Node *builder_frames(Builder *builder, Node *node, int64_t size, int64_t hop)
{
    Shape shape = node->shape;
    int64_t last = shape.rank - 1;
    shape.lengths[last] = (shape.lengths[last] - size) / hop + 1;
    builder_add_axis(builder, &shape, size);
    Mapping mapping = mapping_identity(last);
    mapping.axes[last] = (AxisMapping){.step = 1, .axis = (int32_t)last + 1, .computed = 1};
    Node *positions = builder_positions(builder, &(Shape){1, {node->shape.lengths[last]}});
    Node *starts = builder_view(builder, &positions, 1, &(Shape){2, {shape.lengths[last], 1}},
                                (Mapping){{{.step = hop}}});
    return builder_view(builder, (Node *[]){node, starts}, 2, &shape, mapping);
}

/* Parts of one storage type keep it. */
static clave_type joined_type(const Builder *builder, Node *const *parts, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (parts[i]->type != parts[0]->type || node_is_number(parts[i]) ||
            node_is_complex(parts[i]))
            return builder_common_type(builder, parts, count);
    }
    return parts[0]->type;
}

static Shape joined_shape(Builder *builder, Node *const *parts, size_t count, int64_t axis)
{
    Shape shape = parts[0]->shape;
    for (size_t i = 1; i < count; i++) {
        Shape other = parts[i]->shape;
        int64_t length = other.lengths[axis];
        other.lengths[axis] = shape.lengths[axis];
        if (!shape_equal(&shape, &other))
            BUILDER_FAIL(
                builder, "shapes %s and %s cannot be joined: they may differ only on axis %" PRId64,
                shape_text(&parts[0]->shape).text, shape_text(&parts[i]->shape).text, axis);
        if (shape.lengths[axis] <= MAX_ELEMENTS)
            shape.lengths[axis] += length;
    }
    return shape;
}

/* Every element reads both parts, each at its nearest coordinate, and keeps one. */
static Node *join_pair(Builder *builder, Node *first, Node *second, int64_t axis)
{
    int64_t split = first->shape.lengths[axis];
    if (split == 0 || second->shape.lengths[axis] == 0)
        return split ? first : second;
    Shape shape = joined_shape(builder, (Node *[]){first, second}, 2, axis);
    Node *at = builder_coordinates(builder, &shape, axis), *border = builder_size(builder, split);
    Node *in_first =
        builder_binary(builder, &operation_minimum, at, builder_size(builder, split - 1));
    Node *in_second =
        builder_binary(builder, &operation_subtract,
                       builder_binary(builder, &operation_maximum, at, border), border);
    return builder_select(builder, builder_binary(builder, &operation_less, at, border),
                          builder_take(builder, first, axis, in_first),
                          builder_take(builder, second, axis, in_second));
}

static bool are_few_layers(Node *const *parts, size_t count, int64_t axis)
{
    for (size_t i = 0; i < count; i++) {
        if (parts[i]->shape.lengths[axis] != 1)
            return false;
    }
    return count <= MAX_STACKED;
}

/* Such as a pixel's channels. Each is only broadcast, and literals choose among them, so that a
 * kernel which takes each place in turn has nothing left to compute. */
static Node *join_layers(Builder *builder, Node *const *parts, size_t count, int64_t axis,
                         clave_type type)
{
    Shape shape = joined_shape(builder, parts, count, axis);
    Node *at = builder_coordinates(builder, &shape, axis),
         *joined = builder_convert(builder, parts[0], type);
    for (size_t i = 1; i < count; i++) {
        Node *is_earlier = builder_binary(builder, &operation_less, at,
                                          builder_literal(builder, number_integer((int64_t)i)));
        joined =
            builder_select(builder, is_earlier, joined, builder_convert(builder, parts[i], type));
    }
    return joined;
}

/* By halves, so that where many parts outgrow one kernel, what is stored on the way stays small. */
static Node *join(Builder *builder, Node *const *parts, size_t count, int64_t axis, clave_type type)
{
    if (count == 1)
        return builder_convert(builder, parts[0], type);
    if (are_few_layers(parts, count, axis))
        return join_layers(builder, parts, count, axis, type);
    Node *first = join(builder, parts, count / 2, axis, type);
    return join_pair(builder, first,
                     join(builder, parts + count / 2, count - count / 2, axis, type), axis);
}

Node *builder_concat(Builder *builder, Node *const *parts, size_t count, int64_t axis)
{
    joined_shape(builder, parts, count, axis);
    return join(builder, parts, count, axis, joined_type(builder, parts, count));
}

Node *builder_stack(Builder *builder, Node *const *parts, size_t count, int64_t axis)
{
    clave_type type = joined_type(builder, parts, count);
    const Shape *each = &parts[0]->shape;
    Shape shape = {0};
    for (int64_t own = 0; own <= each->rank; own++)
        builder_add_axis(builder, &shape, own == axis ? 1 : each->lengths[own - (own > axis)]);
    Node **layers = ARENA_NEW(builder->arena, Node *, count);
    for (size_t i = 0; i < count; i++) {
        if (!shape_equal(&parts[i]->shape, each))
            BUILDER_FAIL(builder, "shapes %s and %s cannot be stacked: they must be the same",
                         shape_text(each).text, shape_text(&parts[i]->shape).text);
        layers[i] = builder_reshape(builder, builder_convert(builder, parts[i], type), &shape);
    }
    return join(builder, layers, count, axis, type);
}

Shape builder_common_shape(Builder *builder, Node *const *nodes, size_t count)
{
    Node **arrays = ARENA_NEW(builder->arena, Node *, count);
    size_t array_count = 0;
    for (size_t i = 0; i < count; i++) {
        if (nodes[i] && !node_is_number(nodes[i]))
            arrays[array_count++] = nodes[i];
    }
    return builder_broadcast_together(builder, arrays, array_count);
}
