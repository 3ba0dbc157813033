/* Per-element functions of complex numbers. Their branch cuts and special values are those of C's
 * Annex G, as NumPy's are, and the inverse functions follow Kahan's "Branch cuts for complex
 * elementary functions". */
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/complex.h"
#include "ops/complex/forms.h"

#include <math.h>

enum { LARGEST_MULTIPLIED_POWER = 100 };

#define PARTS                                                                                      \
    "a, b = x.real, x.imag; most, least, eps = finfo(a).max, finfo(a).smallest_normal, "           \
    "finfo(a).eps\n"
#define OF_PARTS(text) DECOMPOSED(PARTS text)
/* Past `far`, exp(a) may overflow though its product with a sine does not, so it comes as two
 * factors. */
#define FAR "far = log(most) - 1\n"
#define HYPERBOLIC                                                                                 \
    FAR "is_far = abs(a) > far; root = where(is_far, exp(abs(a) / 2), 1)\n"                        \
        "even = where(is_far, root / 2, cosh(a)); odd = where(is_far, copysign(root / 2, a), "     \
        "sinh(a))\n"                                                                               \
        "is_wild = isinf(a) and not isfinite(b)\n"
/* For asin and acos: the roots, and the imaginary part's size where those would overflow. */
#define ROOTS                                                                                      \
    "p, q = sqrt(complex(1 - a, -b)), sqrt(complex(1 + a, b)); is_far = hypot(a, b) > 1 / eps\n"   \
    "rise = where(is_far, log(x).real + log(2), asinh(p.real * q.imag - p.imag * q.real))\n"
/* Exchanging the parts, before and after, turns a hyperbolic function into its circular twin. */
#define MIRRORED(g) DECOMPOSED("w = " g "(complex(x.imag, x.real)); complex(w.imag, w.real)")

/* Smith's method, on operands that are halved if their sums might overflow. */
static const char division[] =
    "a, b, most = x.real * one, x.imag * one, finfo(one).max\n"
    "shrink(p, q) = where(abs(p) > most / 2 or abs(q) > most / 2, one / 2, one)\n"
    "is_flat = abs(y.real) >= abs(y.imag); up, down = shrink(a, b), shrink(y.real, y.imag)\n"
    "p, q = where(is_flat, y.real, y.imag) * down, where(is_flat, y.imag, y.real) * down\n"
    "c, d = where(is_flat, a, b) * up, where(is_flat, b, a) * up\n"
    "ratio = q / p; below = p + q * ratio; back = down / up\n"
    "where(y == 0, complex(a / 0, b / 0),\n"
    "      complex((c + d * ratio) / below * back, where(is_flat, d - c * ratio, c * ratio - d) / "
    "below * back))";

static Value build_division(const Call *call)
{
    Builder *builder = call->builder;
    Node *both[] = {value_node(builder, &call->arguments[0]),
                    value_node(builder, &call->arguments[1])};
    if (!node_is_complex(both[1]))
        return value_of(builder_binary(builder, &operation_divide, both[0], both[1]));
    Node *a = complex_part(builder, both[0], REAL), *c = both[1]->operands[REAL];
    Node *one = builder_literal(builder, number_float(1));
    if (!node_is_number(a) || !node_is_number(c))
        one = builder_cast(builder, one, builder_common_type(builder, (Node *[]){a, c, one}, 3));
    return value_of(DECOMPOSE(builder, division, {"x", both[0]}, {"y", both[1]}, {"one", one}));
}

static Node *multiply_out(Builder *builder, Node *base, int64_t power)
{
    if (power <= 1)
        return power ? base : DECOMPOSE(builder, "where(true, 1, x)", {"x", base});
    return DECOMPOSE(builder, power % 2 ? "root * root * x" : "root * root", {"x", base},
                     {"root", multiply_out(builder, base, power / 2)});
}

static Value build_power(const Call *call)
{
    Builder *builder = call->builder;
    Node *x = value_node(builder, &call->arguments[0]),
         *y = value_node(builder, &call->arguments[1]);
    bool is_fixed = node_is_number(y) && !y->follows_round;
    Node *is_whole = is_fixed ? DECOMPOSE(builder, "y == floor(y) and abs(y) < most", {"y", y},
                                          {"most", builder_size(builder, LARGEST_MULTIPLIED_POWER)})
                              : NULL;
    if (is_fixed && builder_guard(builder, is_whole).magnitude) {
        double power = builder_guard(builder, y).real;
        Node *product = multiply_out(builder, x, (int64_t)fabs(power));
        return value_of(power < 0 ? DECOMPOSE(builder, "1 / p", {"p", product}) : product);
    }
    if (is_fixed && builder_holds(builder, y, &operation_equal, 0.5))
        return call_decompose(call, "sqrt(x)", NULL);
    return call_decompose(call,
                          "z = where(true, complex(x.real, x.imag), y)\n"
                          "where(y == 0, 1, where(x == 0 and y.real > 0, 0, where(x == 0, "
                          "complex(nan, nan), exp(y * log(z)))))",
                          NULL);
}

const ComplexForm complex_maths_forms[] = {
    {"divide", build_division},
    {"pow", build_power},
    {"abs", DECOMPOSED("hypot(x.real, x.imag)")},
    {"sign", OF_PARTS("is_flat = isinf(a) != isinf(b); small = x / where(abs(x) > most / 2, abs(x "
                      "/ 2), abs(x))\n"
                      "unit = where(abs(x) > most / 2, small / 2, small)\n"
                      "where(x == 0, 0, where(is_flat, complex(where(isinf(a), sign(a), 0), "
                      "where(isinf(b), sign(b), 0)), unit))")},
    {"round", BY_PARTS("x")},
    {"nan_to_num", BY_PARTS("x")},
    {"isnan", DECOMPOSED("isnan(x.real) or isnan(x.imag)")},
    {"isinf", DECOMPOSED("isinf(x.real) or isinf(x.imag)")},
    {"isfinite", DECOMPOSED("isfinite(x.real) and isfinite(x.imag)")},
    {"sqrt",
     OF_PARTS(
         "size = maximum(abs(a), abs(b)); one = where(true, 1, a)\n"
         "unit = where(size > most / 4, one / 2, where(size < least / eps, one / eps, one))\n"
         "u, v = a * unit * unit, b * unit * unit; t = sqrt((abs(u) + hypot(u, v)) / 2) / unit\n"
         "other = where(t == 0, b, b / (2 * t))\n"
         "where(isinf(b), complex(inf, b), where(a < 0, complex(abs(other), copysign(t, b)), "
         "complex(t, other)))")},
    {"exp",
     OF_PARTS(FAR "root = exp(where(a > far, a / 2, a)); again = where(a > far, root, 1)\n"
                  "turn = where(a == -inf and not isfinite(b), copysign(0, b), b)\n"
                  "complex(where(a == inf and not isfinite(b), a, root * cos(turn) * again),\n"
                  "        where(b == 0, b, root * sin(turn) * again))")},
    {"exp2", DECOMPOSED("exp(x * log(2))")},
    {"expm1", OF_PARTS("where(abs(a) < 1, complex(expm1(a) * cos(b) - 2 * sin(b / 2)^2, exp(a) * "
                       "sin(b)), exp(x) - 1)")},
    {"log",
     OF_PARTS(
         "high, low, one = maximum(abs(a), abs(b)), minimum(abs(a), abs(b)), where(true, 1, a)\n"
         "unit = where(high > most / 2, one / 2, where(high < least, one / eps, one))\n"
         "complex(where(0.7 < high < 1.5, log1p((high - 1) * (high + 1) + low * low) / 2,\n"
         "              log(hypot(a * unit, b * unit)) - log(unit)), atan2(b, a))")},
    {"log2", DECOMPOSED("log(x) / log(2)")},
    {"log10", DECOMPOSED("log(x) / log(10)")},
    {"log1p",
     OF_PARTS("w = log(complex(1 + a, b))\n"
              "complex(where(hypot(a, b) < 0.5, log1p(a * (2 + a) + b * b) / 2, w.real), w.imag)")},
    {"sinh",
     OF_PARTS(HYPERBOLIC
              "complex(where(is_wild or a == 0 and not isfinite(b), a, odd * cos(b) * root),\n"
              "        where(b == 0, b, even * sin(b) * root))")},
    {"cosh", OF_PARTS(HYPERBOLIC "complex(where(is_wild, inf, even * cos(b) * root),\n"
                                 "        where(b == 0, b * copysign(1, a), where(a == 0 and not "
                                 "isfinite(b), a, odd * sin(b) * root)))")},
    {"tanh",
     OF_PARTS(
         "turn = where(isinf(a) and not isfinite(b), copysign(0, b), b)\n"
         "t, s = tan(turn), sinh(a); wide = 1 + t * t; below = 1 + wide * s * s; is_far = abs(a) > "
         "-log(eps) / 2\n"
         "complex(where(a == 0, a, where(is_far, copysign(1, a) + 0 * t, wide * cosh(a) * s / "
         "below)),\n"
         "        where(b == 0, b, where(is_far, 4 * t / wide * exp(-2 * abs(a)), t / below)))")},
    {"sin", MIRRORED("sinh")},
    {"cos", DECOMPOSED("cosh(complex(-x.imag, x.real))")},
    {"tan", MIRRORED("tanh")},
    {"asin",
     OF_PARTS(ROOTS "turn = atan2(a, where(is_far, abs(b), p.real * q.real - p.imag * q.imag))\n"
                    "complex(where(a == 0, a, turn), copysign(rise, b))")},
    {"acos", OF_PARTS(ROOTS "turn = where(is_far, atan2(abs(b), a), 2 * atan2(p.real, q.real))\n"
                            "complex(where(a == 0, pi / 2, turn), copysign(rise, -b))")},
    {"atan", MIRRORED("atanh")},
    {"asinh", MIRRORED("asin")},
    {"acosh", DECOMPOSED("w = acos(x); complex(abs(w.imag), copysign(w.real, x.imag))")},
    {"atanh",
     OF_PARTS("u = abs(a); size, gap = hypot(a, b), hypot(1 - u, b); is_far = size > 1 / eps\n"
              "near = where(gap < 0.5, (log(hypot(1 + u, b)) - log(gap)) / 2, log1p(4 * u / gap / "
              "gap) / 4)\n"
              "rise = where(a == 0 or isinf(size), 0, where(is_far, u / size / size, near))\n"
              "turn = where(is_far and b == b, copysign(pi / 2, b), atan2(2 * b, (1 - u) * (1 + u) "
              "- b * b) / 2)\n"
              "complex(copysign(rise, a), turn)")},
    {0},
};
