/* Derivatives and integrals of sampled functions. */
#include "compiler/frontend/decomposition.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/view.h"
#include "ops/groups.h"
#include "ops/scaling/scaling.h"
#include "ops/several.h"

#include <inttypes.h>

static Node *floats_of(Builder *builder, const Value *given)
{
    Node *values = value_array(builder, given);
    if (values->shape.rank == 0)
        VALUE_FAIL(builder, given, "expected an array with at least one axis");
    return builder_cast(builder, values, builder_float_type(builder, values));
}

/* From each coordinate on the last axis to the next. Integers are subtracted before they become
 * floats, so that timestamps keep their precision. */
static Node *steps_between(Builder *builder, const Value *given, Node *coordinates, int64_t count,
                           clave_type type)
{
    if (shape_row_length(&coordinates->shape) != count)
        VALUE_FAIL(builder, given, "there are %" PRId64 " coordinates for %" PRId64 " values",
                   shape_row_length(&coordinates->shape), count);
    Node *later = DECOMPOSE(builder, "x[..., 1:]", {"x", coordinates});
    Node *earlier = DECOMPOSE(builder, "x[..., :-1]", {"x", coordinates});
    return type_is_float(coordinates->type)
               ? builder_binary(builder, &operation_subtract, later, earlier)
               : integer_distance(builder, later, earlier, type);
}

static Value build_trapezoid(const Call *call)
{
    enum { Y, X, DX, AXIS };
    Builder *builder = call->builder;
    const Value *given = call->arguments;
    Node *y = floats_of(builder, &given[Y]);
    int64_t last = y->shape.rank - 1;
    int64_t axis =
        value_is_given(&given[AXIS]) ? value_axis(builder, &given[AXIS], last + 1) : last;
    Node *steps = value_single(builder, &given[DX], "dx", builder_size(builder, 1));
    if (value_is_given(&given[X])) {
        Node *x = value_array(builder, &given[X]);
        if (x->shape.rank != 1 && x->shape.rank != y->shape.rank)
            VALUE_FAIL(builder, &given[X],
                       "x must be a vector, or have as many axes as y; for a step, write dx=");
        x = x->shape.rank > 1 ? builder_move_axis(builder, x, axis, last) : x;
        steps = steps_between(builder, &given[X], x, y->shape.lengths[axis], y->type);
    }
    return value_of(DECOMPOSE(builder, "sum(steps * (y[..., 1:] + y[..., :-1]) / 2, axis=-1)",
                              {"y", builder_move_axis(builder, y, axis, last)}, {"steps", steps}));
}

/* ---- Gradients ------------------------------------------------------------------------------- */

/* The first element, those between and the last, for edges of the first order and of the second. */
#define CENTRAL(step) "(f[..., 2:] - f[..., :-2]) / (2 * " step ")"
static const char *const with_one_step[] = {
    "(f[..., 1:2] - f[..., :1]) / h, " CENTRAL("h") ", (f[..., -1:] - f[..., -2:-1]) / h",
    "(2 * f[..., 1:2] - 1.5 * f[..., :1] - 0.5 * f[..., 2:3]) / h, " CENTRAL(
        "h") ", "
             "(1.5 * f[..., -1:] - 2 * f[..., -2:-1] + 0.5 * f[..., -3:-2]) / h",
};

/* The slope of the parabola through three points, from the slopes of its two chords. With even
 * steps the middle point has no part in it, even if it is NaN. */
#define CHORDS                                                                                     \
    "s = (f[..., 1:] - f[..., :-1]) / h; a = h[:-1]; b = h[1:]\n"                                  \
    "bend = (s[..., 1:] - s[..., :-1]) / (a + b)\n"                                                \
    "uneven = (b * s[..., :-1] + a * s[..., 1:]) / (a + b)\n"                                      \
    "between = where(all(a == b), " CENTRAL("a") ", uneven)\n"
static const char *const with_steps[] = {
    CHORDS "s[..., :1], between, s[..., -1:]",
    CHORDS "s[..., :1] - h[0] * bend[..., :1], between, s[..., -1:] + h[-1] * bend[..., -1:]",
};

static Node *gradient_along(Builder *builder, Node *f, int64_t axis, const Value *spacing,
                            int64_t edge_order)
{
    int64_t length = f->shape.lengths[axis], last = f->shape.rank - 1;
    if (length <= edge_order)
        BUILDER_FAIL(builder,
                     "a gradient needs %" PRId64 " or more values along each axis, but the shape "
                     "is %s",
                     edge_order + 1, shape_text(&f->shape).text);
    Node *steps = value_is_given(spacing) ? value_node(builder, spacing)
                                          : builder_literal(builder, number_integer(1));
    if (steps->shape.rank > 1)
        VALUE_FAIL(builder, spacing, "a spacing must be a number, or a vector of coordinates");
    bool is_vector = steps->shape.rank == 1;
    if (is_vector)
        steps = steps_between(builder, spacing, steps, length, f->type);
    Binding bindings[] = {{"f", builder_move_axis(builder, f, axis, last)},
                          {"h", builder_cast(builder, steps, f->type)},
                          {0}};
    const char *text = is_vector ? with_steps[edge_order - 1] : with_one_step[edge_order - 1];
    const Value *stretches = builder_decompose(builder, text, bindings).items;
    Node *parts[3];
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        parts[i] = builder_move_axis(builder, stretches[i].node, last, axis);
    return builder_concat(builder, parts, COUNT_OF(parts), axis);
}

static Value build_gradient(const Call *call)
{
    enum { VALUES, SPACINGS, AXIS, EDGE_ORDER };
    Builder *builder = call->builder;
    const Value *given = call->arguments;
    Node *f = floats_of(builder, &given[VALUES]);
    int64_t edge_order = value_is_given(&given[EDGE_ORDER])
                             ? value_integer(builder, &given[EDGE_ORDER], "edge_order")
                             : 1;
    if (edge_order != 1 && edge_order != 2)
        VALUE_FAIL(builder, &given[EDGE_ORDER], "edge_order must be 1 or 2");
    bool names_axes = value_is_given(&given[AXIS]);
    size_t count = (size_t)f->shape.rank, spacing_count;
    const Value *axes = names_axes ? value_items(&given[AXIS], &count) : NULL;
    const Value *spacings = several_items(&given[SPACINGS], &spacing_count);
    value_axes(builder, &given[AXIS], f->shape.rank);
    bool is_shared = spacing_count == 1 &&
                     (!value_is_given(spacings) || value_node(builder, spacings)->shape.rank == 0);
    if (!is_shared && spacing_count != count)
        VALUE_FAIL(builder, &given[SPACINGS],
                   "give one step for all axes, or a step or coordinates for each of the %zu",
                   count);
    Value *results = ARENA_NEW(builder->arena, Value, count);
    for (size_t i = 0; i < count; i++) {
        int64_t axis = names_axes ? value_axis(builder, &axes[i], f->shape.rank) : (int64_t)i;
        results[i] =
            value_of(gradient_along(builder, f, axis, &spacings[is_shared ? 0 : i], edge_order));
    }
    return count == 1 ? results[0] : several_results(results, count);
}

static const Function functions[] = {
    {"gradient", "f, spacing...=1, axis=None, edge_order=1",
     "The slope at each point, by central differences: a result for each axis. A spacing is a step "
     "or coordinates.",
     "gradient([1, 4, 9])", "3.0 4.0 5.0", build_gradient},
    {"trapezoid", "y, x=None, dx=1, axis=-1",
     "The area under the line through the points (x, y), or through y at steps of dx.",
     "trapezoid([1, 4, 9])", "9.0", build_trapezoid},
};

const FunctionGroup calculus_functions = {"Calculus, polynomials", functions, COUNT_OF(functions)};
