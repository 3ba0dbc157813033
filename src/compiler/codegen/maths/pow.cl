// pow, as e^(y ln x) in pairs: the exponential magnifies the logarithm's error up to 104 times in
// f32, and 745 in f64.
#include "compiler/codegen/maths/exp.cl"
#include "compiler/codegen/maths/log.cl"

// atanh x for |x| < 0.172, to about 35 bits in f32 and 64 in f64.
INLINE PAIR NAME(precise_atanh)(PAIR x)
{
    PAIR square = NAME(exact_product)(x.high, x.high);
    PAIR cube = NAME(times_pair)(x.high, square.high, square.low);
    T beyond = square.high * POLYNOMIAL(square.high, NAME(pow_terms));
    PAIR factor = NAME(exact_sum)(THIRD_HIGH, beyond);
    PAIR bend = NAME(times_pair)(cube.high, factor.high, factor.low + THIRD_LOW);
    PAIR sum = NAME(exact_sum)(x.high, bend.high);
    T slope = NAME(fused)(square.high, square.high + 1.0f, 1.0f);
    return (PAIR){sum.high, fma(x.low, slope, fma(cube.low, factor.high, bend.low)) + sum.low};
}

// ln x for positive finite x.
INLINE PAIR NAME(precise_log)(T x)
{
    NAME(Parts) parts = NAME(take_apart)(x);
    PAIR ratio =
        NAME(pair_quotient)((PAIR){parts.offset, (T)-0.0f}, NAME(exact_sum)(2.0f, parts.offset));
    PAIR half_log = NAME(precise_atanh)(ratio);
    PAIR start = NAME(times_pair)(parts.exponent, LN_2_HIGH, LN_2_LOW);
    PAIR sum = NAME(exact_sum)(start.high, 2.0f * half_log.high);
    return (PAIR){sum.high, NAME(fused)(half_log.low, 2.0f, sum.low + start.low)};
}

// y ln a, for any a >= 0 and any y, within the range that exp takes.
INLINE PAIR NAME(bounded_exponent)(T a, T y, PAIR logarithm)
{
    // A finite stand-in for an infinite y gives the same results, and 1 for a = 1.
    PAIR product = NAME(times_pair)(NAME(within)(y, LARGEST_FINITE),
                                    NAME(log_special_cases)(a, logarithm.high), logarithm.low);
    return (PAIR){NAME(within)(product.high, EXP_LIMIT),
                  fabs(product.high) < EXP_LIMIT ? product.low : 0.0f};
}

// From |x|^y, except for 0^0, infinity^0, NaN^0 and 1^NaN.
INLINE T NAME(pow_special_cases)(T x, T y, T result)
{
    MASK odd = fabs(NAME(fused)(VECTOR_TRUNC(0.5f * y), -2.0f, y)) == 1.0f;
    result = odd ? copysign(result, x) : result;
    result = ((x < 0.0f) & (x > -(T)INFINITY) & (VECTOR_TRUNC(y) != y)) ? (T)NAN : result;
    return ((x == 1.0f) | (y == 0.0f)) ? 1.0f : result;
}

// Positive bases with normal results skip the special cases, which would leave them as they are.
MATHS T NAME(pow)(T x, T y)
{
    PAIR logarithm = NAME(precise_log)(fabs(x));
    PAIR exponent = NAME(times_pair)(y, logarithm.high, logarithm.low);
    bool is_special = NAME(any_lane)(
        !((x > 0.0f) & (x < (T)INFINITY) & (fabs(exponent.high) < F32_OR_F64(85.0f, 700.0))));
    if (!LIKELY(!is_special))
        exponent = NAME(bounded_exponent)(fabs(x), y, logarithm);
    NAME(Growth) growth = NAME(reduce_growth)(exponent.high);
    growth.rest.low += exponent.low;
    T significand = NAME(reduced_exp)(growth.rest);
    if (LIKELY(!is_special))
        return significand * NAME(two_to)(growth.doublings);
    return NAME(pow_special_cases)(x, y, NAME(times_two_to)(significand, growth.doublings));
}
