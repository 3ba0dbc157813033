/* Arrays made from numbers. They take no memory until they are a result. */
#include "compiler/frontend/decomposition.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/view.h"
#include "core/integer.h"
#include "ops/groups.h"
#include "ops/scaling/scaling.h"

#include <math.h>

static Node *literal(Builder *builder, int64_t value)
{
    return builder_literal(builder, number_integer(value));
}

/* ---- Ranges ---------------------------------------------------------------------------------- */

static Node *range_number(Builder *builder, const Value *value, int64_t otherwise)
{
    if (!value_is_given(value))
        return literal(builder, otherwise);
    Number number = value_number(builder, value, "each argument of arange");
    if (!isfinite(number.real))
        VALUE_FAIL(builder, value, "the arguments of arange must be finite");
    return node_is_number(value->node) ? value->node : builder_variable(builder, number);
}

static int64_t range_length(Number start, Number stop, Number step)
{
    Number span = number_subtract((Number[]){stop, start});
    double length = ceil(isinf(span.real) ? stop.real / step.real - start.real / step.real
                                          : span.real / step.real);
    if (length == 0 && span.real != 0 && !signbit(length))
        return 1; /* the quotient has underflowed */
    if (length < 1 || length > MAX_ELEMENTS)
        return length < 1 ? 0 : 2 * MAX_ELEMENTS;
    if (span.kind == KIND_FLOAT || step.kind == KIND_FLOAT)
        return (int64_t)length;
    return (int64_t)((span.magnitude - 1) / step.magnitude + 1);
}

static Value build_arange(const Call *call)
{
    Builder *builder = call->builder;
    const Value *arguments = call->arguments, absent = {0};
    bool has_start = value_is_given(&arguments[1]);
    Node *numbers[] = {range_number(builder, has_start ? &arguments[0] : &absent, 0),
                       range_number(builder, &arguments[has_start], 0),
                       range_number(builder, &arguments[2], 1)};
    Node *start = numbers[0], *step = numbers[2];
    if (step->number.real == 0)
        VALUE_FAIL(builder, &arguments[2], "the step of arange cannot be 0");
    Shape shape = {1, {range_length(start->number, numbers[1]->number, step->number)}};
    clave_type own = builder_common_type(builder, numbers, 3);
    clave_type type = value_type(builder, &arguments[3], own == CLAVE_BOOL ? CLAVE_I64 : own);
    Node *values = builder_positions(builder, &shape);
    if (!has_start && !value_is_given(&arguments[2]))
        return value_of(builder_cast(builder, values, type));

    /* As in NumPy, the step is the distance between the first two elements, once rounded. */
    clave_type working = !type_is_float(own)   ? CLAVE_I64
                         : type_is_float(type) ? type_info[type].computes_as
                                               : own;
    Node *first = builder_cast(builder, start, working);
    Node *second =
        builder_cast(builder, builder_binary(builder, &operation_add, start, step), working);
    double span = fabs(numbers[1]->number.real - start->number.real);
    bool overflows =
        type_is_float(working) && span > float_limits(builder, working).greatest->number.real;
    values = DECOMPOSE(builder,
                       overflows ? "(first / 2 + at * (second / 2 - first / 2)) * 2"
                                 : "first + at * (second - first)",
                       {"at", values}, {"first", first}, {"second", second});
    return value_of(builder_cast(builder, values, type));
}

/* NumPy's arithmetic, on a scale at which the span does not overflow, nor the step underflow. */
static Node *space_floats(Builder *builder, Node *const *ends, Node *at, int64_t steps)
{
    static const char decomposition[] =
        "span = abs(stop - start); are_finite = isfinite(start) and isfinite(stop)\n"
        "unit = where(span == inf, 2 * one, where(0 < span < least * steps, one / 2^60, one))\n"
        "first = where(are_finite, start / unit, start + stop)\n"
        "step = where(are_finite, (stop / unit - first) / steps, 0)\n"
        "where(at == 0, start, where(at == steps, stop, (at * step + first) * unit))";
    clave_type type = ends[0]->type;
    return DECOMPOSE(builder, decomposition, {"start", ends[0]}, {"stop", ends[1]}, {"at", at},
                     {"steps", builder_size(builder, steps)},
                     {"least", float_limits(builder, type).least_normal},
                     {"one", builder_cast(builder, literal(builder, 1), type)});
}

/* Whether the ends are whole numbers, of which a float cannot hold all between. */
static bool need_integers(Builder *builder, Node *const *ends, clave_type working)
{
    for (size_t i = 0; i < 2; i++) {
        if (!node_is_number(ends[i]) || !type_is_integer(ends[i]->type))
            return false;
    }
    Node *answer = DECOMPOSE(builder, "max(abs(a), abs(b)) > exact", {"a", ends[0]}, {"b", ends[1]},
                             {"exact", float_limits(builder, working).exact});
    return builder_guard(builder, answer).magnitude;
}

/* Rounded down. There are fewer than 2^32 steps. */
static Node *space_integers(Builder *builder, Node *const *ends, Node *at, int64_t steps)
{
    return DECOMPOSE(builder,
                     "span = abs(stop - start); falls = stop < start\n"
                     "rest = (u64(at) * (span % steps) + falls * (steps - 1)) // steps\n"
                     "distance = u64(at) * (span // steps) + rest\n"
                     "u64(start) + where(falls, -distance, distance)",
                     {"start", ends[0]}, {"stop", ends[1]}, {"at", at},
                     {"steps", builder_size(builder, steps)});
}

static Value build_linspace(const Call *call)
{
    Builder *builder = call->builder;
    const Value *arguments = call->arguments;
    Node *ends[] = {value_node(builder, &arguments[0]), value_node(builder, &arguments[1])};
    int64_t count = value_is_given(&arguments[2]) ? value_count(builder, &arguments[2], "num") : 50;
    bool has_end = value_flag(builder, &arguments[3], "endpoint", true) && count > 1;
    int64_t steps = max_i64(1, count - has_end);
    clave_type working = builder_common_type(builder, ends, 2);
    if (!type_is_float(working))
        working = builder->graph->default_float;
    clave_type type = value_type(builder, &arguments[4], working);
    Shape column = {1, {count}};
    while (column.rank <= max_i64(ends[0]->shape.rank, ends[1]->shape.rank))
        builder_add_axis(builder, &column, 1);
    Node *at = builder_coordinates(builder, &column, 0);
    if (type_is_integer(type) && steps <= UINT32_MAX && need_integers(builder, ends, working) &&
        builder_fits(builder, ends[0], type) && builder_fits(builder, ends[1], type))
        return value_of(builder_cast(builder, space_integers(builder, ends, at, steps), type));
    for (size_t i = 0; i < 2; i++)
        ends[i] = builder_convert(builder, ends[i], working);
    Node *values = space_floats(builder, ends, at, steps);
    if (type_is_integer(type))
        values = builder_unary(builder, &operation_floor, values);
    return value_of(builder_cast(builder, values, type));
}

/* ---- Constants ------------------------------------------------------------------------------- */

static Value build_zeros_or_ones(const Call *call)
{
    Builder *builder = call->builder;
    Shape shape = value_shape(builder, &call->arguments[0], false);
    return value_of(builder_fill(
        builder, literal(builder, *(const int *)call->function->detail),
        value_type(builder, &call->arguments[1], builder->graph->default_float), &shape));
}

static Value build_full(const Call *call)
{
    Builder *builder = call->builder;
    Shape shape = value_shape(builder, &call->arguments[0], false);
    Node *value = value_node(builder, &call->arguments[1]);
    return value_of(builder_fill(builder, value,
                                 value_type(builder, &call->arguments[2], value->type), &shape));
}

static Value build_full_like(const Call *call)
{
    Builder *builder = call->builder;
    const Value *given = call->arguments;
    const Node *model = value_node(builder, &given[0]);
    Shape shape = value_is_given(&given[3]) ? value_shape(builder, &given[3], false) : model->shape;
    return value_of(builder_fill(builder, value_node(builder, &given[1]),
                                 value_type(builder, &given[2], model->type), &shape));
}

#define LIKE "dtype=None, *, shape=None"

static const Function functions[] = {
    {"arange", "start, stop=None, step=1, dtype=None",
     "Evenly stepped values, up to but without `stop`; from 0 if there is one argument.",
     "arange(2, 10, 3)", "2 5 8", build_arange},
    {"linspace", "start, stop, num=50, endpoint=true, dtype=None",
     "`num` evenly spaced values from `start` to `stop`.", "linspace(0, 1, 5)",
     "0.0 0.25 0.5 0.75 1.0", build_linspace},
    {"zeros", "shape, dtype=f64", "An array of zeros.", "zeros(3, dtype=i32)", "0 0 0",
     build_zeros_or_ones, &(const int){0}, "empty"},
    {"ones", "shape, dtype=f64", "An array of ones.", "ones([2, 2])", "1.0,1.0 1.0,1.0",
     build_zeros_or_ones, &(const int){1}},
    {"full", "shape, fill_value, dtype=None", "An array filled with a value.", "full(2, 7)", "7 7",
     build_full},
    {"zeros_like", "a, " LIKE, "Zeros, with the shape and type of an array.", "zeros_like([5, 6])",
     "0 0", DECOMPOSED("full_like(a, 0, dtype, shape=shape)"), "empty_like"},
    {"ones_like", "a, " LIKE, "Ones, with the shape and type of an array.", "ones_like([5, 6])",
     "1 1", DECOMPOSED("full_like(a, 1, dtype, shape=shape)")},
    {"full_like", "a, fill_value, " LIKE, "A value, with the shape and type of an array.",
     "full_like([5, 6], 7)", "7 7", build_full_like},
};

const FunctionGroup making_functions = {"Making", functions, COUNT_OF(functions)};
