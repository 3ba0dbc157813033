// cbrt and hypot of f32. Each ends by correcting with an exact residual, so a root that is
// representable comes out exact.
#include "formula/maths/common_f32.cl"

MATHS vf32 cbrt_f32(vf32 x)
{
    vf32 a = fabs(x);
    parts_f32 parts = take_apart_f32(a);
    vf32 doublings = round_product_f32(parts.exponent, THIRD_HIGH_F32);
    vf32 spare = fused_f32(doublings, -3.0f, parts.exponent); // -1, 0 or 1
    vf32 cube = (1.0f + parts.offset) * two_to_f32(spare);

    // Newton's method for cube^(-1/3) needs no division.
    vf32 inverse = POLYNOMIAL_F32(parts.offset, cbrt_terms_f32);
    inverse *= spare < 0.0f ? CBRT_2_F32 : spare > 0.0f ? 1.0f / CBRT_2_F32 : 1.0f;

    vf32 inverse_square = inverse * inverse;
    vf32 root = cube * inverse_square;
    pair_f32 square = exact_product_f32(root, root);
    vf32 residual = fma(-root, square.low, fma(-root, square.high, cube));
    root = fma(residual, inverse_square * THIRD_HIGH_F32, root) * two_to_f32(doublings);
    return ((a > 0.0f) & (a < INFINITY_F32)) ? copysign(root, x) : x;
}

MATHS vf32 hypot_f32(vf32 x, vf32 y)
{
    vf32 a = fabs(x), b = fabs(y);
    vf32 large = a > b ? a : b, small = a > b ? b : a;

    // In this unit, a power of two, the larger square neither overflows nor underflows.
    vf32 unit = at_most_f32(at_least_f32(binade_f32(large), FLT_MIN), 1.0f / FLT_MIN);
    vf32 per_unit = from_bits_f32(2 * bits_f32(1.0f) - bits_f32(unit));
    pair_f32 major = exact_product_f32(large * per_unit, large * per_unit);
    pair_f32 minor = exact_product_f32(small * per_unit, small * per_unit);

    pair_f32 sum = exact_sum_f32(major.high, minor.high);
    pair_f32 root = pair_root_f32((pair_f32){sum.high, sum.low + (major.low + minor.low)});
    return ((a == INFINITY_F32) | (b == INFINITY_F32)) ? INFINITY_F32
                                                       : (root.high + root.low) * unit;
}
