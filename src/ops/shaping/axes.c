/* Views that add, drop, move or reverse axes. */
#include "compiler/frontend/decomposition.h"
#include "compiler/ir/builder/view.h"
#include "ops/groups.h"
#include "ops/several.h"

#include <inttypes.h>

enum { MAX_UNSTACKED = 4096 };

static Value build_expand_dims(const Call *call)
{
    Builder *builder = call->builder;
    const Value *given = &call->arguments[1];
    Node *a = value_array(builder, &call->arguments[0]);
    size_t count;
    value_items(given, &count);
    Shape shape = a->shape;
    for (size_t i = 0; i < count; i++)
        builder_add_axis(builder, &shape, 1);
    int64_t added = value_is_given(given) ? value_axes(builder, given, shape.rank) : 1;
    for (int64_t axis = 0, own = 0; axis < shape.rank; axis++)
        shape.lengths[axis] = added >> axis & 1 ? 1 : a->shape.lengths[own++];
    return value_of(builder_reshape(builder, a, &shape));
}

static Value build_squeeze(const Call *call)
{
    Builder *builder = call->builder;
    const Value *given = &call->arguments[1];
    Node *a = value_array(builder, &call->arguments[0]);
    int64_t axes = value_axes(builder, given, a->shape.rank);
    Shape shape = {0};
    for (int64_t axis = 0; axis < a->shape.rank; axis++) {
        int64_t length = a->shape.lengths[axis];
        if (axes >> axis & 1 && length != 1 && value_is_given(given))
            VALUE_FAIL(builder, given,
                       "only an axis of length 1 can be dropped, and axis %" PRId64
                       " has length %" PRId64,
                       axis, length);
        if (!(axes >> axis & 1) || length != 1)
            builder_add_axis(builder, &shape, length);
    }
    return value_of(builder_reshape(builder, a, &shape));
}

static Value build_flip(const Call *call)
{
    Builder *builder = call->builder;
    Node *a = value_array(builder, &call->arguments[0]);
    int64_t axes = value_axes(builder, &call->arguments[1], a->shape.rank);
    Mapping mapping = mapping_identity(a->shape.rank);
    for (int32_t axis = 0; axis < a->shape.rank; axis++) {
        if (axes >> axis & 1 && a->shape.lengths[axis] > 1)
            mapping.axes[axis] = (AxisMapping){a->shape.lengths[axis] - 1, -1, axis};
    }
    return value_of(builder_view(builder, &a, 1, &a->shape, mapping));
}

/* Each axis of `a` becomes the one that its mapping names. */
static Value permuted(Builder *builder, Node *a, Mapping mapping)
{
    Shape shape = {.rank = a->shape.rank};
    for (int64_t axis = 0; axis < shape.rank; axis++)
        shape.lengths[mapping.axes[axis].axis] = a->shape.lengths[axis];
    return value_of(builder_view(builder, &a, 1, &shape, mapping));
}

static Value build_moveaxis(const Call *call)
{
    Builder *builder = call->builder;
    const Value *given = call->arguments;
    Node *a = value_array(builder, &given[0]);
    int64_t rank = a->shape.rank;
    size_t count, destination_count;
    const Value *sources = value_items(&given[1], &count);
    const Value *destinations = value_items(&given[2], &destination_count);
    if (count != destination_count)
        BUILDER_FAIL(builder, "give one destination for each axis that is moved");
    Mapping mapping = mapping_identity(rank);
    for (size_t i = 0; i < count; i++) {
        int64_t source = value_axis(builder, &sources[i], rank);
        mapping.axes[source].axis = (int32_t)value_axis(builder, &destinations[i], rank);
    }
    int64_t moved = value_axes(builder, &given[1], rank);
    int64_t taken = value_axes(builder, &given[2], rank);
    for (int32_t axis = 0, next = 0; axis < rank; axis++) {
        while (taken >> next & 1)
            next++;
        if (!(moved >> axis & 1))
            mapping.axes[axis].axis = next++;
    }
    return permuted(builder, a, mapping);
}

static Value build_swapaxes(const Call *call)
{
    Builder *builder = call->builder;
    Node *a = value_array(builder, &call->arguments[0]);
    int64_t first = value_axis(builder, &call->arguments[1], a->shape.rank);
    int64_t second = value_axis(builder, &call->arguments[2], a->shape.rank);
    Mapping mapping = mapping_identity(a->shape.rank);
    mapping.axes[first].axis = (int32_t)second;
    mapping.axes[second].axis = (int32_t)first;
    return permuted(builder, a, mapping);
}

static Value build_unstack(const Call *call)
{
    Builder *builder = call->builder;
    const Value *given = call->arguments;
    Node *a = several_elements(builder, &given[0]);
    if (a->shape.rank == 0)
        VALUE_FAIL(builder, &given[0], "unstack needs an array with at least one axis");
    int64_t axis = value_is_given(&given[1]) ? value_axis(builder, &given[1], a->shape.rank) : 0;
    int64_t count = a->shape.lengths[axis];
    if (count > MAX_UNSTACKED)
        BUILDER_FAIL(builder, "unstack gives up to %d arrays, and this axis has length %" PRId64,
                     MAX_UNSTACKED, count);
    Node *layers = builder_move_axis(builder, a, axis, 0);
    Value *parts = ARENA_NEW(builder->arena, Value, (size_t)count);
    for (int64_t i = 0; i < count; i++) {
        Node *part = DECOMPOSE(builder, "a[i]", {"a", layers}, {"i", builder_size(builder, i)});
        parts[i] = value_like(builder, part, &given[0]);
    }
    return several_results(parts, (size_t)count);
}

static const Function functions[] = {
    {"ravel", "a", "The elements as a vector, row by row.", "ravel([[1, 2], [3, 4]])", "1 2 3 4",
     DECOMPOSED("reshape(a, -1)")},
    {"expand_dims", "a, axis=0", "Adds axes of length 1, at these places in the result.",
     "expand_dims([1, 2, 3], 0)", "1,2,3", build_expand_dims, .text = TEXT_KEPT},
    {"squeeze", "a, axis=None", "Drops the axes of length 1, or those that are named.",
     "squeeze([[1, 2, 3]])", "1 2 3", build_squeeze, .text = TEXT_KEPT},
    {"flip", "a, axis=None", "Reverses every axis, or those that are named.", "flip([1, 2, 3])",
     "3 2 1", build_flip, .text = TEXT_KEPT},
    {"permute_dims", "a, axes=None", "The same as transpose.",
     "permute_dims([[1, 2], [3, 4]], [1, 0])", "1,3 2,4", DECOMPOSED("transpose(a, axes)")},
    {"moveaxis", "a, source, destination", "Moves axes to new places. The others keep their order.",
     "moveaxis([[1, 2], [3, 4]], 0, -1)", "1,3 2,4", build_moveaxis, .text = TEXT_KEPT},
    {"swapaxes", "a, axis1, axis2", "Exchanges two axes.", "swapaxes([[1, 2], [3, 4]], 0, 1)",
     "1,3 2,4", build_swapaxes, .text = TEXT_KEPT},
    {"matrix_transpose", "a", "Exchanges the last two axes.", "matrix_transpose([[1, 2], [3, 4]])",
     "1,3 2,4", DECOMPOSED("swapaxes(a, -2, -1)")},
    {"unstack", "a, *, axis=0", "Splits an array along an axis, into a result for each place.",
     "x, y = unstack([[1, 2], [3, 4]]); y", "3 4", build_unstack},
};

const FunctionGroup axis_functions = {"Shaping", functions, COUNT_OF(functions)};
