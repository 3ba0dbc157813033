/* The functions that take and give floats. */
#include "compiler/ir/builder/arithmetic.h"
#include "ops/groups.h"

#include <math.h>

#define MATHS(function, operands, family)                                                          \
    .name = #function, FOR_FLOATS(#function "$F(" operands ")", NULL, family), .needs_float = true
#define UNARY(function, family) MATHS(function, "$0", family), .arity = 1, .on_real = function
#define BINARY(function, family) MATHS(function, "$0, $1", family), .arity = 2, .on_reals = function
/* It has a rough, fast twin for fast-math. */
#define NATIVE(function, family) UNARY(function, family), .fast_code = "native_" #function "($0)"

#define AS(...) build_operation, (&(const Operation){__VA_ARGS__})

static Value build_power(const Call *call)
{
    Node *base = value_node(call->builder, &call->arguments[0]);
    return value_of(
        builder_power(call->builder, base, value_node(call->builder, &call->arguments[1])));
}

static Value build_scaled(const Call *call)
{
    Builder *builder = call->builder;
    Node *factor = builder_literal(builder, number_float(*(const double *)call->function->detail));
    return value_of(builder_binary(builder, &operation_multiply,
                                   value_node(builder, &call->arguments[0]), factor));
}

static const double radians_per_degree = 3.141592653589793 / 180;
static const double degrees_per_radian = 180 / 3.141592653589793;

static const Function functions[] = {
    {"sin", "x", "The sine of an angle in radians.", "sin([0, pi/2])", "0.0 1.0",
     AS(NATIVE(sin, "trig"))},
    {"cos", "x", "The cosine of an angle in radians.", "cos([0, pi])", "1.0 -1.0",
     AS(NATIVE(cos, "trig"))},
    {"tan", "x", "The tangent of an angle in radians.", "round(tan(pi/4), 6)", "1.0",
     AS(NATIVE(tan, "trig"))},
    {"asin", "x", "The angle with this sine.", "degrees(asin(1))", "90.0", AS(UNARY(asin, "arc")),
     "arcsin"},
    {"acos", "x", "The angle with this cosine.", "degrees(acos(-1))", "180.0",
     AS(UNARY(acos, "arc")), "arccos"},
    {"atan", "x", "The angle with this tangent.", "degrees(atan(1))", "45.0",
     AS(UNARY(atan, "arc")), "arctan"},
    {"atan2", "y, x", "The angle of the point (x, y), from -pi to pi.", "degrees(atan2(1, -1))",
     "135.0", AS(BINARY(atan2, "arc")), "arctan2"},
    {"hypot", "x, y", "The distance of (x, y) from the origin, without overflow.", "hypot(3, 4)",
     "5.0", AS(BINARY(hypot, "root"))},
    {"radians", "x", "Degrees to radians.", "radians(180)", "3.141592653589793", build_scaled,
     &radians_per_degree, "deg2rad"},
    {"degrees", "x", "Radians to degrees.", "degrees(pi)", "180.0", build_scaled,
     &degrees_per_radian, "rad2deg"},
    {"sinh", "x", "The hyperbolic sine.", "round(sinh(1), 4)", "1.1752",
     AS(UNARY(sinh, "hyperbolic"))},
    {"cosh", "x", "The hyperbolic cosine.", "round(cosh(1), 4)", "1.5431",
     AS(UNARY(cosh, "hyperbolic"))},
    {"tanh", "x", "The hyperbolic tangent.", "round(tanh(1), 4)", "0.7616",
     AS(UNARY(tanh, "hyperbolic"))},
    {"asinh", "x", "The inverse of sinh.", "round(asinh(1), 4)", "0.8814",
     AS(UNARY(asinh, "hyperbolic")), "arcsinh"},
    {"acosh", "x", "The inverse of cosh.", "round(acosh(2), 4)", "1.317",
     AS(UNARY(acosh, "hyperbolic")), "arccosh"},
    {"atanh", "x", "The inverse of tanh.", "round(atanh(0.5), 4)", "0.5493",
     AS(UNARY(atanh, "hyperbolic")), "arctanh"},
    {"exp", "x", "e to the power x.", "exp(1)", "2.718281828459045", AS(NATIVE(exp, "exp"))},
    {"exp2", "x", "2 to the power x.", "exp2(10)", "1024.0", AS(NATIVE(exp2, "exp"))},
    {"expm1", "x", "exp(x) - 1, accurate for small x.", "expm1(1e-20)", "1e-20",
     AS(UNARY(expm1, "exp"))},
    {"log", "x", "The natural logarithm.", "log(e)", "1.0", AS(NATIVE(log, "log"))},
    {"log2", "x", "The logarithm to base 2.", "log2(1024)", "10.0", AS(NATIVE(log2, "log"))},
    {"log10", "x", "The logarithm to base 10.", "log10(1000)", "3.0", AS(NATIVE(log10, "log"))},
    {"log1p", "x", "log(1 + x), accurate for small x.", "log1p(1e-20)", "1e-20",
     AS(UNARY(log1p, "log"))},
    {"sqrt", "x", "The square root.", "sqrt([4, 2])", "2.0 1.4142135623730951", build_operation,
     &operation_sqrt},
    {"cbrt", "x", "The cube root.", "cbrt(-8)", "-2.0", AS(UNARY(cbrt, "root"))},
    {"pow", "x, y", "x to the power y, as x ** y is.", "pow([2, 3], 4)", "16 81", build_power, NULL,
     "power"},
    {"erf", "x", "The error function.", "round(erf(1), 4)", "0.8427", AS(UNARY(erf, "erf"))},
    {"erfc", "x", "1 - erf(x), accurate for large x.", "round(erfc(1), 4)", "0.1573",
     AS(UNARY(erfc, "erf"))},
    {"copysign", "x, y", "The size of x with the sign of y.", "copysign(2, -0.0)", "-2.0",
     AS(BINARY(copysign, "basic"))},
};

const FunctionGroup maths_functions = {"Maths", functions, COUNT_OF(functions)};
