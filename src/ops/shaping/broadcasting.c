/* Views that spread arrays over more axes. */
#include "compiler/frontend/decomposition.h"
#include "compiler/ir/builder/view.h"
#include "ops/groups.h"
#include "ops/several.h"

static Value build_broadcast_to(const Call *call)
{
    Builder *builder = call->builder;
    Node *a = value_array(builder, &call->arguments[0]);
    Shape shape = value_shape(builder, &call->arguments[1], false);
    return value_of(builder_broadcast(builder, a, &shape));
}

/* Each of the arrays, as text again if it was given as that. */
static Value results_like(Builder *builder, const Value *given, Node *const *arrays, size_t count)
{
    Value *results = ARENA_NEW(builder->arena, Value, count);
    for (size_t i = 0; i < count; i++)
        results[i] = value_like(builder, arrays[i], &given[i]);
    return several_results(results, count);
}

static Value build_broadcast_arrays(const Call *call)
{
    Builder *builder = call->builder;
    size_t count;
    const Value *given = several_items(&call->arguments[0], &count);
    Node **arrays = ARENA_NEW(builder->arena, Node *, count);
    for (size_t i = 0; i < count; i++)
        arrays[i] = several_elements(builder, &given[i]);
    builder_broadcast_together(builder, arrays, count);
    return results_like(builder, given, arrays, count);
}

static Value build_broadcast_shapes(const Call *call)
{
    Builder *builder = call->builder;
    Shape common = {0};
    for (size_t i = 0; i < MAX_PARAMETERS; i++) {
        if (!value_is_given(&call->arguments[i]))
            continue;
        Shape so_far = common, shape = value_shape(builder, &call->arguments[i], false);
        if (!shape_broadcast(&so_far, &shape, &common))
            BUILDER_FAIL(builder, "shapes %s and %s do not broadcast", shape_text(&so_far).text,
                         shape_text(&shape).text);
    }
    return builder_decompose(builder, "shape(a)",
                             (Binding[]){{"a", builder_positions(builder, &common)}, {0}});
}

static Value build_meshgrid(const Call *call)
{
    static const char *const orders[] = {"xy", "ij", NULL};
    Builder *builder = call->builder;
    size_t count;
    const Value *given = several_items(&call->arguments[0], &count);
    bool swaps = value_choice(builder, &call->arguments[1], "indexing", orders) == 0 && count > 1;
    Node **grids = ARENA_NEW(builder->arena, Node *, count);
    for (size_t i = 0; i < count; i++) {
        Node *vector = several_elements(builder, &given[i]);
        size_t own = swaps && i < 2 ? 1 - i : i;
        Shape line = {0};
        for (size_t axis = 0; axis < count; axis++)
            builder_add_axis(builder, &line, axis == own ? shape_size(&vector->shape) : 1);
        grids[i] = builder_reshape(builder, vector, &line);
    }
    if (!value_flag(builder, &call->arguments[2], "sparse", false))
        builder_broadcast_together(builder, grids, count);
    return results_like(builder, given, grids, count);
}

static const Function functions[] = {
    {"broadcast_to", "a, shape", "The array, repeated as broadcasting would to fill a shape.",
     "broadcast_to([1, 2], [2, 2])", "1,2 1,2", build_broadcast_to, .text = TEXT_KEPT},
    {"broadcast_arrays", "arrays...", "Each array, broadcast to the shape that they make together.",
     "a, b = broadcast_arrays([1, 2], [[3], [4]]); a", "1,2 1,2", build_broadcast_arrays},
    {"broadcast_shapes", "a, b=None, c=None, d=None", "The shape that these shapes broadcast to.",
     "broadcast_shapes([2, 1], [3])", "2 3", build_broadcast_shapes},
    {"meshgrid", "vectors..., indexing=\"xy\", sparse=false",
     "A grid of coordinates for each vector. The first runs along the rows, or with \"ij\" down "
     "the columns.",
     "x, y = meshgrid([1, 2], [3, 4]); x", "1,2 1,2", build_meshgrid},
};

const FunctionGroup broadcasting_functions = {"Shaping", functions, COUNT_OF(functions)};
