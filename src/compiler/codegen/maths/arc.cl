// asin, acos, atan and atan2.
#include "compiler/codegen/maths/common.cl"

// quarters pi/2 + factor angle. The first term is zero or the larger; factor is a power of two.
INLINE T NAME(turned)(T quarters, T factor, PAIR angle)
{
    PAIR base = NAME(times_pair)(quarters, HALF_PI_HIGH, HALF_PI_LOW);
    PAIR sum = NAME(exact_sum)(base.high, factor * angle.high);
    return sum.high + fma(factor, angle.low, sum.low + base.low);
}

// asin a, or in the `steep` lanes, where a > 1/2, asin sqrt((1 - a) / 2), which is acos(a) / 2.
INLINE PAIR NAME(reduced_asin)(T a, MASK steep)
{
    T square = steep ? NAME(fused)(a, -0.5f, 0.5f) : a * a;
    PAIR root = NAME(pair_root)((PAIR){square, (T)0.0f});
    T high = steep ? root.high : a;
    T low = steep ? root.low : 0.0f;
    return (PAIR){high, fma(high * square, POLYNOMIAL(square, NAME(asin_terms)), low)};
}

MATHS T NAME(asin)(T x)
{
    MASK steep = fabs(x) > 0.5f;
    PAIR angle = NAME(reduced_asin)(fabs(x), steep);
    return copysign(NAME(turned)(steep ? (T)1.0f : (T)0.0f, steep ? (T)-2.0f : (T)1.0f, angle), x);
}

MATHS T NAME(acos)(T x)
{
    MASK steep = fabs(x) > 0.5f;
    T quarters = steep ? (x < 0.0f ? (T)2.0f : (T)0.0f) : 1.0f;
    T factor = NAME(flip_sign)(steep ? (T)2.0f : (T)-1.0f, NAME(bits)(x));
    return NAME(turned)(quarters, factor, NAME(reduced_asin)(fabs(x), steep));
}

// Measures the angle from the nearest axis or diagonal, so its tangent is at most 1/2.
INLINE T NAME(direction)(T y, T x)
{
    MASK steep = fabs(y) > fabs(x);
    T small = steep ? fabs(x) : fabs(y), large = steep ? fabs(y) : fabs(x);
    MASK diagonal = (small > 0.0f) & (small >= 0.5f * large);
    T shrink = large > 1.0f ? (T)0.5f : (T)1.0f; // keeps the sum below from overflowing
    T top = diagonal ? (small - large) * shrink : small;
    T bottom = diagonal ? fma(small, shrink, large * shrink) : large;
    T tangent = small == large ? 0.0f : top / bottom; // also for two zeros or two infinities
    T square = tangent * tangent;
    PAIR angle = {tangent, tangent * square * POLYNOMIAL(square, NAME(atan_terms))};

    MASK left = AS(MASK, x) < 0;
    T sense = steep ? (T)-1.0f : (T)1.0f;
    T quarters = diagonal ? 0.5f : NAME(fused)(sense, -0.5f, 0.5f);
    T factor = NAME(flip_sign)(sense, NAME(bits)(x));
    return copysign(NAME(turned)(left ? 2.0f - quarters : quarters, factor, angle), y);
}

MATHS T NAME(atan)(T x)
{
    return NAME(direction)(x, 1.0f);
}

MATHS T NAME(atan2)(T y, T x)
{
    return NAME(direction)(y, x);
}
