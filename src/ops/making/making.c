/* Arrays made from numbers. They take no memory until they are a result. */
#include "formula/arithmetic.h"
#include "formula/view.h"
#include "ops/groups.h"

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
    double length = ceil(span.real / step.real);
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
    values = graph_binary(graph, &operation_multiply, values,
                          graph_binary(graph, &operation_subtract, second, first));
    return value_of(graph_cast(graph, graph_binary(graph, &operation_add, first, values), type));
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
    clave_type working = graph_common_type(graph, ends, 2);
    if (!type_is_float(working))
        working = graph->default_float;
    Node *start = graph_convert(graph, ends[0], working),
         *stop = graph_convert(graph, ends[1], working);
    Node *step = graph_binary(graph, &operation_divide,
                              graph_binary(graph, &operation_subtract, stop, start),
                              graph_size(graph, count - has_end));
    Shape column = {1, {count}};
    while (column.rank <= step->shape.rank)
        graph_add_axis(graph, &column, 1);
    Node *at = graph_coordinates(graph, &column, 0);
    Node *values = graph_binary(graph, &operation_add,
                                graph_binary(graph, &operation_multiply, at, step), start);
    if (has_end)
        values = graph_select(
            graph, graph_binary(graph, &operation_equal, at, graph_size(graph, count - 1)), stop,
            values);
    clave_type type = value_type(graph, &arguments[4], working);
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
