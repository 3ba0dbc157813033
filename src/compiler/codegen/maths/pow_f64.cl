// pow of f64, as e^(y ln x) in pairs: the exponential magnifies the logarithm's error up to 745
// times.
#include "formula/maths/exp_f64.cl"
#include "formula/maths/log_f64.cl"

// atanh x for |x| < 0.172, to about 64 bits.
INLINE pair_f64 precise_atanh_f64(pair_f64 x)
{
    pair_f64 square = exact_product_f64(x.high, x.high);
    pair_f64 cube = times_pair_f64(x.high, square.high, square.low);
    vf64 beyond = square.high * POLYNOMIAL_F64(square.high, pow_terms_f64);
    pair_f64 factor = exact_sum_f64(THIRD_HIGH_F64, beyond);
    pair_f64 bend = times_pair_f64(cube.high, factor.high, factor.low + THIRD_LOW_F64);
    pair_f64 sum = exact_sum_f64(x.high, bend.high);
    vf64 slope = fused_f64(square.high, square.high + 1.0, 1.0);
    return (pair_f64){sum.high, fma(x.low, slope, fma(cube.low, factor.high, bend.low)) + sum.low};
}

// ln x for positive finite x.
INLINE pair_f64 precise_log_f64(vf64 x)
{
    parts_f64 parts = take_apart_f64(x);
    pair_f64 ratio =
        pair_quotient_f64((pair_f64){parts.offset, -0.0}, exact_sum_f64(2.0, parts.offset));
    pair_f64 half_log = precise_atanh_f64(ratio);
    pair_f64 start = times_pair_f64(parts.exponent, LN_2_HIGH_F64, LN_2_LOW_F64);
    pair_f64 sum = exact_sum_f64(start.high, 2.0 * half_log.high);
    return (pair_f64){sum.high, fused_f64(half_log.low, 2.0, sum.low + start.low)};
}

// a^y for a >= 0, except 0^0, infinity^0, NaN^0 and 1^NaN.
INLINE vf64 positive_pow_f64(vf64 a, vf64 y)
{
    pair_f64 logarithm = precise_log_f64(a);
    // A finite stand-in for an infinite y gives the same results, and 1 for a = 1.
    pair_f64 product = times_pair_f64(within_f64(y, DBL_MAX),
                                      log_special_cases_f64(a, logarithm.high), logarithm.low);
    growth_f64 growth = reduce_growth_f64(within_f64(product.high, EXP_LIMIT_F64));
    growth.rest.low += fabs(product.high) < EXP_LIMIT_F64 ? product.low : 0.0;
    return times_two_to_f64(reduced_exp_f64(growth.rest), growth.doublings);
}

MATHS vf64 pow_f64(vf64 x, vf64 y)
{
    vi64 odd = fabs(fused_f64(VECTOR_TRUNC(0.5 * y), -2.0, y)) == 1.0;
    vf64 result = positive_pow_f64(fabs(x), y);
    result = odd ? copysign(result, x) : result;
    result = ((x < 0.0) & (x > -INFINITY_F64) & (VECTOR_TRUNC(y) != y)) ? NAN_F64 : result;
    return ((x == 1.0) | (y == 0.0)) ? 1.0 : result;
}
