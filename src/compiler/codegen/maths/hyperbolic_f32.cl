// The hyperbolic functions of f32 and their inverses.
#include "formula/maths/exp_f32.cl"
#include "formula/maths/log_f32.cl"

// Above this, x + sqrt(x^2 +- 1) rounds to 2x, and so does 2 (1 + x).
#define FAR_FROM_ONE_F32 0x1p26f

// (e^a + sign e^-a) / 2 for a >= 0. With a = n ln 2 + r and m = sign 4^-n, that is
// 2^(n - 1) ((1 + m) cosh r + (1 - m) sinh r), which needs no division and cancels little.
INLINE vf32 mean_of_exponentials_f32(vf32 a, float sign)
{
    growth_f32 growth = reduce_growth_f32(at_most_f32(a, EXP_LIMIT_F32));
    vf32 rest = growth.rest.high + growth.rest.low;
    vf32 square = rest * rest;
    vf32 cosh_tail = square * POLYNOMIAL_F32(square, cosh_terms_f32);
    vf32 sinh_tail = fma(square * rest, POLYNOMIAL_F32(square, sinh_terms_f32), growth.rest.low);

    vf32 mirror = sign * two_to_f32(-2.0f * at_most_f32(growth.doublings, 32.0f));
    pair_f32 even = exact_sum_f32(1.0f, mirror);
    vf32 odd = 1.0f - mirror;
    vf32 tails = fma(odd, sinh_tail, fma(even.high, cosh_tail, even.low));
    return times_two_to_f32(even.high + fma(odd, growth.rest.high, tails), growth.doublings - 1.0f);
}

MATHS vf32 sinh_f32(vf32 x)
{
    return copysign(mean_of_exponentials_f32(fabs(x), -1.0f), x);
}

MATHS vf32 cosh_f32(vf32 x)
{
    return mean_of_exponentials_f32(fabs(x), 1.0f);
}

MATHS vf32 tanh_f32(vf32 x)
{
    growth_f32 growth = reduce_growth_f32(2.0f * at_most_f32(fabs(x), 20.0f));
    vf32 scale = two_to_f32(growth.doublings);
    vf32 top = scaled_expm1_f32(growth.rest, scale, scale - 1.0f);
    return copysign(top / (top + 2.0f), x);
}

MATHS vf32 asinh_f32(vf32 x)
{
    vf32 a = fabs(x);
    vi32 far = a > FAR_FROM_ONE_F32;
    vf32 excess = fma(a, a / (1.0f + sqrt(fused_f32(a, a, 1.0f))), a);
    return copysign(doubled_log1p_f32(far ? a : excess, far ? 1.0f : 0.0f), x);
}

MATHS vf32 acosh_f32(vf32 x)
{
    vi32 far = x > FAR_FROM_ONE_F32;
    vf32 above = x < 1.0f ? NAN_F32 : x - 1.0f;
    vf32 excess = above + sqrt(fma(above, above, 2.0f * above));
    return doubled_log1p_f32(far ? x : excess, far ? 1.0f : 0.0f);
}

MATHS vf32 atanh_f32(vf32 x)
{
    vf32 a = fabs(x);
    return copysign(0.5f * doubled_log1p_f32(2.0f * a / (1.0f - a), -0.0f), x);
}
