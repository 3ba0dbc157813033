// log, log2, log10 and log1p of f32.
#include "formula/maths/common_f32.cl"

// ln(1 + offset) - offset, from ln(1 + offset) = 2 atanh ratio and 2 ratio = offset (1 - ratio).
INLINE vf32 log_tail_f32(vf32 offset)
{
    vf32 ratio = offset / (2.0f + offset);
    vf32 square = ratio * ratio;
    return ratio * fma(square, POLYNOMIAL_F32(square, log_terms_f32), -offset);
}

// `result` where x is positive and finite, and otherwise the logarithm of x in any base.
INLINE vf32 log_special_cases_f32(vf32 x, vf32 result)
{
    vf32 outside = x == 0.0f ? -INFINITY_F32 : NAN_F32;
    return x > 0.0f ? (x < INFINITY_F32 ? result : x) : outside;
}

// The natural logarithm of x, plus a small `extra`.
INLINE vf32 log_of_parts_f32(parts_f32 x, vf32 extra)
{
    vf32 high = fused_f32(x.exponent, LN_2_HIGH_F32, x.offset);
    vf32 low = fused_f32(x.exponent, LN_2_HIGH_F32, -high) + x.offset;
    return high + (fused_f32(x.exponent, LN_2_LOW_F32, low) + (log_tail_f32(x.offset) + extra));
}

// start + ln(1 + offset) (factor_high + factor_low)
INLINE vf32 rebased_log_f32(pair_f32 start, vf32 offset, vf32 factor_high, vf32 factor_low)
{
    vf32 high = fma(offset, factor_high, start.high);
    vf32 low = fma(offset, factor_high, start.high - high) + fma(offset, factor_low, start.low);
    return high + fma(log_tail_f32(offset), factor_high, low);
}

// ln((1 + x) 2^doublings)
INLINE vf32 doubled_log1p_f32(vf32 x, vf32 doublings)
{
    pair_f32 sum = exact_sum_f32(1.0f, x);
    parts_f32 parts = take_apart_f32(sum.high);
    parts.exponent += doublings;
    return log_special_cases_f32(sum.high, log_of_parts_f32(parts, sum.low / sum.high));
}

MATHS vf32 log_f32(vf32 x)
{
    return log_special_cases_f32(x, log_of_parts_f32(take_apart_f32(x), -0.0f));
}

MATHS vf32 log2_f32(vf32 x)
{
    parts_f32 parts = take_apart_f32(x);
    pair_f32 start = {parts.exponent, 0.0f};
    return log_special_cases_f32(
        x, rebased_log_f32(start, parts.offset, LOG2_E_HIGH_F32, LOG2_E_LOW_F32));
}

MATHS vf32 log10_f32(vf32 x)
{
    parts_f32 parts = take_apart_f32(x);
    pair_f32 start = times_pair_f32(parts.exponent, LOG10_2_HIGH_F32, LOG10_2_LOW_F32);
    return log_special_cases_f32(
        x, rebased_log_f32(start, parts.offset, LOG10_E_HIGH_F32, LOG10_E_LOW_F32));
}

MATHS vf32 log1p_f32(vf32 x)
{
    return copysign(doubled_log1p_f32(x, -0.0f), x);
}
