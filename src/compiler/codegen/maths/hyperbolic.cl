// The hyperbolic functions and their inverses.
#include "compiler/codegen/maths/exp.cl"
#include "compiler/codegen/maths/log.cl"

// Above this, x + sqrt(x^2 +- 1) rounds to 2x, and so does 2 (1 + x).
#define FAR_FROM_ONE F32_OR_F64(0x1p26f, 0x1p55)

// (e^a + sign e^-a) / 2 for a >= 0. With a = n ln 2 + r and m = sign 4^-n, that is
// 2^(n - 1) ((1 + m) cosh r + (1 - m) sinh r), which needs no division and cancels little.
INLINE T NAME(mean_of_exponentials)(T a, ELEMENT sign)
{
    NAME(Growth) growth = NAME(reduce_growth)(NAME(at_most)(a, EXP_LIMIT));
    T rest = growth.rest.high + growth.rest.low;
    T square = rest * rest;
    T cosh_tail = square * POLYNOMIAL(square, NAME(cosh_terms));
    T sinh_tail = fma(square * rest, POLYNOMIAL(square, NAME(sinh_terms)), growth.rest.low);

    T mirror = sign * NAME(two_to)(-2.0f * NAME(at_most)(growth.doublings, 32.0f));
    PAIR even = NAME(exact_sum)(1.0f, mirror);
    T odd = 1.0f - mirror;
    T tails = fma(odd, sinh_tail, fma(even.high, cosh_tail, even.low));
    return NAME(times_two_to)(even.high + fma(odd, growth.rest.high, tails),
                              growth.doublings - 1.0f);
}

MATHS T NAME(sinh)(T x)
{
    return copysign(NAME(mean_of_exponentials)(fabs(x), -1.0f), x);
}

MATHS T NAME(cosh)(T x)
{
    return NAME(mean_of_exponentials)(fabs(x), 1.0f);
}

MATHS T NAME(tanh)(T x)
{
    NAME(Growth) growth = NAME(reduce_growth)(2.0f * NAME(at_most)(fabs(x), 20.0f));
    T scale = NAME(two_to)(growth.doublings);
    T top = NAME(scaled_expm1)(growth.rest, scale, scale - 1.0f);
    return copysign(top / (top + 2.0f), x);
}

MATHS T NAME(asinh)(T x)
{
    T a = fabs(x);
    MASK far = a > FAR_FROM_ONE;
    T excess = fma(a, a / (1.0f + sqrt(NAME(fused)(a, a, 1.0f))), a);
    return copysign(NAME(doubled_log1p)(far ? a : excess, far ? (T)1.0f : (T)0.0f), x);
}

MATHS T NAME(acosh)(T x)
{
    MASK far = x > FAR_FROM_ONE;
    T above = x < 1.0f ? (T)NAN : x - 1.0f;
    T excess = above + sqrt(fma(above, above, 2.0f * above));
    return NAME(doubled_log1p)(far ? x : excess, far ? (T)1.0f : (T)0.0f);
}

MATHS T NAME(atanh)(T x)
{
    T a = fabs(x);
    return copysign(0.5f * NAME(doubled_log1p)(2.0f * a / (1.0f - a), -0.0f), x);
}
