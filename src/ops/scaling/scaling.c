#include "ops/scaling/scaling.h"

#include "compiler/frontend/recipe.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/view.h"

#include <float.h>

#define HELPERS "ops/scaling/scaling.cl"
#define GROW 0x1p40

static Node *real(Graph *graph, double value)
{
    return graph_literal(graph, number_float(value));
}

FloatLimits float_limits(Graph *graph, clave_type type)
{
    bool is_double = type == CLAVE_F64;
    return (FloatLimits){
        real(graph, is_double ? DBL_MAX : FLT_MAX), real(graph, is_double ? DBL_MIN : FLT_MIN),
        graph_literal(graph,
                      number_integer(INT64_C(1) << (is_double ? DBL_MANT_DIG : FLT_MANT_DIG)))};
}

Node *scale_for(Graph *graph, Node *values)
{
    static const Operation scaling = {"scale", 1, FOR_FLOATS("scale_for_$T($0)", HELPERS)};
    return graph_unary(graph, &scaling, values);
}

/* ---- Sums ------------------------------------------------------------------------------------ */

Node *wide_sum_total(Graph *graph, WideSum sum)
{
    if (!sum.shrunk)
        return sum.plain;
    return RECIPE(graph, "where(isfinite(plain), plain, shrunk * grow)", {"plain", sum.plain},
                  {"shrunk", sum.shrunk}, {"grow", real(graph, GROW)});
}

Node *wide_sum_mean(Graph *graph, WideSum sum, Node *count)
{
    static const Operation growing = {"grow", 2,
                                      FOR_FLOATS("grow_within_range_$T($0, $1)", HELPERS)};
    Node *is_plain = RECIPE(graph, "isfinite(plain)", {"plain", sum.plain});
    Node *total = graph_select(graph, is_plain, sum.plain, sum.shrunk);
    Node *one = graph_cast(graph, real(graph, 1), total->type);
    return graph_binary(graph, &growing, graph_binary(graph, &operation_divide, total, count),
                        graph_select(graph, is_plain, one, real(graph, GROW)));
}

/* ---- Spreads --------------------------------------------------------------------------------- */

Node *spread_of(Graph *graph, Node *squares, Node *count, Node *scale)
{
    static const Operation encoding = {"spread", 3,
                                       FOR_FLOATS("spread_of_$T($0, $1, $2)", HELPERS)};
    Node *operands[] = {squares, graph_cast(graph, count, squares->type), scale};
    Shape shape = graph_broadcast_together(graph, operands, 3);
    return graph_add(graph,
                     (Node){NODE_APPLY, squares->type, shape, operands, 3, .operation = &encoding});
}

Node *spread_variance(Graph *graph, Node *spread, Node *count, Node *freedom, bool takes_root)
{
#define DECODE "unit = where(s < 0, -s, 1); ratio = where(s < 0, count, s) / freedom\n"
    return RECIPE(graph, takes_root ? DECODE "sqrt(ratio) * unit" : DECODE "ratio * unit * unit",
                  {"s", spread}, {"count", graph_cast(graph, count, spread->type)},
                  {"freedom", graph_cast(graph, freedom, spread->type)});
}

/* ---- Integers -------------------------------------------------------------------------------- */

bool loses_digits(const Node *values, clave_type as_float)
{
    return type_is_integer(values->type) && !node_is_number(values) &&
           type_info[values->type].size >= type_info[as_float].size;
}

Node *integer_distance(Graph *graph, Node *values, Node *origin, clave_type type)
{
    Node *size = RECIPE(graph, "u64(maximum(a, origin)) - u64(minimum(a, origin))", {"a", values},
                        {"origin", origin});
    return RECIPE(graph, "where(a < origin, -size, size)", {"a", values}, {"origin", origin},
                  {"size", graph_cast(graph, size, type)});
}
