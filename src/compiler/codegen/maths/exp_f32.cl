// exp, exp2 and expm1 of f32.
#include "formula/maths/common_f32.cl"

// Beyond this size, e^x is zero or infinite.
#define EXP_LIMIT_F32 110.0f

// doublings ln 2 + rest, with whole doublings and |rest| < 0.347.
typedef struct {
    vf32 doublings;
    pair_f32 rest;
} growth_f32;

// For |x| <= EXP_LIMIT_F32.
INLINE growth_f32 reduce_growth_f32(vf32 x)
{
    vf32 doublings = round_product_f32(x, LOG2_E_HIGH_F32);
    return (growth_f32){doublings,
                        {fused_f32(doublings, -LN_2_HIGH_F32, x), doublings * -LN_2_LOW_F32}};
}

// e^x - 1 - x.high for a reduced x.
INLINE vf32 exp_tail_f32(pair_f32 x)
{
    vf32 sum = x.high + x.low;
    return fma(sum * sum, POLYNOMIAL_F32(sum, exp_terms_f32), x.low);
}

// e^x for a reduced x, rounded in effect only once.
INLINE vf32 reduced_exp_f32(pair_f32 x)
{
    pair_f32 sum = exact_sum_f32(1.0f, x.high);
    return sum.high + (sum.low + exp_tail_f32(x));
}

MATHS vf32 exp_f32(vf32 x)
{
    growth_f32 growth = reduce_growth_f32(within_f32(x, EXP_LIMIT_F32));
    return times_two_to_f32(reduced_exp_f32(growth.rest), growth.doublings);
}

MATHS vf32 exp2_f32(vf32 x)
{
    x = within_f32(x, 160.0f);
    vf32 doublings = (x + ROUNDER_F32) - ROUNDER_F32;
    vf32 rest = x - doublings;
    return times_two_to_f32(fused_f32(rest, POLYNOMIAL_F32(rest, exp2_terms_f32), 1.0f), doublings);
}

// scale (e^rest - 1) + start
INLINE vf32 scaled_expm1_f32(pair_f32 rest, vf32 scale, vf32 start)
{
    return fma(scale, exp_tail_f32(rest), fma(scale, rest.high, start));
}

MATHS vf32 expm1_f32(vf32 x)
{
    growth_f32 growth = reduce_growth_f32(at_most_f32(at_least_f32(x, -40.0f), 89.0f));
    // Works at half size, because 2^doublings can overflow when the result does not.
    vf32 scale = two_to_f32(growth.doublings - 1.0f);
    vf32 result = 2.0f * scaled_expm1_f32(growth.rest, scale, scale - 0.5f);
    return fabs(x) < 0x1p-25f ? x : result;
}
