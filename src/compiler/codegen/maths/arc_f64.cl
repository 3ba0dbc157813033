// asin, acos, atan and atan2 of f64.
#include "formula/maths/common_f64.cl"

// quarters pi/2 + factor angle. The first term is zero or the larger; factor is a power of two.
INLINE vf64 turned_f64(vf64 quarters, vf64 factor, pair_f64 angle)
{
    pair_f64 base = times_pair_f64(quarters, HALF_PI_HIGH_F64, HALF_PI_LOW_F64);
    pair_f64 sum = exact_sum_f64(base.high, factor * angle.high);
    return sum.high + fma(factor, angle.low, sum.low + base.low);
}

// asin a, or in the `steep` lanes, where a > 1/2, asin sqrt((1 - a) / 2), which is acos(a) / 2.
INLINE pair_f64 reduced_asin_f64(vf64 a, vi64 steep)
{
    vf64 square = steep ? fused_f64(a, -0.5, 0.5) : a * a;
    pair_f64 root = pair_root_f64((pair_f64){square, 0.0});
    vf64 high = steep ? root.high : a;
    vf64 low = steep ? root.low : 0.0;
    return (pair_f64){high, fma(high * square, POLYNOMIAL_F64(square, asin_terms_f64), low)};
}

MATHS vf64 asin_f64(vf64 x)
{
    vi64 steep = fabs(x) > 0.5;
    pair_f64 angle = reduced_asin_f64(fabs(x), steep);
    return copysign(turned_f64(steep ? 1.0 : 0.0, steep ? -2.0 : 1.0, angle), x);
}

MATHS vf64 acos_f64(vf64 x)
{
    vi64 steep = fabs(x) > 0.5;
    vf64 quarters = steep ? (x < 0.0 ? 2.0 : 0.0) : 1.0;
    vf64 factor = flip_sign_f64(steep ? 2.0 : -1.0, bits_f64(x));
    return turned_f64(quarters, factor, reduced_asin_f64(fabs(x), steep));
}

// Measures the angle from the nearest axis or diagonal, so its tangent is at most 1/2.
INLINE vf64 direction_f64(vf64 y, vf64 x)
{
    vi64 steep = fabs(y) > fabs(x);
    vf64 small = steep ? fabs(x) : fabs(y), large = steep ? fabs(y) : fabs(x);
    vi64 diagonal = (small > 0.0) & (small >= 0.5 * large);
    vf64 shrink = large > 1.0 ? 0.5 : 1.0; // keeps the sum below from overflowing
    vf64 top = diagonal ? (small - large) * shrink : small;
    vf64 bottom = diagonal ? fma(small, shrink, large * shrink) : large;
    vf64 tangent = small == large ? 0.0 : top / bottom; // also for two zeros or two infinities
    vf64 square = tangent * tangent;
    pair_f64 angle = {tangent, tangent * square * POLYNOMIAL_F64(square, atan_terms_f64)};

    vi64 left = VECTOR(as_long)(x) < 0;
    vf64 sense = steep ? -1.0 : 1.0;
    vf64 quarters = diagonal ? 0.5 : fused_f64(sense, -0.5, 0.5);
    vf64 factor = flip_sign_f64(sense, bits_f64(x));
    return copysign(turned_f64(left ? 2.0 - quarters : quarters, factor, angle), y);
}

MATHS vf64 atan_f64(vf64 x)
{
    return direction_f64(x, 1.0);
}

MATHS vf64 atan2_f64(vf64 y, vf64 x)
{
    return direction_f64(y, x);
}
