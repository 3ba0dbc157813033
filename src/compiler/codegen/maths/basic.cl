// The functions whose results are exact or correctly rounded.
#include "compiler/codegen/maths/common.cl"

MATHS T NAME(sqrt)(T x)
{
    return sqrt(x);
}

MATHS T NAME(fabs)(T x)
{
    return fabs(x);
}

MATHS T NAME(copysign)(T magnitude, T sign)
{
    return copysign(magnitude, sign);
}

MATHS T NAME(floor)(T x)
{
    return VECTOR_FLOOR(x);
}

MATHS T NAME(ceil)(T x)
{
    return VECTOR_CEIL(x);
}

MATHS T NAME(trunc)(T x)
{
    return VECTOR_TRUNC(x);
}

MATHS T NAME(rint)(T x)
{
    return VECTOR_RINT(x);
}

// a mod b for a, b >= 0 and a / b < 2 MANTISSA_SCALE. The rounded quotient is at most one too
// large, and the remainder is representable either way.
INLINE T NAME(short_fmod)(T a, T b)
{
    T rest = fma(-VECTOR_TRUNC(a / b), b, a);
    return a < b ? a : rest < 0.0f ? rest + b : rest;
}

// a mod b for a >= 0 and b > 0: long division by b 2^k, about MANTISSA_BITS - 1 bits of the
// quotient a round.
static __attribute__((noinline)) T NAME(long_fmod)(T a, T b)
{
    T normal = b < SMALLEST_NORMAL ? b * MANTISSA_SCALE : b;
    T fraction =
        NAME(from_bits)((NAME(bits)(normal) & ~EXPONENT_MASK) | NAME(bits)(2.0f / MANTISSA_SCALE));
    do
        a = NAME(short_fmod)(a, NAME(at_least)(b, fraction * NAME(binade)(a)));
    while (NAME(any_lane)(a >= b));
    return a;
}

MATHS T NAME(fmod)(T x, T y)
{
    T a = fabs(x), b = fabs(y);
    T rest = NAME(short_fmod)(a, b);
    MASK far = (a / b >= 2.0f * MANTISSA_SCALE) & (b > 0.0f);
    if (NAME(any_lane)(far))
        rest = far ? NAME(long_fmod)(far ? a : 0.0f, far ? b : 1.0f) : rest;
    return copysign(rest, x);
}
