/* Arrays made from numbers. They take no memory until they are a result. */
#include "compiler/frontend/recipe.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/view.h"
#include "core/integer.h"
#include "ops/groups.h"
#include "ops/scaling/scaling.h"

#include <math.h>

static Node *literal(Graph *graph, int64_t value)
{
    return graph_literal(graph, number_integer(value));
}

/* ---- Ranges ---------------------------------------------------------------------------------- */

static Node *range_number(Graph *graph, const Value *value, int64_t otherwise)
{
    if (!value_is_given(value))
        return literal(graph, otherwise);
    Number number = value_number(graph, value, "each argument of arange");
    if (!isfinite(number.real))
        VALUE_FAIL(graph, value, "the arguments of arange must be finite");
    return node_is_number(value->node) ? value->node : graph_variable(graph, number);
}

static int64_t range_length(Number start, Number stop, Number step)
{
    Number span = number_subtract((Number[]){stop, start});
    double length = ceil(isinf(span.real) ? stop.real / step.real - start.real / step.real
                                          : span.real / step.real);
    if (length == 0 && span.real != 0 && !signbit(length))
        return 1; /* the quotient has underflowed */
    if (length < 1 || length > MOST_ELEMENTS)
        return length < 1 ? 0 : 2 * MOST_ELEMENTS;
    if (span.kind == KIND_FLOAT || step.kind == KIND_FLOAT)
        return (int64_t)length;
    return (int64_t)((span.magnitude - 1) / step.magnitude + 1);
}

static Value build_arange(const Call *call)
{
    Graph *graph = call->graph;
    const Value *arguments = call->arguments, absent = {0};
    bool has_start = value_is_given(&arguments[1]);
    Node *numbers[] = {range_number(graph, has_start ? &arguments[0] : &absent, 0),
                       range_number(graph, &arguments[has_start], 0),
                       range_number(graph, &arguments[2], 1)};
    Node *start = numbers[0], *step = numbers[2];
    if (step->number.real == 0)
        VALUE_FAIL(graph, &arguments[2], "the step of arange cannot be 0");
    Shape shape = {1, {range_length(start->number, numbers[1]->number, step->number)}};
    clave_type own = graph_common_type(graph, numbers, 3);
    clave_type type = value_type(graph, &arguments[3], own == CLAVE_BOOL ? CLAVE_I64 : own);
    Node *values = graph_positions(graph, &shape);
    if (!has_start && !value_is_given(&arguments[2]))
        return value_of(graph_cast(graph, values, type));

    /* As in NumPy, the step is the distance between the first two elements, once rounded. */
    clave_type working = !type_is_float(own)   ? CLAVE_I64
                         : type_is_float(type) ? type_info[type].computes_as
                                               : own;
    Node *first = graph_cast(graph, start, working);
    Node *second = graph_cast(graph, graph_binary(graph, &operation_add, start, step), working);
    double span = fabs(numbers[1]->number.real - start->number.real);
    bool overflows =
        type_is_float(working) && span > float_limits(graph, working).greatest->number.real;
    values = RECIPE(graph,
                    overflows ? "(first / 2 + at * (second / 2 - first / 2)) * 2"
                              : "first + at * (second - first)",
                    {"at", values}, {"first", first}, {"second", second});
    return value_of(graph_cast(graph, values, type));
}

/* NumPy's arithmetic, on a scale at which the span does not overflow, nor the step underflow. */
static Node *space_floats(Graph *graph, Node *const *ends, Node *at, int64_t steps)
{
    static const char recipe[] =
        "span = abs(stop - start); are_finite = isfinite(start) and isfinite(stop)\n"
        "unit = where(span == inf, 2 * one, where(0 < span < least * steps, one / 2^60, one))\n"
        "first = where(are_finite, start / unit, start + stop)\n"
        "step = where(are_finite, (stop / unit - first) / steps, 0)\n"
        "where(at == 0, start, where(at == steps, stop, (at * step + first) * unit))";
    clave_type type = ends[0]->type;
    return RECIPE(graph, recipe, {"start", ends[0]}, {"stop", ends[1]}, {"at", at},
                  {"steps", graph_size(graph, steps)},
                  {"least", float_limits(graph, type).least_normal},
                  {"one", graph_cast(graph, literal(graph, 1), type)});
}

/* Whether the ends are whole numbers, of which a float cannot hold all between. */
static bool need_integers(Graph *graph, Node *const *ends, clave_type working)
{
    for (size_t i = 0; i < 2; i++) {
        if (!node_is_number(ends[i]) || !type_is_integer(ends[i]->type))
            return false;
    }
    Node *answer = RECIPE(graph, "max(abs(a), abs(b)) > exact", {"a", ends[0]}, {"b", ends[1]},
                          {"exact", float_limits(graph, working).exact});
    return graph_pin(graph, answer).magnitude;
}

/* Rounded down. There are fewer than 2^32 steps. */
static Node *space_integers(Graph *graph, Node *const *ends, Node *at, int64_t steps)
{
    return RECIPE(graph,
                  "span = abs(stop - start); falls = stop < start\n"
                  "rest = (u64(at) * (span % steps) + falls * (steps - 1)) // steps\n"
                  "distance = u64(at) * (span // steps) + rest\n"
                  "u64(start) + where(falls, -distance, distance)",
                  {"start", ends[0]}, {"stop", ends[1]}, {"at", at},
                  {"steps", graph_size(graph, steps)});
}

static Value build_linspace(const Call *call)
{
    Graph *graph = call->graph;
    const Value *arguments = call->arguments;
    Node *ends[] = {value_node(graph, &arguments[0]), value_node(graph, &arguments[1])};
    int64_t count = value_is_given(&arguments[2]) ? value_integer(graph, &arguments[2], "num") : 50;
    if (count < 0)
        VALUE_FAIL(graph, &arguments[2], "num cannot be negative");
    bool has_end = value_flag(graph, &arguments[3], "endpoint", true) && count > 1;
    int64_t steps = greater(1, count - has_end);
    clave_type working = graph_common_type(graph, ends, 2);
    if (!type_is_float(working))
        working = graph->default_float;
    clave_type type = value_type(graph, &arguments[4], working);
    Shape column = {1, {count}};
    while (column.rank <= greater(ends[0]->shape.rank, ends[1]->shape.rank))
        graph_add_axis(graph, &column, 1);
    Node *at = graph_coordinates(graph, &column, 0);
    if (type_is_integer(type) && steps <= UINT32_MAX && need_integers(graph, ends, working) &&
        graph_fits(graph, ends[0], type) && graph_fits(graph, ends[1], type))
        return value_of(graph_cast(graph, space_integers(graph, ends, at, steps), type));
    for (size_t i = 0; i < 2; i++)
        ends[i] = graph_convert(graph, ends[i], working);
    Node *values = space_floats(graph, ends, at, steps);
    if (type_is_integer(type))
        values = graph_unary(graph, &operation_floor, values);
    return value_of(graph_cast(graph, values, type));
}

/* ---- Constants ------------------------------------------------------------------------------- */

static Value build_zeros_or_ones(const Call *call)
{
    Graph *graph = call->graph;
    Shape shape = value_shape(graph, &call->arguments[0], false);
    return value_of(graph_fill(graph, literal(graph, *(const int *)call->function->detail),
                               value_type(graph, &call->arguments[1], graph->default_float),
                               &shape));
}

static Value build_full(const Call *call)
{
    Graph *graph = call->graph;
    Shape shape = value_shape(graph, &call->arguments[0], false);
    Node *value = value_node(graph, &call->arguments[1]);
    return value_of(
        graph_fill(graph, value, value_type(graph, &call->arguments[2], value->type), &shape));
}

static const Function functions[] = {
    {"arange", "start, stop=None, step=1, dtype=None",
     "Evenly stepped values, up to but without `stop`; from 0 if there is one argument.",
     "arange(2, 10, 3)", "2 5 8", build_arange},
    {"linspace", "start, stop, num=50, endpoint=true, dtype=None",
     "`num` evenly spaced values from `start` to `stop`.", "linspace(0, 1, 5)",
     "0.0 0.25 0.5 0.75 1.0", build_linspace},
    {"zeros", "shape, dtype=f64", "An array of zeros.", "zeros(3, dtype=i32)", "0 0 0",
     build_zeros_or_ones, &(const int){0}},
    {"ones", "shape, dtype=f64", "An array of ones.", "ones([2, 2])", "1.0,1.0 1.0,1.0",
     build_zeros_or_ones, &(const int){1}},
    {"full", "shape, fill_value, dtype=None", "An array filled with a value.", "full(2, 7)", "7 7",
     build_full},
};

const FunctionGroup making_functions = {"Making", functions, COUNT_OF(functions)};
