// erf and erfc.
#include "compiler/codegen/maths/exp.cl"

// For a >= 0. One polynomial serves the whole range, because (1 + 2a) e^(a^2) erfc a stays
// between 1 and 1.3.
INLINE T NAME(positive_erfc)(T a)
{
    a = NAME(at_most)(a, F32_OR_F64(10.4f, 27.5)); // where the result has underflowed
    T position = a / (a + 3.0f);
    T level = NAME(fused)(position, POLYNOMIAL(position - 0.5f, NAME(erfc_terms)), 1.0f);

    PAIR exponent = NAME(exact_product)(-a, a);
    NAME(Growth) growth = NAME(reduce_growth)(exponent.high);
    growth.rest.low += exponent.low;
    T ratio = level / NAME(fused)(a, 2.0f, 1.0f);
    T result = fma(ratio, growth.rest.high + NAME(exp_tail)(growth.rest), ratio);
    return NAME(times_two_to)(result, growth.doublings);
}

MATHS T NAME(erf)(T x)
{
    T a = fabs(x);
    T near_zero = fma(a, POLYNOMIAL(a * a, NAME(erf_terms)), a);
    return copysign(a < 1.0f ? near_zero : 1.0f - NAME(positive_erfc)(a), x);
}

MATHS T NAME(erfc)(T x)
{
    T tail = NAME(positive_erfc)(fabs(x));
    return x < 0.0f ? 2.0f - tail : tail;
}
