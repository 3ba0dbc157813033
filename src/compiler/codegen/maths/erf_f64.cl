// erf and erfc of f64.
#include "formula/maths/exp_f64.cl"

// For a >= 0. One polynomial serves the whole range, because (1 + 2a) e^(a^2) erfc a stays
// between 1 and 1.3.
INLINE vf64 positive_erfc_f64(vf64 a)
{
    a = at_most_f64(a, 27.5); // where the result has underflowed
    vf64 position = a / (a + 3.0);
    vf64 level = fused_f64(position, POLYNOMIAL_F64(position - 0.5, erfc_terms_f64), 1.0);

    pair_f64 exponent = exact_product_f64(-a, a);
    growth_f64 growth = reduce_growth_f64(exponent.high);
    growth.rest.low += exponent.low;
    vf64 ratio = level / fused_f64(a, 2.0, 1.0);
    vf64 result = fma(ratio, growth.rest.high + exp_tail_f64(growth.rest), ratio);
    return times_two_to_f64(result, growth.doublings);
}

MATHS vf64 erf_f64(vf64 x)
{
    vf64 a = fabs(x);
    vf64 near_zero = fma(a, POLYNOMIAL_F64(a * a, erf_terms_f64), a);
    return copysign(a < 1.0 ? near_zero : 1.0 - positive_erfc_f64(a), x);
}

MATHS vf64 erfc_f64(vf64 x)
{
    vf64 tail = positive_erfc_f64(fabs(x));
    return x < 0.0 ? 2.0 - tail : tail;
}
