/* The functions that take and give floats. */
#include "formula/arithmetic.h"
#include "ops/groups.h"

#include <math.h>

#define UNARY(name, family, ...)                                                                   \
    {                                                                                              \
#name, 1,                                                                                  \
            {[KIND_FLOAT] = {#name "$F($0)", NULL, family } }, .needs_float = true,                \
            .on_real = name, __VA_ARGS__                                                           \
    }
#define BINARY(name, family)                                                                       \
    {                                                                                              \
#name, 2,                                                                                  \
            {[KIND_FLOAT] = {#name "$F($0, $1)", NULL, family } }, .needs_float = true,            \
            .on_reals = name                                                                       \
    }

/* The end of a declaration. A "native" function has a rough, fast twin for fast-math. */
#define PLAIN(name, family)                                                                        \
    build_operation, &(const Operation)UNARY(name, family, .fast_code = NULL)
#define NATIVE(name, family)                                                                       \
    build_operation, &(const Operation)UNARY(name, family, .fast_code = "native_" #name "($0)")
#define OF_TWO(name, family) build_operation, &(const Operation)BINARY(name, family)

const Operation operation_log = UNARY(log, "log", .fast_code = "native_log($0)");
const Operation operation_cos = UNARY(cos, "trig", .fast_code = "native_cos($0)");

static Value build_power(const Call *call)
{
    Node *base = value_node(call->graph, &call->arguments[0]);
    return value_of(graph_power(call->graph, base, value_node(call->graph, &call->arguments[1])));
}

static Value build_scaled(const Call *call)
{
    Graph *graph = call->graph;
    Node *factor = graph_literal(graph, number_float(*(const double *)call->function->detail));
    return value_of(
        graph_binary(graph, &operation_multiply, value_node(graph, &call->arguments[0]), factor));
}

static const double radians_per_degree = 3.141592653589793 / 180;
static const double degrees_per_radian = 180 / 3.141592653589793;

static const Function functions[] = {
    {"sin", "x", "The sine of an angle in radians.", "sin([0, pi/2])", "0.0 1.0",
     NATIVE(sin, "trig")},
    {"cos", "x", "The cosine of an angle in radians.", "cos([0, pi])", "1.0 -1.0", build_operation,
     &operation_cos},
    {"tan", "x", "The tangent of an angle in radians.", "round(tan(pi/4), 6)", "1.0",
     NATIVE(tan, "trig")},
    {"asin", "x", "The angle with this sine.", "degrees(asin(1))", "90.0", PLAIN(asin, "arc"),
     "arcsin"},
    {"acos", "x", "The angle with this cosine.", "degrees(acos(-1))", "180.0", PLAIN(acos, "arc"),
     "arccos"},
    {"atan", "x", "The angle with this tangent.", "degrees(atan(1))", "45.0", PLAIN(atan, "arc"),
     "arctan"},
    {"atan2", "y, x", "The angle of the point (x, y), from -pi to pi.", "degrees(atan2(1, -1))",
     "135.0", OF_TWO(atan2, "arc"), "arctan2"},
    {"hypot", "x, y", "The distance of (x, y) from the origin, without overflow.", "hypot(3, 4)",
     "5.0", OF_TWO(hypot, "root")},
    {"radians", "x", "Degrees to radians.", "radians(180)", "3.141592653589793", build_scaled,
     &radians_per_degree, "deg2rad"},
    {"degrees", "x", "Radians to degrees.", "degrees(pi)", "180.0", build_scaled,
     &degrees_per_radian, "rad2deg"},
    {"sinh", "x", "The hyperbolic sine.", "round(sinh(1), 4)", "1.1752", PLAIN(sinh, "hyperbolic")},
    {"cosh", "x", "The hyperbolic cosine.", "round(cosh(1), 4)", "1.5431",
     PLAIN(cosh, "hyperbolic")},
    {"tanh", "x", "The hyperbolic tangent.", "round(tanh(1), 4)", "0.7616",
     PLAIN(tanh, "hyperbolic")},
    {"asinh", "x", "The inverse of sinh.", "round(asinh(1), 4)", "0.8814",
     PLAIN(asinh, "hyperbolic"), "arcsinh"},
    {"acosh", "x", "The inverse of cosh.", "round(acosh(2), 4)", "1.317",
     PLAIN(acosh, "hyperbolic"), "arccosh"},
    {"atanh", "x", "The inverse of tanh.", "round(atanh(0.5), 4)", "0.5493",
     PLAIN(atanh, "hyperbolic"), "arctanh"},
    {"exp", "x", "e to the power x.", "exp(1)", "2.718281828459045", NATIVE(exp, "exp")},
    {"exp2", "x", "2 to the power x.", "exp2(10)", "1024.0", NATIVE(exp2, "exp")},
    {"expm1", "x", "exp(x) - 1, accurate for small x.", "expm1(1e-20)", "1e-20",
     PLAIN(expm1, "exp")},
    {"log", "x", "The natural logarithm.", "log(e)", "1.0", build_operation, &operation_log},
    {"log2", "x", "The logarithm to base 2.", "log2(1024)", "10.0", NATIVE(log2, "log")},
    {"log10", "x", "The logarithm to base 10.", "log10(1000)", "3.0", NATIVE(log10, "log")},
    {"log1p", "x", "log(1 + x), accurate for small x.", "log1p(1e-20)", "1e-20",
     PLAIN(log1p, "log")},
    {"sqrt", "x", "The square root.", "sqrt([4, 2])", "2.0 1.4142135623730951", build_operation,
     &operation_sqrt},
    {"cbrt", "x", "The cube root.", "cbrt(-8)", "-2.0", PLAIN(cbrt, "root")},
    {"pow", "x, y", "x to the power y, as x ** y is.", "pow([2, 3], 4)", "16 81", build_power, NULL,
     "power"},
    {"erf", "x", "The error function.", "round(erf(1), 4)", "0.8427", PLAIN(erf, "erf")},
    {"erfc", "x", "1 - erf(x), accurate for large x.", "round(erfc(1), 4)", "0.1573",
     PLAIN(erfc, "erf")},
    {"copysign", "x, y", "The size of x with the sign of y.", "copysign(2, -0.0)", "-2.0",
     OF_TWO(copysign, "basic")},
};

const FunctionGroup maths_functions = {"Maths", functions, COUNT_OF(functions)};
