// log, log2, log10 and log1p of f64.
#include "formula/maths/common_f64.cl"

// ln(1 + offset) - offset, from ln(1 + offset) = 2 atanh ratio and 2 ratio = offset (1 - ratio).
INLINE vf64 log_tail_f64(vf64 offset)
{
    vf64 ratio = offset / (2.0 + offset);
    vf64 square = ratio * ratio;
    return ratio * fma(square, POLYNOMIAL_F64(square, log_terms_f64), -offset);
}

// `result` where x is positive and finite, and otherwise the logarithm of x in any base.
INLINE vf64 log_special_cases_f64(vf64 x, vf64 result)
{
    vf64 outside = x == 0.0 ? -INFINITY_F64 : NAN_F64;
    return x > 0.0 ? (x < INFINITY_F64 ? result : x) : outside;
}

// The natural logarithm of x, plus a small `extra`.
INLINE vf64 log_of_parts_f64(parts_f64 x, vf64 extra)
{
    vf64 high = fused_f64(x.exponent, LN_2_HIGH_F64, x.offset);
    vf64 low = fused_f64(x.exponent, LN_2_HIGH_F64, -high) + x.offset;
    return high + (fused_f64(x.exponent, LN_2_LOW_F64, low) + (log_tail_f64(x.offset) + extra));
}

// start + ln(1 + offset) (factor_high + factor_low)
INLINE vf64 rebased_log_f64(pair_f64 start, vf64 offset, vf64 factor_high, vf64 factor_low)
{
    vf64 high = fma(offset, factor_high, start.high);
    vf64 low = fma(offset, factor_high, start.high - high) + fma(offset, factor_low, start.low);
    return high + fma(log_tail_f64(offset), factor_high, low);
}

// ln((1 + x) 2^doublings)
INLINE vf64 doubled_log1p_f64(vf64 x, vf64 doublings)
{
    pair_f64 sum = exact_sum_f64(1.0, x);
    parts_f64 parts = take_apart_f64(sum.high);
    parts.exponent += doublings;
    return log_special_cases_f64(sum.high, log_of_parts_f64(parts, sum.low / sum.high));
}

MATHS vf64 log_f64(vf64 x)
{
    return log_special_cases_f64(x, log_of_parts_f64(take_apart_f64(x), -0.0));
}

MATHS vf64 log2_f64(vf64 x)
{
    parts_f64 parts = take_apart_f64(x);
    pair_f64 start = {parts.exponent, 0.0};
    return log_special_cases_f64(
        x, rebased_log_f64(start, parts.offset, LOG2_E_HIGH_F64, LOG2_E_LOW_F64));
}

MATHS vf64 log10_f64(vf64 x)
{
    parts_f64 parts = take_apart_f64(x);
    pair_f64 start = times_pair_f64(parts.exponent, LOG10_2_HIGH_F64, LOG10_2_LOW_F64);
    return log_special_cases_f64(
        x, rebased_log_f64(start, parts.offset, LOG10_E_HIGH_F64, LOG10_E_LOW_F64));
}

MATHS vf64 log1p_f64(vf64 x)
{
    return copysign(doubled_log1p_f64(x, -0.0), x);
}
