// log, log2, log10 and log1p.
#include "compiler/codegen/maths/common.cl"

// ln(1 + offset) - offset, from ln(1 + offset) = 2 atanh ratio and 2 ratio = offset (1 - ratio).
INLINE T NAME(log_tail)(T offset)
{
    T ratio = offset / (2.0f + offset);
    T square = ratio * ratio;
    return ratio * fma(square, POLYNOMIAL(square, NAME(log_terms)), -offset);
}

// `result` where x is positive and finite, and otherwise the logarithm of x in any base.
INLINE T NAME(log_special_cases)(T x, T result)
{
    T outside = x == 0.0f ? -(T)INFINITY : (T)NAN;
    return x > 0.0f ? (x < (T)INFINITY ? result : x) : outside;
}

// The natural logarithm of x, plus a small `extra`.
INLINE T NAME(log_of_parts)(NAME(Parts) x, T extra)
{
    T high = NAME(fused)(x.exponent, LN_2_HIGH, x.offset);
    T low = NAME(fused)(x.exponent, LN_2_HIGH, -high) + x.offset;
    return high + (NAME(fused)(x.exponent, LN_2_LOW, low) + (NAME(log_tail)(x.offset) + extra));
}

// start + ln(1 + offset) (factor_high + factor_low)
INLINE T NAME(rebased_log)(PAIR start, T offset, T factor_high, T factor_low)
{
    T high = fma(offset, factor_high, start.high);
    T low = fma(offset, factor_high, start.high - high) + fma(offset, factor_low, start.low);
    return high + fma(NAME(log_tail)(offset), factor_high, low);
}

// ln((1 + x) 2^doublings)
INLINE T NAME(doubled_log1p)(T x, T doublings)
{
    PAIR sum = NAME(exact_sum)(1.0f, x);
    NAME(Parts) parts = NAME(take_apart)(sum.high);
    parts.exponent += doublings;
    return NAME(log_special_cases)(sum.high, NAME(log_of_parts)(parts, sum.low / sum.high));
}

MATHS T NAME(log)(T x)
{
    return NAME(log_special_cases)(x, NAME(log_of_parts)(NAME(take_apart)(x), -0.0f));
}

MATHS T NAME(log2)(T x)
{
    NAME(Parts) parts = NAME(take_apart)(x);
    PAIR start = {parts.exponent, (T)0.0f};
    return NAME(log_special_cases)(x,
                                   NAME(rebased_log)(start, parts.offset, LOG2_E_HIGH, LOG2_E_LOW));
}

MATHS T NAME(log10)(T x)
{
    NAME(Parts) parts = NAME(take_apart)(x);
    PAIR start = NAME(times_pair)(parts.exponent, LOG10_2_HIGH, LOG10_2_LOW);
    return NAME(log_special_cases)(
        x, NAME(rebased_log)(start, parts.offset, LOG10_E_HIGH, LOG10_E_LOW));
}

MATHS T NAME(log1p)(T x)
{
    return copysign(NAME(doubled_log1p)(x, -0.0f), x);
}
