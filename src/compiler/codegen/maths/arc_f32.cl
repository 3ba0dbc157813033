// asin, acos, atan and atan2 of f32.
#include "formula/maths/common_f32.cl"

// quarters pi/2 + factor angle. The first term is zero or the larger; factor is a power of two.
INLINE vf32 turned_f32(vf32 quarters, vf32 factor, pair_f32 angle)
{
    pair_f32 base = times_pair_f32(quarters, HALF_PI_HIGH_F32, HALF_PI_LOW_F32);
    pair_f32 sum = exact_sum_f32(base.high, factor * angle.high);
    return sum.high + fma(factor, angle.low, sum.low + base.low);
}

// asin a, or in the `steep` lanes, where a > 1/2, asin sqrt((1 - a) / 2), which is acos(a) / 2.
INLINE pair_f32 reduced_asin_f32(vf32 a, vi32 steep)
{
    vf32 square = steep ? fused_f32(a, -0.5f, 0.5f) : a * a;
    pair_f32 root = pair_root_f32((pair_f32){square, 0.0f});
    vf32 high = steep ? root.high : a;
    vf32 low = steep ? root.low : 0.0f;
    return (pair_f32){high, fma(high * square, POLYNOMIAL_F32(square, asin_terms_f32), low)};
}

MATHS vf32 asin_f32(vf32 x)
{
    vi32 steep = fabs(x) > 0.5f;
    pair_f32 angle = reduced_asin_f32(fabs(x), steep);
    return copysign(turned_f32(steep ? 1.0f : 0.0f, steep ? -2.0f : 1.0f, angle), x);
}

MATHS vf32 acos_f32(vf32 x)
{
    vi32 steep = fabs(x) > 0.5f;
    vf32 quarters = steep ? (x < 0.0f ? 2.0f : 0.0f) : 1.0f;
    vf32 factor = flip_sign_f32(steep ? 2.0f : -1.0f, bits_f32(x));
    return turned_f32(quarters, factor, reduced_asin_f32(fabs(x), steep));
}

// Measures the angle from the nearest axis or diagonal, so its tangent is at most 1/2.
INLINE vf32 direction_f32(vf32 y, vf32 x)
{
    vi32 steep = fabs(y) > fabs(x);
    vf32 small = steep ? fabs(x) : fabs(y), large = steep ? fabs(y) : fabs(x);
    vi32 diagonal = (small > 0.0f) & (small >= 0.5f * large);
    vf32 shrink = large > 1.0f ? 0.5f : 1.0f; // keeps the sum below from overflowing
    vf32 top = diagonal ? (small - large) * shrink : small;
    vf32 bottom = diagonal ? fma(small, shrink, large * shrink) : large;
    vf32 tangent = small == large ? 0.0f : top / bottom; // also for two zeros or two infinities
    vf32 square = tangent * tangent;
    pair_f32 angle = {tangent, tangent * square * POLYNOMIAL_F32(square, atan_terms_f32)};

    vi32 left = VECTOR(as_int)(x) < 0;
    vf32 sense = steep ? -1.0f : 1.0f;
    vf32 quarters = diagonal ? 0.5f : fused_f32(sense, -0.5f, 0.5f);
    vf32 factor = flip_sign_f32(sense, bits_f32(x));
    return copysign(turned_f32(left ? 2.0f - quarters : quarters, factor, angle), y);
}

MATHS vf32 atan_f32(vf32 x)
{
    return direction_f32(x, 1.0f);
}

MATHS vf32 atan2_f32(vf32 y, vf32 x)
{
    return direction_f32(y, x);
}
