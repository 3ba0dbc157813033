// The f64 functions whose results are exact or correctly rounded.
#include "formula/maths/common_f64.cl"

MATHS vf64 sqrt_f64(vf64 x)
{
    return sqrt(x);
}

MATHS vf64 fabs_f64(vf64 x)
{
    return fabs(x);
}

MATHS vf64 copysign_f64(vf64 magnitude, vf64 sign)
{
    return copysign(magnitude, sign);
}

MATHS vf64 floor_f64(vf64 x)
{
    return VECTOR_FLOOR(x);
}

MATHS vf64 ceil_f64(vf64 x)
{
    return VECTOR_CEIL(x);
}

MATHS vf64 trunc_f64(vf64 x)
{
    return VECTOR_TRUNC(x);
}

MATHS vf64 rint_f64(vf64 x)
{
    return VECTOR_RINT(x);
}

// a mod b for a, b >= 0 and a / b < 2^53. The rounded quotient is at most one too large, and the
// remainder is representable either way.
INLINE vf64 short_fmod_f64(vf64 a, vf64 b)
{
    vf64 rest = fma(-VECTOR_TRUNC(a / b), b, a);
    return a < b ? a : rest < 0.0 ? rest + b : rest;
}

// a mod b for a >= 0 and b > 0: long division by b 2^k, about 51 bits of the quotient a round.
static __attribute__((noinline)) vf64 long_fmod_f64(vf64 a, vf64 b)
{
    vf64 normal = b < DBL_MIN ? b * 0x1p52 : b;
    vf64 fraction = from_bits_f64((bits_f64(normal) & ~EXPONENT_MASK_F64) | bits_f64(0x1p-51));
    do
        a = short_fmod_f64(a, at_least_f64(b, fraction * binade_f64(a)));
    while (any_lane_f64(a >= b));
    return a;
}

MATHS vf64 fmod_f64(vf64 x, vf64 y)
{
    vf64 a = fabs(x), b = fabs(y);
    vf64 rest = short_fmod_f64(a, b);
    vi64 far = (a / b >= 0x1p53) & (b > 0.0);
    if (any_lane_f64(far))
        rest = far ? long_fmod_f64(far ? a : 0.0, far ? b : 1.0) : rest;
    return copysign(rest, x);
}
