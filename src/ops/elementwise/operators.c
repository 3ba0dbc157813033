/* The operators, by the names that NumPy gives them. */
#include "compiler/frontend/decomposition.h"
#include "ops/groups.h"

#define OPERATOR(name, parameters, text, example, prints)                                          \
    name, parameters, "The same as `" text "`.", name example, prints, DECOMPOSED(text)
#define UNARY(name, ...) OPERATOR(name, "x", __VA_ARGS__)
#define BINARY(name, ...) OPERATOR(name, "x, y", __VA_ARGS__)

static const Function functions[] = {
    {BINARY("add", "x + y", "(2, 3)", "5")},
    {BINARY("subtract", "x - y", "(2, 3)", "-1")},
    {BINARY("multiply", "x * y", "(2, 3)", "6")},
    {BINARY("divide", "x / y", "(7, 2)", "3.5"), "true_divide"},
    {BINARY("floor_divide", "x // y", "(-7, 2)", "-4")},
    {BINARY("remainder", "x % y", "(-7, 3)", "2"), "mod"},
    {UNARY("negative", "-x", "(2)", "-2")},
    {UNARY("positive", "+x", "(-2)", "-2")},
    {UNARY("square", "x ** 2", "(-3)", "9")},
    {UNARY("reciprocal", "1 / x", "(4)", "0.25")},
    {BINARY("less", "x < y", "(2, 2)", "false")},
    {BINARY("less_equal", "x <= y", "(2, 2)", "true")},
    {BINARY("greater", "x > y", "(3, 2)", "true")},
    {BINARY("greater_equal", "x >= y", "(1, 2)", "false")},
    {BINARY("equal", "x == y", "(nan, nan)", "false")},
    {BINARY("not_equal", "x != y", "(nan, nan)", "true")},
    {BINARY("logical_and", "x and y", "(1, 2)", "true")},
    {BINARY("logical_or", "x or y", "(0, 2)", "true")},
    {BINARY("logical_xor", "(not x) != (not y)", "(1, 2)", "false")},
    {UNARY("logical_not", "not x", "(2)", "false")},
    {BINARY("bitwise_and", "x & y", "(6, 3)", "2")},
    {BINARY("bitwise_or", "x | y", "(6, 3)", "7")},
    {BINARY("bitwise_xor", "xor(x, y)", "(6, 3)", "5")},
    {UNARY("bitwise_invert", "~x", "(6)", "-7"), "bitwise_not"},
    {BINARY("bitwise_left_shift", "x << y", "(3, 2)", "12"), "left_shift"},
    {BINARY("bitwise_right_shift", "x >> y", "(13, 2)", "3"), "right_shift"},
};

const FunctionGroup operator_functions = {"Operators by name", functions, COUNT_OF(functions)};
