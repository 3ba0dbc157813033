#include "ops/scaling/scaling.h"

#include "compiler/frontend/decomposition.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/view.h"

#include <float.h>

#define HELPERS "ops/scaling/scaling.cl"
#define GROW 0x1p40

static Node *real(Builder *builder, double value)
{
    return builder_literal(builder, number_float(value));
}

FloatLimits float_limits(Builder *builder, clave_type type)
{
    bool is_double = type == CLAVE_F64;
    return (FloatLimits){
        real(builder, is_double ? DBL_MAX : FLT_MAX), real(builder, is_double ? DBL_MIN : FLT_MIN),
        builder_literal(builder,
                        number_integer(INT64_C(1) << (is_double ? DBL_MANT_DIG : FLT_MANT_DIG)))};
}

Node *scale_for(Builder *builder, Node *values)
{
    static const Operation scaling = {"scale", 1, FOR_FLOATS("scale_for_$T($0)", HELPERS)};
    return builder_unary(builder, &scaling, values);
}

/* ---- Sums ------------------------------------------------------------------------------------ */

Node *wide_sum_shrink(Builder *builder, Node *values)
{
    return builder_binary(builder, &operation_multiply, values, real(builder, 1 / GROW));
}

Node *wide_sum_total(Builder *builder, WideSum sum)
{
    if (!sum.shrunk)
        return sum.plain;
    return DECOMPOSE(builder, "where(isfinite(plain), plain, shrunk * grow)", {"plain", sum.plain},
                     {"shrunk", sum.shrunk}, {"grow", real(builder, GROW)});
}

Node *wide_sum_mean(Builder *builder, WideSum sum, Node *count)
{
    static const Operation growing = {"grow", 2,
                                      FOR_FLOATS("grow_within_range_$T($0, $1)", HELPERS)};
    Node *is_plain = DECOMPOSE(builder, "isfinite(plain)", {"plain", sum.plain});
    Node *total = builder_select(builder, is_plain, sum.plain, sum.shrunk);
    Node *one = builder_cast(builder, real(builder, 1), total->type);
    return builder_binary(builder, &growing,
                          builder_binary(builder, &operation_divide, total, count),
                          builder_select(builder, is_plain, one, real(builder, GROW)));
}

/* ---- Spreads --------------------------------------------------------------------------------- */

Node *spread_of(Builder *builder, Node *squares, Node *count, Node *scale)
{
    static const Operation encoding = {"spread", 3,
                                       FOR_FLOATS("spread_of_$T($0, $1, $2)", HELPERS)};
    Node *operands[] = {squares, builder_cast(builder, count, squares->type), scale};
    Shape shape = builder_broadcast_together(builder, operands, 3);
    return builder_add(
        builder, (Node){NODE_APPLY, squares->type, shape, operands, 3, .operation = &encoding});
}

Node *spread_variance(Builder *builder, Node *spread, Node *count, Node *freedom, bool takes_root)
{
#define DECODE "unit = where(s < 0, -s, 1); ratio = where(s < 0, count, s) / freedom\n"
    return DECOMPOSE(builder,
                     takes_root ? DECODE "sqrt(ratio) * unit" : DECODE "ratio * unit * unit",
                     {"s", spread}, {"count", builder_cast(builder, count, spread->type)},
                     {"freedom", builder_cast(builder, freedom, spread->type)});
}

/* ---- Integers -------------------------------------------------------------------------------- */

bool loses_digits(const Node *values, clave_type as_float)
{
    return type_is_integer(values->type) && !node_is_number(values) &&
           type_info[values->type].size >= type_info[as_float].size;
}

Node *integer_distance(Builder *builder, Node *values, Node *origin, clave_type type)
{
    Node *size = DECOMPOSE(builder, "u64(maximum(a, origin)) - u64(minimum(a, origin))",
                           {"a", values}, {"origin", origin});
    return DECOMPOSE(builder, "where(a < origin, -size, size)", {"a", values}, {"origin", origin},
                     {"size", builder_cast(builder, size, type)});
}
