// cbrt and hypot. Each ends by correcting with an exact residual, so a root that is
// representable comes out exact.
#include "compiler/codegen/maths/common.cl"

MATHS T NAME(cbrt)(T x)
{
    T a = fabs(x);
    NAME(Parts) parts = NAME(take_apart)(a);
    T doublings = NAME(round_product)(parts.exponent, THIRD_HIGH);
    T spare = NAME(fused)(doublings, -3.0f, parts.exponent); // -1, 0 or 1
    T cube = (1.0f + parts.offset) * NAME(two_to)(spare);

    // Newton's method for cube^(-1/3) needs no division.
    T inverse = POLYNOMIAL(parts.offset, NAME(cbrt_terms));
    inverse *= spare < 0.0f ? CBRT_2 : spare > 0.0f ? (T)(1.0f / CBRT_2) : (T)1.0f;
#if !IS_F32
    T miss = NAME(fused)(-cube * inverse, inverse * inverse, 1.0f);
    inverse = fma(miss, inverse * THIRD_HIGH, inverse);
#endif

    T inverse_square = inverse * inverse;
    T root = cube * inverse_square;
    PAIR square = NAME(exact_product)(root, root);
    T residual = fma(-root, square.low, fma(-root, square.high, cube));
    root = fma(residual, inverse_square * THIRD_HIGH, root) * NAME(two_to)(doublings);
    return ((a > 0.0f) & (a < (T)INFINITY)) ? copysign(root, x) : x;
}

MATHS T NAME(hypot)(T x, T y)
{
    T a = fabs(x), b = fabs(y);
    T large = a > b ? a : b, small = a > b ? b : a;

    // In this unit, a power of two, the larger square neither overflows nor underflows.
    T unit =
        NAME(at_most)(NAME(at_least)(NAME(binade)(large), SMALLEST_NORMAL), 1.0f / SMALLEST_NORMAL);
    T per_unit = NAME(from_bits)(2 * NAME(bits)(1.0f) - NAME(bits)(unit));
    PAIR major = NAME(exact_product)(large * per_unit, large * per_unit);
    PAIR minor = NAME(exact_product)(small * per_unit, small * per_unit);

    PAIR sum = NAME(exact_sum)(major.high, minor.high);
    PAIR root = NAME(pair_root)((PAIR){sum.high, sum.low + (major.low + minor.low)});
    return ((a == (T)INFINITY) | (b == (T)INFINITY)) ? (T)INFINITY : (root.high + root.low) * unit;
}
