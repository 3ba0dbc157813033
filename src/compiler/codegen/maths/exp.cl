// exp, exp2 and expm1.
#include "compiler/codegen/maths/common.cl"

// Beyond this size, e^x is zero or infinite.
#define EXP_LIMIT F32_OR_F64(110.0f, 760.0)

// doublings ln 2 + rest, with whole doublings and |rest| < 0.347.
typedef struct {
    T doublings;
    PAIR rest;
} NAME(Growth);

// For |x| <= EXP_LIMIT.
INLINE NAME(Growth) NAME(reduce_growth)(T x)
{
    T doublings = NAME(round_product)(x, LOG2_E_HIGH);
    return (NAME(Growth)){doublings,
                          {NAME(fused)(doublings, -LN_2_HIGH, x), doublings * -LN_2_LOW}};
}

// e^x - 1 - x.high for a reduced x.
INLINE T NAME(exp_tail)(PAIR x)
{
    T sum = x.high + x.low;
    return fma(sum * sum, POLYNOMIAL(sum, NAME(exp_terms)), x.low);
}

// e^x for a reduced x, rounded in effect only once.
INLINE T NAME(reduced_exp)(PAIR x)
{
    PAIR sum = NAME(exact_sum)(1.0f, x.high);
    return sum.high + (sum.low + NAME(exp_tail)(x));
}

MATHS T NAME(exp)(T x)
{
    NAME(Growth) growth = NAME(reduce_growth)(NAME(within)(x, EXP_LIMIT));
    return NAME(times_two_to)(NAME(reduced_exp)(growth.rest), growth.doublings);
}

MATHS T NAME(exp2)(T x)
{
    x = NAME(within)(x, F32_OR_F64(160.0f, 1100.0));
    T doublings = (x + ROUNDER) - ROUNDER;
    T rest = x - doublings;
    return NAME(times_two_to)(NAME(fused)(rest, POLYNOMIAL(rest, NAME(exp2_terms)), 1.0f),
                              doublings);
}

// scale (e^rest - 1) + start
INLINE T NAME(scaled_expm1)(PAIR rest, T scale, T start)
{
    return fma(scale, NAME(exp_tail)(rest), fma(scale, rest.high, start));
}

MATHS T NAME(expm1)(T x)
{
    T bounded = NAME(at_most)(NAME(at_least)(x, -40.0f), F32_OR_F64(89.0f, 710.0));
    NAME(Growth) growth = NAME(reduce_growth)(bounded);
    // Works at half size, because 2^doublings can overflow when the result does not.
    T scale = NAME(two_to)(growth.doublings - 1.0f);
    T result = 2.0f * NAME(scaled_expm1)(growth.rest, scale, scale - 0.5f);
    return fabs(x) < F32_OR_F64(0x1p-25f, 0x1p-54) ? x : result;
}
