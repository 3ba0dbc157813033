// The f32 functions whose results are exact or correctly rounded.
#include "formula/maths/common_f32.cl"

MATHS vf32 sqrt_f32(vf32 x)
{
    return sqrt(x);
}

MATHS vf32 fabs_f32(vf32 x)
{
    return fabs(x);
}

MATHS vf32 copysign_f32(vf32 magnitude, vf32 sign)
{
    return copysign(magnitude, sign);
}

MATHS vf32 floor_f32(vf32 x)
{
    return VECTOR_FLOOR(x);
}

MATHS vf32 ceil_f32(vf32 x)
{
    return VECTOR_CEIL(x);
}

MATHS vf32 trunc_f32(vf32 x)
{
    return VECTOR_TRUNC(x);
}

MATHS vf32 rint_f32(vf32 x)
{
    return VECTOR_RINT(x);
}

// a mod b for a, b >= 0 and a / b < 2^24. The rounded quotient is at most one too large, and the
// remainder is representable either way.
INLINE vf32 short_fmod_f32(vf32 a, vf32 b)
{
    vf32 rest = fma(-VECTOR_TRUNC(a / b), b, a);
    return a < b ? a : rest < 0.0f ? rest + b : rest;
}

// a mod b for a >= 0 and b > 0: long division by b 2^k, about 22 bits of the quotient a round.
static __attribute__((noinline)) vf32 long_fmod_f32(vf32 a, vf32 b)
{
    vf32 normal = b < FLT_MIN ? b * 0x1p23f : b;
    vf32 fraction = from_bits_f32((bits_f32(normal) & ~EXPONENT_MASK_F32) | bits_f32(0x1p-22f));
    do
        a = short_fmod_f32(a, at_least_f32(b, fraction * binade_f32(a)));
    while (any_lane_f32(a >= b));
    return a;
}

MATHS vf32 fmod_f32(vf32 x, vf32 y)
{
    vf32 a = fabs(x), b = fabs(y);
    vf32 rest = short_fmod_f32(a, b);
    vi32 far = (a / b >= 0x1p24f) & (b > 0.0f);
    if (any_lane_f32(far))
        rest = far ? long_fmod_f32(far ? a : 0.0f, far ? b : 1.0f) : rest;
    return copysign(rest, x);
}
