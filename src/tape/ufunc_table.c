/* Each ufunc, with what it does to one element on the host. */
#include "tape/ufunc.h"

#include <math.h>
#include <string.h>

typedef struct Complex {
    double real, imag;
} Complex;

/* The expression is of x and y, which for one operand are the same. */
#define LOOP(name, arity, Operand, Result, ...)                                                    \
    static void name(void *results, const void *const *operands, int64_t length)                   \
    {                                                                                              \
        const Operand *xs = operands[0], *ys = operands[(arity)-1];                                \
        for (int64_t i = 0; i < length; i++) {                                                     \
            Operand x = xs[i], y = ys[i];                                                          \
            (void)x, (void)y;                                                                      \
            ((Result *)results)[i] = __VA_ARGS__;                                                  \
        }                                                                                          \
    }
#define SIGNED(name, arity, ...) LOOP(name##_i64, arity, int64_t, int64_t, __VA_ARGS__)
#define UNSIGNED(name, arity, ...) LOOP(name##_u64, arity, uint64_t, uint64_t, __VA_ARGS__)
#define FLOAT(name, arity, ...) LOOP(name##_f64, arity, double, double, __VA_ARGS__)
#define COMPLEX(name, arity, ...) LOOP(name##_c128, arity, Complex, Complex, (Complex){__VA_ARGS__})
#define TEST(name, arity, Operand, ...) LOOP(name, arity, Operand, uint8_t, (__VA_ARGS__) != 0)
/* Integers of both signs wrap alike. */
#define WRAPPING(name, arity, ...)                                                                 \
    UNSIGNED(name, arity, __VA_ARGS__) FLOAT(name, arity, __VA_ARGS__)
#define COMPARISON(name, ...)                                                                      \
    TEST(name##_i64, 2, int64_t, __VA_ARGS__)                                                      \
    TEST(name##_u64, 2, uint64_t, __VA_ARGS__) TEST(name##_f64, 2, double, __VA_ARGS__)

static int64_t floored_remainder(int64_t x, int64_t y)
{
    int64_t rest = y == 0 || y == -1 ? 0 : x % y;
    return rest && (rest < 0) != (y < 0) ? rest + y : rest;
}

static int64_t floored_quotient(int64_t x, int64_t y)
{
    if (y == 0 || y == -1)
        return (int64_t)((uint64_t)x * (uint64_t)y);
    return x / y - (x % y && (x < 0) != (y < 0));
}

static double float_remainder(double x, double y)
{
    double rest = fmod(x, y);
    return rest == 0 ? copysign(0, y) : (rest < 0) != (y < 0) ? rest + y : rest;
}

static uint64_t integer_power(uint64_t base, uint64_t exponent)
{
    uint64_t power = 1;
    for (; exponent; exponent /= 2, base *= base)
        power *= exponent % 2 ? base : 1;
    return power;
}

/* clang-format off */
WRAPPING(add, 2, x + y)
WRAPPING(subtract, 2, x - y)
WRAPPING(multiply, 2, x * y)
WRAPPING(square, 1, x * x)
UNSIGNED(negative, 1, 0 - x)
UNSIGNED(same, 1, x)
FLOAT(negative, 1, -x)
FLOAT(divide, 2, x / y)
FLOAT(reciprocal, 1, 1 / x)
COMPLEX(add, 2, x.real + y.real, x.imag + y.imag)
COMPLEX(subtract, 2, x.real - y.real, x.imag - y.imag)
COMPLEX(multiply, 2, fma(x.real, y.real, -(x.imag * y.imag)), fma(x.real, y.imag, x.imag * y.real))
COMPLEX(square, 1, fma(x.real, x.real, -(x.imag * x.imag)), fma(x.real, x.imag, x.imag * x.real))
COMPLEX(negative, 1, -x.real, -x.imag)
COMPLEX(conjugate, 1, x.real, -x.imag)
COMPLEX(real, 1, x.real, 0)
COMPLEX(imag, 1, x.imag, 0)
COMPLEX(absolute, 1, hypot(x.real, x.imag), 0)
SIGNED(floor_divide, 2, floored_quotient(x, y))
UNSIGNED(floor_divide, 2, y ? x / y : 0)
SIGNED(remainder, 2, floored_remainder(x, y))
UNSIGNED(remainder, 2, y ? x % y : 0)
FLOAT(remainder, 2, float_remainder(x, y))
UNSIGNED(power, 2, integer_power(x, y))
FLOAT(power, 2, pow(x, y))
SIGNED(absolute, 1, x < 0 ? (int64_t)(0 - (uint64_t)x) : x)
SIGNED(sign, 1, (x > 0) - (x < 0))
FLOAT(sign, 1, isnan(x) ? x : (x > 0) - (x < 0))
SIGNED(minimum, 2, x < y ? x : y)
UNSIGNED(minimum, 2, x < y ? x : y)
FLOAT(minimum, 2, x < y || isnan(x) ? x : y)
SIGNED(maximum, 2, x > y ? x : y)
UNSIGNED(maximum, 2, x > y ? x : y)
FLOAT(maximum, 2, x > y || isnan(x) ? x : y)
UNSIGNED(bitwise_and, 2, x & y)
UNSIGNED(bitwise_or, 2, x | y)
UNSIGNED(bitwise_xor, 2, x ^ y)
UNSIGNED(invert, 1, ~x)
UNSIGNED(left_shift, 2, y < 64 ? x << y : 0)
SIGNED(right_shift, 2, x >> ((uint64_t)y < 64 ? y : 63))
UNSIGNED(right_shift, 2, y < 64 ? x >> y : 0)
COMPARISON(less, x < y)
COMPARISON(less_equal, x <= y)
COMPARISON(greater, x > y)
COMPARISON(greater_equal, x >= y)
COMPARISON(equal, x == y)
COMPARISON(not_equal, x != y)
TEST(logical_and, 2, uint8_t, x && y)
TEST(logical_or, 2, uint8_t, x || y)
TEST(logical_xor, 2, uint8_t, !x != !y)
TEST(logical_not, 1, uint8_t, !x)
TEST(isnan_f64, 1, double, isnan(x))
TEST(isinf_f64, 1, double, isinf(x))
TEST(isfinite_f64, 1, double, isfinite(x))
TEST(signbit_f64, 1, double, signbit(x))
FLOAT(copysign, 2, copysign(x, y))
FLOAT(atan2, 2, atan2(x, y))
FLOAT(hypot, 2, hypot(x, y))
FLOAT(fmod, 2, fmod(x, y))
#define LIBM(name) FLOAT(name, 1, name(x))
LIBM(fabs) LIBM(sqrt) LIBM(cbrt) LIBM(floor) LIBM(ceil) LIBM(trunc) LIBM(rint)
LIBM(exp) LIBM(exp2) LIBM(expm1) LIBM(log) LIBM(log2) LIBM(log10) LIBM(log1p)
LIBM(sin) LIBM(cos) LIBM(tan) LIBM(asin) LIBM(acos) LIBM(atan)
LIBM(sinh) LIBM(cosh) LIBM(tanh) LIBM(asinh) LIBM(acosh) LIBM(atanh)

static void choose(void *results, const void *const *operands, int64_t length)
{
    const uint8_t *conditions = operands[0];
    for (int64_t i = 0; i < length; i++)
        memcpy((char *)results + 8 * i, (const char *)operands[conditions[i] ? 1 : 2] + 8 * i, 8);
}

#define BY_SIGN(name) name##_i64, name##_u64
#define BY_BITS(name) name##_u64, name##_u64
#define ON_FLOATS(name) {[LANE_F64] = name##_f64}
#define MATHS(name, own) {#name, #own "($0)", 1, INTEGERS_AS_FLOATS | IS_INEXACT, ON_FLOATS(own)}
#define ROUNDING(name) {#name, #name "($0)", 1, REFUSES_COMPLEX, {BY_BITS(same), name##_f64}}
#define COMPARING(name, sign, traits)                                                              \
    {#name, "$0 " sign " $1", 2, COMPARES | GIVES_BOOLS | (traits), {BY_SIGN(name), name##_f64}}
#define TESTING(name, traits) \
    {#name, #name "($0)", 1, INTEGERS_AS_F64 | GIVES_BOOLS | (traits), ON_FLOATS(name)}
#define LOGICAL(name, formula, arity) {#name, formula, arity, GIVES_BOOLS, {name}, arity}
enum { REAL_MATHS = INTEGERS_AS_FLOATS | REFUSES_COMPLEX, DIVIDING = BOOLS_AS_I8 | REFUSES_COMPLEX };

const clave_ufunc ufuncs[] = {
    {"copy", "$0", 1},
    {"add", "$0 + $1", 2, 0, {BY_BITS(add), add_f64, add_c128}},
    {"subtract", "$0 - $1", 2, REFUSES_BOOLS, {BY_BITS(subtract), subtract_f64, subtract_c128}},
    {"multiply", "$0 * $1", 2, 0, {BY_BITS(multiply), multiply_f64, multiply_c128}},
    {"divide", "$0 / $1", 2, INTEGERS_AS_F64, ON_FLOATS(divide)},
    {"floor_divide", "$0 // $1", 2, DIVIDING, {BY_SIGN(floor_divide)}},
    {"remainder", "$0 % $1", 2, DIVIDING | IS_INEXACT, {BY_SIGN(remainder), remainder_f64}},
    {"fmod", "fmod($0, $1)", 2, DIVIDING | IS_INEXACT, ON_FLOATS(fmod)},
    {"power", "$0 ** $1", 2, IS_POWER | BOOLS_AS_I8 | IS_INEXACT, {BY_BITS(power), power_f64}},
    {"negative", "-$0", 1, REFUSES_BOOLS, {BY_BITS(negative), negative_f64, negative_c128}},
    {"positive", "$0", 1, REFUSES_BOOLS, {BY_BITS(same), same_u64}},
    {"square", "$0 * $0", 1, BOOLS_AS_I8, {BY_BITS(square), square_f64, square_c128}},
    {"reciprocal", "1 / $0", 1, BOOLS_AS_I8, ON_FLOATS(reciprocal)},
    {"absolute", "abs($0)", 1, GIVES_REALS, {absolute_i64, same_u64, fabs_f64, absolute_c128}},
    {"fabs", "abs($0)", 1, REAL_MATHS, ON_FLOATS(fabs)},
    {"sign", "sign($0)", 1, REFUSES_BOOLS, {sign_i64, NULL, sign_f64}},
    {"conjugate", "conj($0)", 1, BOOLS_AS_I8, {BY_BITS(same), same_u64, conjugate_c128}},
    {"real", "real($0)", 1, GIVES_REALS, {[LANE_C128] = real_c128}},
    {"imag", "imag($0)", 1, GIVES_REALS, {[LANE_C128] = imag_c128}},
    {"minimum", "minimum($0, $1)", 2, REFUSES_COMPLEX, {BY_SIGN(minimum), minimum_f64}},
    {"maximum", "maximum($0, $1)", 2, REFUSES_COMPLEX, {BY_SIGN(maximum), maximum_f64}},
    {"fmin", "where(($0 < $1) | ($1 != $1), $0, $1)", 2, REFUSES_COMPLEX},
    {"fmax", "where(($0 > $1) | ($1 != $1), $0, $1)", 2, REFUSES_COMPLEX},
    {"where", "where($0, $1, $2)", 3, 0, {choose, choose, choose}, 1},
    {"bitwise_and", "$0 & $1", 2, REFUSES_FLOATS, {BY_BITS(bitwise_and)}},
    {"bitwise_or", "$0 | $1", 2, REFUSES_FLOATS, {BY_BITS(bitwise_or)}},
    {"bitwise_xor", "xor($0, $1)", 2, REFUSES_FLOATS, {BY_BITS(bitwise_xor)}},
    {"invert", "~$0", 1, REFUSES_FLOATS | NEGATES_BOOLS, {BY_BITS(invert)}},
    {"left_shift", "$0 << $1", 2, REFUSES_FLOATS | BOOLS_AS_I8, {BY_BITS(left_shift)}},
    {"right_shift", "$0 >> $1", 2, REFUSES_FLOATS | BOOLS_AS_I8, {BY_SIGN(right_shift)}},
    COMPARING(less, "<", REFUSES_COMPLEX), COMPARING(less_equal, "<=", REFUSES_COMPLEX),
    COMPARING(greater, ">", REFUSES_COMPLEX), COMPARING(greater_equal, ">=", REFUSES_COMPLEX),
    COMPARING(equal, "==", 0), COMPARING(not_equal, "!=", 0),
    LOGICAL(logical_and, "$0 & $1", 2), LOGICAL(logical_or, "$0 | $1", 2),
    LOGICAL(logical_xor, "$0 != $1", 2), LOGICAL(logical_not, "~$0", 1),
    TESTING(isnan, 0), TESTING(isinf, 0), TESTING(isfinite, 0), TESTING(signbit, REFUSES_COMPLEX),
    ROUNDING(floor), ROUNDING(ceil), ROUNDING(trunc),
    {"rint", "round($0)", 1, INTEGERS_AS_FLOATS, ON_FLOATS(rint)},
    {"sqrt", "sqrt($0)", 1, INTEGERS_AS_FLOATS, ON_FLOATS(sqrt)},
    {"cbrt", "cbrt($0)", 1, REAL_MATHS | IS_INEXACT, ON_FLOATS(cbrt)},
    MATHS(exp, exp), MATHS(exp2, exp2), MATHS(expm1, expm1),
    MATHS(log, log), MATHS(log2, log2), MATHS(log10, log10), MATHS(log1p, log1p),
    MATHS(sin, sin), MATHS(cos, cos), MATHS(tan, tan),
    MATHS(arcsin, asin), MATHS(arccos, acos), MATHS(arctan, atan),
    MATHS(sinh, sinh), MATHS(cosh, cosh), MATHS(tanh, tanh),
    MATHS(arcsinh, asinh), MATHS(arccosh, acosh), MATHS(arctanh, atanh),
    {"arctan2", "atan2($0, $1)", 2, REAL_MATHS | IS_INEXACT, ON_FLOATS(atan2)},
    {"hypot", "hypot($0, $1)", 2, REAL_MATHS | IS_INEXACT, ON_FLOATS(hypot)},
    {"copysign", "copysign($0, $1)", 2, REAL_MATHS, ON_FLOATS(copysign)},
    {"nextafter", "nextafter($0, $1)", 2, REAL_MATHS},
    {"logaddexp", "logaddexp($0, $1)", 2, REAL_MATHS},
    {"logaddexp2", "logaddexp($0 * log(2), $1 * log(2)) / log(2)", 2, REAL_MATHS},
    {"heaviside", "where($0 == 0, $1, (sign($0) + 1) / 2)", 2, REAL_MATHS},
    {"radians", "radians($0)", 1, REAL_MATHS}, {"deg2rad", "radians($0)", 1, REAL_MATHS},
    {"degrees", "degrees($0)", 1, REAL_MATHS}, {"rad2deg", "degrees($0)", 1, REAL_MATHS},
    {NULL},
};
/* clang-format on */
