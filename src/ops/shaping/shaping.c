/* Asking about shapes, and rearranging whole arrays. */
#include "compiler/ir/builder/view.h"
#include "ops/groups.h"

#include <inttypes.h>

static Value build_size(const Call *call)
{
    Builder *builder = call->builder;
    const Shape *shape = &value_node(builder, &call->arguments[0])->shape;
    const Value *axis = &call->arguments[1];
    return value_of(builder_size(
        builder, value_is_given(axis) ? shape->lengths[value_axis(builder, axis, shape->rank)]
                                      : shape_size(shape)));
}

static Value build_shape(const Call *call)
{
    Builder *builder = call->builder;
    const Shape *shape = &value_node(builder, &call->arguments[0])->shape;
    if (shape->rank == 0)
        return value_of(builder_positions(builder, &(Shape){.rank = 1}));
    Value *lengths = ARENA_NEW(builder->arena, Value, (size_t)shape->rank);
    for (int64_t axis = 0; axis < shape->rank; axis++)
        lengths[axis] = value_of(builder_size(builder, shape->lengths[axis]));
    return (Value){.kind = VALUE_TUPLE, .items = lengths, .count = (size_t)shape->rank};
}

static Value build_ndim(const Call *call)
{
    Builder *builder = call->builder;
    return value_of(builder_size(builder, value_node(builder, &call->arguments[0])->shape.rank));
}

static Value build_len(const Call *call)
{
    Builder *builder = call->builder;
    const Value *given = &call->arguments[0];
    if (value_is_sequence(given))
        return value_of(builder_size(builder, (int64_t)given->count));
    const Shape *shape = &value_node(builder, given)->shape;
    if (shape->rank == 0)
        VALUE_FAIL(builder, given, "a single value has no length");
    return value_of(builder_size(builder, shape->lengths[0]));
}

static Value build_dtype(const Call *call)
{
    return (Value){VALUE_TYPE, value_node(call->builder, &call->arguments[0])->type};
}

static Value build_reshape(const Call *call)
{
    Builder *builder = call->builder;
    Node *a = value_array(builder, &call->arguments[0]);
    Shape wanted = value_shape(builder, &call->arguments[1], true), shape = wanted;
    int64_t size = shape_size(&a->shape), inferred = NO_AXIS;
    for (int64_t axis = 0; axis < shape.rank; axis++) {
        if (shape.lengths[axis] != -1)
            continue;
        if (inferred != NO_AXIS)
            VALUE_FAIL(builder, &call->arguments[1], "only one length in a shape can be -1");
        inferred = axis;
        shape.lengths[axis] = 1;
    }
    int64_t known = shape_size(&shape);
    if (inferred != NO_AXIS && known > 0)
        shape.lengths[inferred] = size / known;
    if (shape_size(&shape) != size || (inferred != NO_AXIS && known == 0))
        BUILDER_FAIL(builder, "the %" PRId64 " elements of shape %s do not fill shape %s", size,
                     shape_text(&a->shape).text, shape_text(&wanted).text);
    return value_of(builder_reshape(builder, a, &shape));
}

static Value build_transpose(const Call *call)
{
    Builder *builder = call->builder;
    Node *a = value_array(builder, &call->arguments[0]);
    const Value *given = &call->arguments[1];
    size_t count;
    const Value *order = value_items(given, &count);
    Shape shape = {.rank = a->shape.rank};
    Mapping mapping = {0};
    bool is_valid = !value_is_given(given) || (int64_t)count == shape.rank;
    for (int32_t axis = 0; is_valid && axis < shape.rank; axis++) {
        int64_t from = value_is_given(given) ? value_axis(builder, &order[axis], shape.rank)
                                             : shape.rank - 1 - axis;
        is_valid = mapping.axes[from].step == 0;
        mapping.axes[from] = (AxisMapping){.step = 1, .axis = axis};
        shape.lengths[axis] = a->shape.lengths[from];
    }
    if (!is_valid)
        VALUE_FAIL(builder, given, "the order must name each axis of shape %s once",
                   shape_text(&a->shape).text);
    return value_of(builder_view(builder, &a, 1, &shape, mapping));
}

static Node **parts_of(const Call *call, size_t *count)
{
    const Value *given = &call->arguments[0];
    if (!value_is_sequence(given) || given->count == 0)
        VALUE_FAIL(call->builder, given, "expected arrays to join, as in %s([a, b])",
                   call->function->name);
    Node **parts = ARENA_NEW(call->builder->arena, Node *, *count = given->count);
    for (size_t i = 0; i < given->count; i++)
        parts[i] = value_node(call->builder, &given->items[i]);
    return parts;
}

static Value build_stack(const Call *call)
{
    size_t count;
    Node **parts = parts_of(call, &count);
    const Value *axis = &call->arguments[1];
    return value_of(builder_stack(
        call->builder, parts, count,
        value_is_given(axis) ? value_axis(call->builder, axis, parts[0]->shape.rank + 1) : 0));
}

static Value build_concat(const Call *call)
{
    Builder *builder = call->builder;
    size_t count;
    Node **parts = parts_of(call, &count);
    const Value *axis = &call->arguments[1];
    bool is_none_written = !value_is_given(axis) && axis->span.source;
    for (size_t i = 0; i < count; i++) {
        if (is_none_written)
            parts[i] = builder_flatten(builder, value_array(builder, &call->arguments[0].items[i]));
        if (parts[i]->shape.rank == 0)
            VALUE_FAIL(builder, &call->arguments[0].items[i],
                       "a single value has no axis to join along; write it as [x], or use stack()");
    }
    return value_of(
        builder_concat(builder, parts, count,
                       value_is_given(axis) ? value_axis(builder, axis, parts[0]->shape.rank) : 0));
}

static const Function functions[] = {
    {"size", "a, *, axis=None", "The number of elements, or the length of one axis.",
     "size(zeros([2, 3]))", "6", build_size, .text = TEXT_FIRST},
    {"shape", "a", "The length of each axis.", "shape(zeros([2, 3]))", "2 3", build_shape,
     .text = TEXT_FIRST},
    {"ndim", "a", "The number of axes.", "ndim(zeros([2, 3]))", "2", build_ndim,
     .text = TEXT_FIRST},
    {"len", "a", "The length of the first axis.", "len(zeros([2, 3]))", "2", build_len,
     .text = TEXT_FIRST},
    {"dtype", "a", "The type of the elements, to give as dtype=.", "ones(2, dtype=dtype([7]))",
     "1 1", build_dtype},
    {"reshape", "a, shape...", "The same elements in another shape; one length may be -1.",
     "reshape(arange(6), [2, -1])", "0,1,2 3,4,5", build_reshape, .text = TEXT_KEPT},
    {"transpose", "a, axes...=None", "The axes reversed, or in the order given.",
     "transpose([[1, 2], [3, 4]])", "1,3 2,4", build_transpose, .text = TEXT_KEPT},
    {"stack", "arrays..., axis=0", "Joins arrays of one shape along a new axis.",
     "stack([[1, 2], [3, 4]], axis=1)", "1,3 2,4", build_stack, .text = TEXT_KEPT},
    {"concat", "arrays..., axis=0", "Joins arrays along an axis that they have.",
     "concat([[1, 2], [3]])", "1 2 3", build_concat, NULL, "concatenate", .text = TEXT_KEPT},
};

const FunctionGroup shaping_functions = {"Shaping", functions, COUNT_OF(functions)};
