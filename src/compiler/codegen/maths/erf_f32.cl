// erf and erfc of f32.
#include "formula/maths/exp_f32.cl"

// For a >= 0. One polynomial serves the whole range, because (1 + 2a) e^(a^2) erfc a stays
// between 1 and 1.3.
INLINE vf32 positive_erfc_f32(vf32 a)
{
    a = at_most_f32(a, 10.4f); // where the result has underflowed
    vf32 position = a / (a + 3.0f);
    vf32 level = fused_f32(position, POLYNOMIAL_F32(position - 0.5f, erfc_terms_f32), 1.0f);

    pair_f32 exponent = exact_product_f32(-a, a);
    growth_f32 growth = reduce_growth_f32(exponent.high);
    growth.rest.low += exponent.low;
    vf32 ratio = level / fused_f32(a, 2.0f, 1.0f);
    vf32 result = fma(ratio, growth.rest.high + exp_tail_f32(growth.rest), ratio);
    return times_two_to_f32(result, growth.doublings);
}

MATHS vf32 erf_f32(vf32 x)
{
    vf32 a = fabs(x);
    vf32 near_zero = fma(a, POLYNOMIAL_F32(a * a, erf_terms_f32), a);
    return copysign(a < 1.0f ? near_zero : 1.0f - positive_erfc_f32(a), x);
}

MATHS vf32 erfc_f32(vf32 x)
{
    vf32 tail = positive_erfc_f32(fabs(x));
    return x < 0.0f ? 2.0f - tail : tail;
}
