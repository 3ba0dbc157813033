// exp, exp2 and expm1 of f64.
#include "formula/maths/common_f64.cl"

// Beyond this size, e^x is zero or infinite.
#define EXP_LIMIT_F64 760.0

// doublings ln 2 + rest, with whole doublings and |rest| < 0.347.
typedef struct {
    vf64 doublings;
    pair_f64 rest;
} growth_f64;

// For |x| <= EXP_LIMIT_F64.
INLINE growth_f64 reduce_growth_f64(vf64 x)
{
    vf64 doublings = round_product_f64(x, LOG2_E_HIGH_F64);
    return (growth_f64){doublings,
                        {fused_f64(doublings, -LN_2_HIGH_F64, x), doublings * -LN_2_LOW_F64}};
}

// e^x - 1 - x.high for a reduced x.
INLINE vf64 exp_tail_f64(pair_f64 x)
{
    vf64 sum = x.high + x.low;
    return fma(sum * sum, POLYNOMIAL_F64(sum, exp_terms_f64), x.low);
}

// e^x for a reduced x, rounded in effect only once.
INLINE vf64 reduced_exp_f64(pair_f64 x)
{
    pair_f64 sum = exact_sum_f64(1.0, x.high);
    return sum.high + (sum.low + exp_tail_f64(x));
}

MATHS vf64 exp_f64(vf64 x)
{
    growth_f64 growth = reduce_growth_f64(within_f64(x, EXP_LIMIT_F64));
    return times_two_to_f64(reduced_exp_f64(growth.rest), growth.doublings);
}

MATHS vf64 exp2_f64(vf64 x)
{
    x = within_f64(x, 1100.0);
    vf64 doublings = (x + ROUNDER_F64) - ROUNDER_F64;
    vf64 rest = x - doublings;
    return times_two_to_f64(fused_f64(rest, POLYNOMIAL_F64(rest, exp2_terms_f64), 1.0), doublings);
}

// scale (e^rest - 1) + start
INLINE vf64 scaled_expm1_f64(pair_f64 rest, vf64 scale, vf64 start)
{
    return fma(scale, exp_tail_f64(rest), fma(scale, rest.high, start));
}

MATHS vf64 expm1_f64(vf64 x)
{
    growth_f64 growth = reduce_growth_f64(at_most_f64(at_least_f64(x, -40.0), 710.0));
    // Works at half size, because 2^doublings can overflow when the result does not.
    vf64 scale = two_to_f64(growth.doublings - 1.0);
    vf64 result = 2.0 * scaled_expm1_f64(growth.rest, scale, scale - 0.5);
    return fabs(x) < 0x1p-54 ? x : result;
}
