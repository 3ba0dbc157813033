/* The functions that deal with what is peculiar to floats: their spacing, their rounding errors and
 * their special values. */
#include "compiler/frontend/decomposition.h"
#include "compiler/ir/builder/arithmetic.h"
#include "ops/groups.h"

#include <math.h>

static const Operation operation_nextafter = {
    .name = "nextafter",
    .arity = 2,
    FOR_FLOATS("nextafter($0, $1)"),
    .needs_float = true,
    .on_reals = nextafter,
};

static Value build_nan_to_num(const Call *call)
{
    Builder *builder = call->builder;
    Node *x = value_node(builder, &call->arguments[0]);
    if (!type_is_float(x->type))
        return value_of(x);
    Node *greatest = DECOMPOSE(builder, "finfo(x).max", {"x", x});
    Node *fills[] = {builder_literal(builder, number_float(0)), greatest,
                     builder_unary(builder, &operation_negate, greatest)};
    for (size_t i = 0; i < COUNT_OF(fills); i++) {
        if (value_is_given(&call->arguments[1 + i]))
            fills[i] = value_node(builder, &call->arguments[1 + i]);
        if (!node_is_number(x))
            fills[i] = builder_cast(builder, fills[i], x->type);
    }
    return value_of(
        DECOMPOSE(builder, "where(isnan(x), gap, where(x == inf, high, where(x == -inf, low, x)))",
                  {"x", x}, {"gap", fills[0]}, {"high", fills[1]}, {"low", fills[2]}));
}

static Value build_array_equal(const Call *call)
{
    Builder *builder = call->builder;
    const Value *given = call->arguments;
    const Node *a = value_node(builder, &given[0]), *b = value_node(builder, &given[1]);
    return call_decompose(call,
                          !shape_equal(&a->shape, &b->shape) ? "false"
                          : value_flag(builder, &given[2], "equal_nan", false)
                              ? "all(a == b or isnan(a) and isnan(b))"
                              : "all(a == b)",
                          NULL);
}

#define TOLERANCES "a, b, rtol=1e-05, atol=1e-08, equal_nan=false"

static const Function functions[] = {
    {"signbit", "x", "Whether the sign is minus, as that of -0.0 is.", "signbit(-0.0)", "true",
     DECOMPOSED("copysign(1, x) < 0")},
    {"nextafter", "x, y", "The next float after x, in the direction of y.", "nextafter(1, 2)",
     "1.0000000000000002", build_operation, &operation_nextafter},
    {"logaddexp", "x, y", "log(exp(x) + exp(y)), without overflow.", "logaddexp(1000, -1000)",
     "1000.0",
     DECOMPOSED("high = 1.0 * maximum(x, y); low = 1.0 * minimum(x, y)\n"
                "high + log1p(exp(where(high == low, 0, low - high)))")},
    {"nan_to_num", "x, *, nan=0, posinf=None, neginf=None",
     "Replaces NaN by 0, and each infinity by the nearest finite float.", "nan_to_num(nan)", "0.0",
     build_nan_to_num},
    {"isclose", TOLERANCES, "Whether a is within atol + rtol * abs(b) of b.",
     "isclose(0.1 + 0.2, 0.3)", "true",
     DECOMPOSED("y = 1.0 * b; is_near = abs(a - y) <= atol + rtol * abs(y) and isfinite(y)\n"
                "is_near or a == y or equal_nan and isnan(a) and isnan(y)")},
    {"allclose", TOLERANCES, "Whether isclose holds for every element.",
     "allclose([1, 2], [1, 2.001])", "false",
     DECOMPOSED("all(isclose(a, b, rtol, atol, equal_nan))")},
    {"array_equal", "a, b, equal_nan=false", "Whether the shapes and all the elements are equal.",
     "array_equal([1, 1], [1])", "false", build_array_equal, .text = TEXT_FIRST | TEXT_SECOND},
};

const FunctionGroup float_functions = {"Per element", functions, COUNT_OF(functions)};
