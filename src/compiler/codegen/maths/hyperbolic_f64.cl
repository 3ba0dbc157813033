// The hyperbolic functions of f64 and their inverses.
#include "formula/maths/exp_f64.cl"
#include "formula/maths/log_f64.cl"

// Above this, x + sqrt(x^2 +- 1) rounds to 2x, and so does 2 (1 + x).
#define FAR_FROM_ONE_F64 0x1p55

// (e^a + sign e^-a) / 2 for a >= 0. With a = n ln 2 + r and m = sign 4^-n, that is
// 2^(n - 1) ((1 + m) cosh r + (1 - m) sinh r), which needs no division and cancels little.
INLINE vf64 mean_of_exponentials_f64(vf64 a, double sign)
{
    growth_f64 growth = reduce_growth_f64(at_most_f64(a, EXP_LIMIT_F64));
    vf64 rest = growth.rest.high + growth.rest.low;
    vf64 square = rest * rest;
    vf64 cosh_tail = square * POLYNOMIAL_F64(square, cosh_terms_f64);
    vf64 sinh_tail = fma(square * rest, POLYNOMIAL_F64(square, sinh_terms_f64), growth.rest.low);

    vf64 mirror = sign * two_to_f64(-2.0 * at_most_f64(growth.doublings, 32.0));
    pair_f64 even = exact_sum_f64(1.0, mirror);
    vf64 odd = 1.0 - mirror;
    vf64 tails = fma(odd, sinh_tail, fma(even.high, cosh_tail, even.low));
    return times_two_to_f64(even.high + fma(odd, growth.rest.high, tails), growth.doublings - 1.0);
}

MATHS vf64 sinh_f64(vf64 x)
{
    return copysign(mean_of_exponentials_f64(fabs(x), -1.0), x);
}

MATHS vf64 cosh_f64(vf64 x)
{
    return mean_of_exponentials_f64(fabs(x), 1.0);
}

MATHS vf64 tanh_f64(vf64 x)
{
    growth_f64 growth = reduce_growth_f64(2.0 * at_most_f64(fabs(x), 20.0));
    vf64 scale = two_to_f64(growth.doublings);
    vf64 top = scaled_expm1_f64(growth.rest, scale, scale - 1.0);
    return copysign(top / (top + 2.0), x);
}

MATHS vf64 asinh_f64(vf64 x)
{
    vf64 a = fabs(x);
    vi64 far = a > FAR_FROM_ONE_F64;
    vf64 excess = fma(a, a / (1.0 + sqrt(fused_f64(a, a, 1.0))), a);
    return copysign(doubled_log1p_f64(far ? a : excess, far ? 1.0 : 0.0), x);
}

MATHS vf64 acosh_f64(vf64 x)
{
    vi64 far = x > FAR_FROM_ONE_F64;
    vf64 above = x < 1.0 ? NAN_F64 : x - 1.0;
    vf64 excess = above + sqrt(fma(above, above, 2.0 * above));
    return doubled_log1p_f64(far ? x : excess, far ? 1.0 : 0.0);
}

MATHS vf64 atanh_f64(vf64 x)
{
    vf64 a = fabs(x);
    return copysign(0.5 * doubled_log1p_f64(2.0 * a / (1.0 - a), -0.0), x);
}
