// pow of f32, as e^(y ln x) in pairs: the exponential magnifies the logarithm's error up to 104
// times.
#include "formula/maths/exp_f32.cl"
#include "formula/maths/log_f32.cl"

// atanh x for |x| < 0.172, to about 35 bits.
INLINE pair_f32 precise_atanh_f32(pair_f32 x)
{
    pair_f32 square = exact_product_f32(x.high, x.high);
    pair_f32 cube = times_pair_f32(x.high, square.high, square.low);
    vf32 beyond = square.high * POLYNOMIAL_F32(square.high, pow_terms_f32);
    pair_f32 factor = exact_sum_f32(THIRD_HIGH_F32, beyond);
    pair_f32 bend = times_pair_f32(cube.high, factor.high, factor.low + THIRD_LOW_F32);
    pair_f32 sum = exact_sum_f32(x.high, bend.high);
    vf32 slope = fused_f32(square.high, square.high + 1.0f, 1.0f);
    return (pair_f32){sum.high, fma(x.low, slope, fma(cube.low, factor.high, bend.low)) + sum.low};
}

// ln x for positive finite x.
INLINE pair_f32 precise_log_f32(vf32 x)
{
    parts_f32 parts = take_apart_f32(x);
    pair_f32 ratio =
        pair_quotient_f32((pair_f32){parts.offset, -0.0f}, exact_sum_f32(2.0f, parts.offset));
    pair_f32 half_log = precise_atanh_f32(ratio);
    pair_f32 start = times_pair_f32(parts.exponent, LN_2_HIGH_F32, LN_2_LOW_F32);
    pair_f32 sum = exact_sum_f32(start.high, 2.0f * half_log.high);
    return (pair_f32){sum.high, fused_f32(half_log.low, 2.0f, sum.low + start.low)};
}

// a^y for a >= 0, except 0^0, infinity^0, NaN^0 and 1^NaN.
INLINE vf32 positive_pow_f32(vf32 a, vf32 y)
{
    pair_f32 logarithm = precise_log_f32(a);
    // A finite stand-in for an infinite y gives the same results, and 1 for a = 1.
    pair_f32 product = times_pair_f32(within_f32(y, FLT_MAX),
                                      log_special_cases_f32(a, logarithm.high), logarithm.low);
    growth_f32 growth = reduce_growth_f32(within_f32(product.high, EXP_LIMIT_F32));
    growth.rest.low += fabs(product.high) < EXP_LIMIT_F32 ? product.low : 0.0f;
    return times_two_to_f32(reduced_exp_f32(growth.rest), growth.doublings);
}

MATHS vf32 pow_f32(vf32 x, vf32 y)
{
    vi32 odd = fabs(fused_f32(VECTOR_TRUNC(0.5f * y), -2.0f, y)) == 1.0f;
    vf32 result = positive_pow_f32(fabs(x), y);
    result = odd ? copysign(result, x) : result;
    result = ((x < 0.0f) & (x > -INFINITY_F32) & (VECTOR_TRUNC(y) != y)) ? NAN_F32 : result;
    return ((x == 1.0f) | (y == 0.0f)) ? 1.0f : result;
}
