// sin, cos and tan of f64.
#include "formula/maths/common_f64.cl"
#include "formula/maths/quarter_turns.cl"

// Up to here, three floats of pi/2 reduce an angle accurately enough.
#define HUGE_ANGLE_F64 0x1p42

// quadrant pi/2 + rest, with |rest| < 0.83. Only the two low bits of the quadrant count.
typedef struct {
    pair_f64 rest;
    vu64 quadrant;
} angle_f64;

// Reduces with integers, lane by lane. Lanes not above HUGE_ANGLE_F64 come back meaningless.
static __attribute__((noinline)) angle_f64 reduce_huge_angle_f64(vf64 x)
{
    ulong bits[LANES], quadrant[LANES];
    double high[LANES], low[LANES];
    VECTOR(vstore)(bits_f64(at_least_f64(x, HUGE_ANGLE_F64)), 0, bits);
#pragma nounroll
    for (int lane = 0; lane < LANES; lane++) {
        ulong leading_one = 1ul << FRACTION_BITS_F64;
        ulong significand = (bits[lane] & (leading_one - 1)) | leading_one;
        int exponent = (int)((bits[lane] & EXPONENT_MASK_F64) >> FRACTION_BITS_F64) - BIAS_F64;
        quarter_turns turns = long_quarter_turns(significand, exponent - FRACTION_BITS_F64);
        quadrant[lane] = turns.whole;
        high[lane] = (double)turns.fraction;
        low[lane] = (double)(turns.fraction - (long)high[lane]) + turns.beyond * 0x1p-64;
    }
    pair_f64 turn =
        exact_sum_f64(VECTOR(vload)(0, high) * 0x1p-62, VECTOR(vload)(0, low) * 0x1p-62);
    pair_f64 rest = times_pair_f64(turn.high, HALF_PI_HIGH_F64, HALF_PI_LOW_F64);
    rest.low = fused_f64(turn.low, HALF_PI_HIGH_F64, rest.low);
    rest.high += x - x; // NaN for an infinite angle
    return (angle_f64){rest, VECTOR(vload)(0, quadrant)};
}

// For x >= 0.
INLINE angle_f64 reduce_angle_f64(vf64 x)
{
    vf64 rounded = fused_f64(x, TWO_OVER_PI_F64, ROUNDER_F64);
    vf64 minus_turns = ROUNDER_F64 - rounded;
    pair_f64 small = times_pair_f64(minus_turns, HALF_PI_LOW_F64, HALF_PI_LOWEST_F64);
    pair_f64 rest = exact_sum_f64(fused_f64(minus_turns, HALF_PI_HIGH_F64, x), small.high);
    angle_f64 angle = {{rest.high, rest.low + small.low}, bits_f64(rounded)};

    vi64 huge = x > HUGE_ANGLE_F64;
    if (any_lane_f64(huge)) {
        angle_f64 careful = reduce_huge_angle_f64(x);
        angle.rest.high = huge ? careful.rest.high : angle.rest.high;
        angle.rest.low = huge ? careful.rest.low : angle.rest.low;
        angle.quadrant = huge ? careful.quadrant : angle.quadrant;
    }
    return angle;
}

INLINE pair_f64 reduced_sin_f64(pair_f64 x)
{
    vf64 square = x.high * x.high;
    vf64 bend = fused_f64(x.high, POLYNOMIAL_F64(square, sin_terms_f64), -0.5 * x.low);
    return (pair_f64){x.high, fma(square, bend, x.low)};
}

INLINE pair_f64 reduced_cos_f64(pair_f64 x)
{
    vf64 square = x.high * x.high;
    vf64 slope = -0.5 * x.high;
    vf64 high = fused_f64(slope, x.high, 1.0);
    vf64 low = fma(-x.high, x.low, fma(slope, x.high, 1.0 - high));
    return (pair_f64){high, fma(square * square, POLYNOMIAL_F64(square, cos_terms_f64), low)};
}

INLINE vi64 is_odd_quadrant_f64(vu64 quadrant)
{
    return VECTOR(as_long)(quadrant << 63) < 0;
}

INLINE vf64 sin_in_quadrant_f64(pair_f64 rest, vu64 quadrant)
{
    pair_f64 sine = reduced_sin_f64(rest), cosine = reduced_cos_f64(rest);
    vf64 result = is_odd_quadrant_f64(quadrant) ? cosine.high + cosine.low : sine.high + sine.low;
    return flip_sign_f64(result, quadrant << 62);
}

MATHS vf64 sin_f64(vf64 x)
{
    angle_f64 angle = reduce_angle_f64(fabs(x));
    return flip_sign_f64(sin_in_quadrant_f64(angle.rest, angle.quadrant), bits_f64(x));
}

MATHS vf64 cos_f64(vf64 x)
{
    angle_f64 angle = reduce_angle_f64(fabs(x));
    return sin_in_quadrant_f64(angle.rest, angle.quadrant + 1);
}

MATHS vf64 tan_f64(vf64 x)
{
    angle_f64 angle = reduce_angle_f64(fabs(x));
    pair_f64 sine = reduced_sin_f64(angle.rest), cosine = reduced_cos_f64(angle.rest);
    vi64 odd = is_odd_quadrant_f64(angle.quadrant);
    pair_f64 top = exact_sum_f64(odd ? cosine.high : sine.high, odd ? cosine.low : sine.low);
    pair_f64 bottom = exact_sum_f64(odd ? sine.high : cosine.high, odd ? sine.low : cosine.low);
    pair_f64 ratio = pair_quotient_f64(top, bottom);
    return flip_sign_f64(ratio.high + ratio.low, bits_f64(x) ^ (angle.quadrant << 63));
}
