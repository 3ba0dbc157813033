// sin, cos and tan of f32.
#include "formula/maths/common_f32.cl"
#include "formula/maths/quarter_turns.cl"

// Up to here, three floats of pi/2 reduce an angle accurately enough.
#define HUGE_ANGLE_F32 0x1p20f

// quadrant pi/2 + rest, with |rest| < 0.83. Only the two low bits of the quadrant count.
typedef struct {
    pair_f32 rest;
    vu32 quadrant;
} angle_f32;

// Reduces with integers, lane by lane. Lanes not above HUGE_ANGLE_F32 come back meaningless.
static __attribute__((noinline)) angle_f32 reduce_huge_angle_f32(vf32 x)
{
    uint bits[LANES], quadrant[LANES];
    float high[LANES], low[LANES];
    VECTOR(vstore)(bits_f32(at_least_f32(x, HUGE_ANGLE_F32)), 0, bits);
#pragma nounroll
    for (int lane = 0; lane < LANES; lane++) {
        ulong leading_one = 1ul << FRACTION_BITS_F32;
        ulong significand = (bits[lane] & (leading_one - 1)) | leading_one;
        int exponent = (int)((bits[lane] & EXPONENT_MASK_F32) >> FRACTION_BITS_F32) - BIAS_F32;
        quarter_turns turns = short_quarter_turns(significand, exponent - FRACTION_BITS_F32);
        quadrant[lane] = turns.whole;
        high[lane] = (float)turns.fraction;
        low[lane] = (float)(turns.fraction - (long)high[lane]);
    }
    pair_f32 turn =
        exact_sum_f32(VECTOR(vload)(0, high) * 0x1p-62f, VECTOR(vload)(0, low) * 0x1p-62f);
    pair_f32 rest = times_pair_f32(turn.high, HALF_PI_HIGH_F32, HALF_PI_LOW_F32);
    rest.low = fused_f32(turn.low, HALF_PI_HIGH_F32, rest.low);
    rest.high += x - x; // NaN for an infinite angle
    return (angle_f32){rest, VECTOR(vload)(0, quadrant)};
}

// For x >= 0.
INLINE angle_f32 reduce_angle_f32(vf32 x)
{
    vf32 rounded = fused_f32(x, TWO_OVER_PI_F32, ROUNDER_F32);
    vf32 minus_turns = ROUNDER_F32 - rounded;
    pair_f32 small = times_pair_f32(minus_turns, HALF_PI_LOW_F32, HALF_PI_LOWEST_F32);
    pair_f32 rest = exact_sum_f32(fused_f32(minus_turns, HALF_PI_HIGH_F32, x), small.high);
    angle_f32 angle = {{rest.high, rest.low + small.low}, bits_f32(rounded)};

    vi32 huge = x > HUGE_ANGLE_F32;
    if (any_lane_f32(huge)) {
        angle_f32 careful = reduce_huge_angle_f32(x);
        angle.rest.high = huge ? careful.rest.high : angle.rest.high;
        angle.rest.low = huge ? careful.rest.low : angle.rest.low;
        angle.quadrant = huge ? careful.quadrant : angle.quadrant;
    }
    return angle;
}

INLINE pair_f32 reduced_sin_f32(pair_f32 x)
{
    vf32 square = x.high * x.high;
    vf32 bend = fused_f32(x.high, POLYNOMIAL_F32(square, sin_terms_f32), -0.5f * x.low);
    return (pair_f32){x.high, fma(square, bend, x.low)};
}

INLINE pair_f32 reduced_cos_f32(pair_f32 x)
{
    vf32 square = x.high * x.high;
    vf32 slope = -0.5f * x.high;
    vf32 high = fused_f32(slope, x.high, 1.0f);
    vf32 low = fma(-x.high, x.low, fma(slope, x.high, 1.0f - high));
    return (pair_f32){high, fma(square * square, POLYNOMIAL_F32(square, cos_terms_f32), low)};
}

INLINE vi32 is_odd_quadrant_f32(vu32 quadrant)
{
    return VECTOR(as_int)(quadrant << 31) < 0;
}

INLINE vf32 sin_in_quadrant_f32(pair_f32 rest, vu32 quadrant)
{
    pair_f32 sine = reduced_sin_f32(rest), cosine = reduced_cos_f32(rest);
    vf32 result = is_odd_quadrant_f32(quadrant) ? cosine.high + cosine.low : sine.high + sine.low;
    return flip_sign_f32(result, quadrant << 30);
}

MATHS vf32 sin_f32(vf32 x)
{
    angle_f32 angle = reduce_angle_f32(fabs(x));
    return flip_sign_f32(sin_in_quadrant_f32(angle.rest, angle.quadrant), bits_f32(x));
}

MATHS vf32 cos_f32(vf32 x)
{
    angle_f32 angle = reduce_angle_f32(fabs(x));
    return sin_in_quadrant_f32(angle.rest, angle.quadrant + 1);
}

MATHS vf32 tan_f32(vf32 x)
{
    angle_f32 angle = reduce_angle_f32(fabs(x));
    pair_f32 sine = reduced_sin_f32(angle.rest), cosine = reduced_cos_f32(angle.rest);
    vi32 odd = is_odd_quadrant_f32(angle.quadrant);
    pair_f32 top = exact_sum_f32(odd ? cosine.high : sine.high, odd ? cosine.low : sine.low);
    pair_f32 bottom = exact_sum_f32(odd ? sine.high : cosine.high, odd ? sine.low : cosine.low);
    pair_f32 ratio = pair_quotient_f32(top, bottom);
    return flip_sign_f32(ratio.high + ratio.low, bits_f32(x) ^ (angle.quadrant << 31));
}
