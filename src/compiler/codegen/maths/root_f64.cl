// cbrt and hypot of f64. Each ends by correcting with an exact residual, so a root that is
// representable comes out exact.
#include "formula/maths/common_f64.cl"

MATHS vf64 cbrt_f64(vf64 x)
{
    vf64 a = fabs(x);
    parts_f64 parts = take_apart_f64(a);
    vf64 doublings = round_product_f64(parts.exponent, THIRD_HIGH_F64);
    vf64 spare = fused_f64(doublings, -3.0, parts.exponent); // -1, 0 or 1
    vf64 cube = (1.0 + parts.offset) * two_to_f64(spare);

    // Newton's method for cube^(-1/3) needs no division.
    vf64 inverse = POLYNOMIAL_F64(parts.offset, cbrt_terms_f64);
    inverse *= spare < 0.0 ? CBRT_2_F64 : spare > 0.0 ? 1.0 / CBRT_2_F64 : 1.0;
    vf64 miss = fused_f64(-cube * inverse, inverse * inverse, 1.0);
    inverse = fma(miss, inverse * THIRD_HIGH_F64, inverse);

    vf64 inverse_square = inverse * inverse;
    vf64 root = cube * inverse_square;
    pair_f64 square = exact_product_f64(root, root);
    vf64 residual = fma(-root, square.low, fma(-root, square.high, cube));
    root = fma(residual, inverse_square * THIRD_HIGH_F64, root) * two_to_f64(doublings);
    return ((a > 0.0) & (a < INFINITY_F64)) ? copysign(root, x) : x;
}

MATHS vf64 hypot_f64(vf64 x, vf64 y)
{
    vf64 a = fabs(x), b = fabs(y);
    vf64 large = a > b ? a : b, small = a > b ? b : a;

    // In this unit, a power of two, the larger square neither overflows nor underflows.
    vf64 unit = at_most_f64(at_least_f64(binade_f64(large), DBL_MIN), 1.0 / DBL_MIN);
    vf64 per_unit = from_bits_f64(2 * bits_f64(1.0) - bits_f64(unit));
    pair_f64 major = exact_product_f64(large * per_unit, large * per_unit);
    pair_f64 minor = exact_product_f64(small * per_unit, small * per_unit);

    pair_f64 sum = exact_sum_f64(major.high, minor.high);
    pair_f64 root = pair_root_f64((pair_f64){sum.high, sum.low + (major.low + minor.low)});
    return ((a == INFINITY_F64) | (b == INFINITY_F64)) ? INFINITY_F64
                                                       : (root.high + root.low) * unit;
}
