// sin, cos and tan.
#include "compiler/codegen/maths/common.cl"
#include "compiler/codegen/maths/quarter_turns.cl"

// Up to here, three floats of pi/2 reduce an angle accurately enough.
#define HUGE_ANGLE F32_OR_F64(0x1p20f, 0x1p42)

// quadrant pi/2 + rest, with |rest| < 0.83. Only the two low bits of the quadrant count.
typedef struct {
    PAIR rest;
    UNSIGNED_T quadrant;
} NAME(Angle);

// Reduces with integers, lane by lane. Lanes not above HUGE_ANGLE come back meaningless.
static __attribute__((noinline)) NAME(Angle) NAME(reduce_huge_angle)(T x)
{
    FACT(ELEMENT, UNSIGNED) bits[WIDTH], quadrant[WIDTH];
    ELEMENT high[WIDTH], low[WIDTH];
    WIDE(vstore)(NAME(bits)(NAME(at_least)(x, HUGE_ANGLE)), 0, bits);
#pragma nounroll
    for (int lane = 0; lane < WIDTH; lane++) {
        ulong leading_one = 1ul << MANTISSA_BITS;
        ulong significand = (bits[lane] & (leading_one - 1)) | leading_one;
        int exponent = (int)((bits[lane] & EXPONENT_MASK) >> MANTISSA_BITS) - BIAS;
        exponent -= MANTISSA_BITS;
        quarter_turns turns = F32_OR_F64(short_quarter_turns(significand, exponent),
                                         long_quarter_turns(significand, exponent));
        quadrant[lane] = turns.whole;
        high[lane] = (ELEMENT)turns.fraction;
        low[lane] = (ELEMENT)(turns.fraction - (long)high[lane]);
#if !IS_F32
        low[lane] += turns.beyond * 0x1p-64;
#endif
    }
    PAIR turn = NAME(exact_sum)(WIDE(vload)(0, high) * 0x1p-62f, WIDE(vload)(0, low) * 0x1p-62f);
    PAIR rest = NAME(times_pair)(turn.high, HALF_PI_HIGH, HALF_PI_LOW);
    rest.low = NAME(fused)(turn.low, HALF_PI_HIGH, rest.low);
    rest.high += x - x; // NaN for an infinite angle
    return (NAME(Angle)){rest, WIDE(vload)(0, quadrant)};
}

// For x >= 0.
INLINE NAME(Angle) NAME(reduce_angle)(T x)
{
    T rounded = NAME(fused)(x, TWO_OVER_PI, ROUNDER);
    T minus_turns = ROUNDER - rounded;
    PAIR small = NAME(times_pair)(minus_turns, HALF_PI_LOW, HALF_PI_LOWEST);
    PAIR rest = NAME(exact_sum)(NAME(fused)(minus_turns, HALF_PI_HIGH, x), small.high);
    NAME(Angle) angle = {{rest.high, rest.low + small.low}, NAME(bits)(rounded)};

    MASK huge = x > HUGE_ANGLE;
    if (NAME(any_lane)(huge)) {
        NAME(Angle) careful = NAME(reduce_huge_angle)(x);
        angle.rest.high = huge ? careful.rest.high : angle.rest.high;
        angle.rest.low = huge ? careful.rest.low : angle.rest.low;
        angle.quadrant = huge ? careful.quadrant : angle.quadrant;
    }
    return angle;
}

INLINE PAIR NAME(reduced_sin)(PAIR x)
{
    T square = x.high * x.high;
    T bend = NAME(fused)(x.high, POLYNOMIAL(square, NAME(sin_terms)), -0.5f * x.low);
    return (PAIR){x.high, fma(square, bend, x.low)};
}

INLINE PAIR NAME(reduced_cos)(PAIR x)
{
    T square = x.high * x.high;
    T slope = -0.5f * x.high;
    T high = NAME(fused)(slope, x.high, 1.0f);
    T low = fma(-x.high, x.low, fma(slope, x.high, 1.0f - high));
    return (PAIR){high, fma(square * square, POLYNOMIAL(square, NAME(cos_terms)), low)};
}

INLINE MASK NAME(is_odd_quadrant)(UNSIGNED_T quadrant)
{
    return AS(MASK, quadrant << SIGN_POSITION) < 0;
}

INLINE T NAME(sin_in_quadrant)(PAIR rest, UNSIGNED_T quadrant)
{
    PAIR sine = NAME(reduced_sin)(rest), cosine = NAME(reduced_cos)(rest);
    T result = NAME(is_odd_quadrant)(quadrant) ? cosine.high + cosine.low : sine.high + sine.low;
    return NAME(flip_sign)(result, quadrant << (SIGN_POSITION - 1));
}

MATHS T NAME(sin)(T x)
{
    NAME(Angle) angle = NAME(reduce_angle)(fabs(x));
    return NAME(flip_sign)(NAME(sin_in_quadrant)(angle.rest, angle.quadrant), NAME(bits)(x));
}

MATHS T NAME(cos)(T x)
{
    NAME(Angle) angle = NAME(reduce_angle)(fabs(x));
    return NAME(sin_in_quadrant)(angle.rest, angle.quadrant + 1);
}

MATHS T NAME(tan)(T x)
{
    NAME(Angle) angle = NAME(reduce_angle)(fabs(x));
    PAIR sine = NAME(reduced_sin)(angle.rest), cosine = NAME(reduced_cos)(angle.rest);
    MASK odd = NAME(is_odd_quadrant)(angle.quadrant);
    PAIR top = NAME(exact_sum)(odd ? cosine.high : sine.high, odd ? cosine.low : sine.low);
    PAIR bottom = NAME(exact_sum)(odd ? sine.high : cosine.high, odd ? sine.low : cosine.low);
    PAIR ratio = NAME(pair_quotient)(top, bottom);
    return NAME(flip_sign)(ratio.high + ratio.low,
                           NAME(bits)(x) ^ (angle.quadrant << SIGN_POSITION));
}
