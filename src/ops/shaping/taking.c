/* Views that read one axis at computed coordinates: chosen ones, or each of them many times. */
#include "compiler/frontend/decomposition.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/await.h"
#include "compiler/ir/builder/view.h"
#include "core/integer.h"
#include "ops/groups.h"

#include <inttypes.h>

/* With no axis, the array is flattened. */
static int64_t axis_or_flat(Builder *builder, Node **array, const Value *axis)
{
    if (!value_is_given(axis) || (*array)->shape.rank == 0)
        *array = builder_flatten(builder, *array);
    return value_is_given(axis) ? value_axis(builder, axis, (*array)->shape.rank) : 0;
}

static Node *take_on_axis(Builder *builder, Node *a, int64_t axis, Node *indices)
{
    const char *text =
        text_format(builder->arena, "a[%.*sindices]", (int)(2 * axis), ":,:,:,:,:,:,:,");
    return DECOMPOSE(builder, text, {"a", a}, {"indices", indices});
}

static Value build_take(const Call *call)
{
    Builder *builder = call->builder;
    Node *a = value_array(builder, &call->arguments[0]);
    Node *indices = value_node(builder, &call->arguments[1]);
    int64_t axis = axis_or_flat(builder, &a, &call->arguments[2]);
    if (indices->type == CLAVE_BOOL)
        indices = builder_cast(builder, indices, CLAVE_I32);
    return value_of(take_on_axis(builder, a, axis, indices));
}

static Value build_take_along_axis(const Call *call)
{
    Builder *builder = call->builder;
    const Value *given = call->arguments;
    Node *a = value_array(builder, &given[0]), *indices = value_array(builder, &given[1]);
    if (indices->type == CLAVE_BOOL)
        VALUE_FAIL(builder, &given[1], "indices must be integers, not bool");
    if (call->is_bound[2] && !value_is_given(&given[2]))
        a = builder_flatten(builder, a);
    if (a->shape.rank == 0 || a->shape.rank != indices->shape.rank)
        BUILDER_FAIL(builder,
                     "the array has shape %s and the indices %s; they need as many axes, and at "
                     "least one",
                     shape_text(&a->shape).text, shape_text(&indices->shape).text);
    int64_t rank = a->shape.rank;
    int64_t axis = value_is_given(&given[2]) ? value_axis(builder, &given[2], rank) : rank - 1;
    Shape others = a->shape, line = {rank}, shape;
    for (int64_t i = 0; i < rank; i++)
        line.lengths[i] = i == axis ? a->shape.lengths[i] : 1;
    others.lengths[axis] = 1;
    if (!shape_broadcast(&others, &indices->shape, &shape))
        BUILDER_FAIL(builder, "shapes %s and %s must broadcast, except on axis %" PRId64,
                     shape_text(&a->shape).text, shape_text(&indices->shape).text, axis);
    /* Indexing the coordinates checks the indices, and counts negative ones from the end. */
    Node *at = take_on_axis(builder, builder_coordinates(builder, &line, axis), axis,
                            builder_flatten(builder, indices));
    Mapping mapping = mapping_broadcast(&a->shape, rank);
    mapping.axes[axis] = (AxisMapping){.axis = NO_AXIS, .computed = 1};
    Node *operands[] = {a, builder_reshape(builder, at, &indices->shape)};
    return value_of(builder_view(builder, operands, 2, &shape, mapping));
}

/* ---- Repeating ------------------------------------------------------------------------------- */

/* Makes an axis `times` as long, with copies of each element or of the whole. */
static Node *stretch(Builder *builder, Node *a, int64_t axis, int64_t times, bool copies_each)
{
    int64_t length = a->shape.lengths[axis];
    if (times == 1 || length == 0)
        return a;
    if (times > MAX_ELEMENTS / length)
        BUILDER_FAIL(builder, "so many copies are past the limit of 2^59 elements");
    Shape shape = a->shape;
    shape.lengths[axis] *= times;
    if (length == 1)
        return builder_broadcast(builder, a, &shape);
    if (times == 0)
        return builder_view(builder, &a, 1, &shape, mapping_identity(shape.rank));
    Node *at = builder_binary(builder, copies_each ? &operation_floor_divide : &operation_remainder,
                              builder_coordinates(builder, &shape, axis),
                              builder_size(builder, copies_each ? times : length));
    return builder_take(builder, a, axis, at);
}

static Value build_tile(const Call *call)
{
    Builder *builder = call->builder;
    Node *a = value_array(builder, &call->arguments[0]);
    size_t count;
    const Value *counts = value_items(&call->arguments[1], &count);
    Shape shape = {0};
    for (int64_t axis = min_i64(0, a->shape.rank - (int64_t)count); axis < a->shape.rank; axis++)
        builder_add_axis(builder, &shape, axis < 0 ? 1 : a->shape.lengths[axis]);
    a = builder_reshape(builder, a, &shape);
    for (size_t i = 0; i < count; i++)
        a = stretch(builder, a, shape.rank - (int64_t)(count - i),
                    value_count(builder, &counts[i], "the number of copies"), false);
    return value_of(a);
}

/* The place that each copy comes from. This waits for their number. */
static Node *sources_of_copies(Builder *builder, const Value *given, int64_t length)
{
    Node *counts = value_array(builder, given);
    if (counts->shape.rank > 1 ||
        (shape_size(&counts->shape) != 1 && shape_size(&counts->shape) != length))
        VALUE_FAIL(builder, given,
                   "give one count, or one for each of the %" PRId64 " places, not shape %s",
                   length, shape_text(&counts->shape).text);
    if (length == 0)
        return builder_positions(builder, &(Shape){.rank = 1});
    if (type_is_float(counts->type))
        VALUE_FAIL(builder, given, "the counts must be integers, not %s; cast them with i64()",
                   type_info[counts->type].name);
    counts = builder_broadcast(builder, counts, &(Shape){1, {length}});
    Node *least = DECOMPOSE(builder, "min(counts) + 0", {"counts", counts});
    least = builder_require(builder, least, DECOMPOSE(builder, "least >= 0", {"least", least}),
                            "the number of copies cannot be negative, as {} is");
    /* The sum in floats tells whether the exact one has wrapped. */
    Node *total = DECOMPOSE(
        builder, "where(sum(1.0 * counts) < 2^60, maximum(i64(least), sum(i64(counts))), 2^60)",
        {"counts", counts}, {"least", least});
    Shape shape = {1, {builder_await(builder, total, NULL, 0)}};
    return DECOMPOSE(builder, "searchsorted(cumsum(i64(counts)), at, side=\"right\")",
                     {"counts", counts}, {"at", builder_positions(builder, &shape)});
}

static Value build_repeat(const Call *call)
{
    Builder *builder = call->builder;
    const Value *counts = &call->arguments[1];
    Node *a = value_array(builder, &call->arguments[0]);
    int64_t axis = axis_or_flat(builder, &a, &call->arguments[2]);
    if (node_is_number(value_node(builder, counts)))
        return value_of(
            stretch(builder, a, axis, value_count(builder, counts, "the number of copies"), true));
    return value_of(
        take_on_axis(builder, a, axis, sources_of_copies(builder, counts, a->shape.lengths[axis])));
}

static const Function functions[] = {
    {"take", "a, indices, axis=None", "Indexes one axis, or else the flattened array.",
     "take([[10, 20], [30, 40]], [3, 0])", "40 10", build_take, .text = TEXT_KEPT},
    {"take_along_axis", "a, indices, axis=-1",
     "Indexes each row by its own row of indices, such as argsort gives.",
     "take_along_axis([[10, 20], [30, 40]], [[1], [0]])", "20 30", build_take_along_axis,
     .text = TEXT_KEPT},
    {"tile", "a, reps", "Copies of the whole array, so many along each axis.", "tile([1, 2], 2)",
     "1 2 1 2", build_tile, .text = TEXT_KEPT},
    {"repeat", "a, repeats, axis=None",
     "Copies of each element: one count for all, or a count for each.", "repeat([1, 2], 2)",
     "1 1 2 2", build_repeat, .text = TEXT_KEPT},
};

const FunctionGroup taking_functions = {"Shaping", functions, COUNT_OF(functions)};
