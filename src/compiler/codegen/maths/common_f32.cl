// What the families of f32 functions share. No lane's result depends on another lane.
// An absent addend is written -0.0, because adding that, unlike 0.0, compiles to nothing.
#include "formula/maths/constants_f32.cl"
#include "formula/maths/target.cl"

#define FRACTION_BITS_F32 23
#define BIAS_F32 127
#define SIGN_MASK_F32 0x80000000u
#define EXPONENT_MASK_F32 0x7f800000u
#define INFINITY_F32 INFINITY
#define NAN_F32 NAN

// Adding this rounds a number below 2^22 to a whole one, and leaves that in the sum's low bits.
#define ROUNDER_F32 0x1.8p23f

#define POLYNOMIAL_F32(x, terms) polynomial_f32(x, terms, sizeof(terms) / sizeof(terms[0]))

// The unevaluated sum high + low, for steps that need more precision than one float has.
typedef struct {
    vf32 high, low;
} pair_f32;

INLINE vu32 bits_f32(vf32 x)
{
    return VECTOR(as_uint)(x);
}

INLINE vf32 from_bits_f32(vu32 bits)
{
    return VECTOR(as_float)(bits);
}

// Whether a comparison held in any lane. PoCL's any() branches on the lanes one by one.
INLINE bool any_lane_f32(vi32 mask)
{
#ifdef HAS_VECTOR_BUILTINS
    return __builtin_reduce_or(mask) < 0;
#else
    return any(mask);
#endif
}

// fma() that also takes scalars.
INLINE vf32 fused_f32(vf32 a, vf32 b, vf32 c)
{
    return fma(a, b, c);
}

// The two limits pass a NaN in x through, and each is one instruction, unlike fmin and fmax.
INLINE vf32 at_most_f32(vf32 x, vf32 limit)
{
    return limit < x ? limit : x;
}

INLINE vf32 at_least_f32(vf32 x, vf32 limit)
{
    return limit > x ? limit : x;
}

INLINE vf32 within_f32(vf32 x, float limit)
{
    return at_most_f32(at_least_f32(x, -limit), limit);
}

// x, negated where the top bit of `sign` is set.
INLINE vf32 flip_sign_f32(vf32 x, vu32 sign)
{
    return from_bits_f32(bits_f32(x) ^ (sign & SIGN_MASK_F32));
}

// The whole number nearest to a * b, which is below 2^22 in size.
INLINE vf32 round_product_f32(vf32 a, float b)
{
    return fused_f32(a, b, ROUNDER_F32) - ROUNDER_F32;
}

// The largest power of two not above |x|; zero for a subnormal.
INLINE vf32 binade_f32(vf32 x)
{
    return from_bits_f32(bits_f32(x) & EXPONENT_MASK_F32);
}

// 2^n for whole n, where that is a normal number.
INLINE vf32 two_to_f32(vf32 n)
{
    return from_bits_f32(bits_f32(n + (ROUNDER_F32 + BIAS_F32)) << FRACTION_BITS_F32);
}

// x 2^n for whole n, |n| <= 252. Two factors let the result overflow or fade to a subnormal.
INLINE vf32 times_two_to_f32(vf32 x, vf32 n)
{
    vu32 both = bits_f32(n + (ROUNDER_F32 + 2 * BIAS_F32));
    vu32 first = (both >> 1) << FRACTION_BITS_F32;
    vu32 second = (both << FRACTION_BITS_F32) - first;
    return x * from_bits_f32(first) * from_bits_f32(second);
}

// A positive finite number as (1 + offset) 2^exponent, with 1 + offset in [sqrt 1/2, sqrt 2).
typedef struct {
    vf32 offset, exponent;
} parts_f32;

INLINE parts_f32 take_apart_f32(vf32 x)
{
    vi32 subnormal = x < FLT_MIN;
    vu32 bits = bits_f32(x * (subnormal ? 0x1p23f : 1.0f));
    vu32 biased = (bits + (bits_f32(1.0f) - bits_f32(SQRT_HALF_F32))) >> FRACTION_BITS_F32;
    vf32 significand = from_bits_f32(bits + bits_f32(1.0f) - (biased << FRACTION_BITS_F32));
    vf32 excess = subnormal ? ROUNDER_F32 + BIAS_F32 + FRACTION_BITS_F32 : ROUNDER_F32 + BIAS_F32;
    return (parts_f32){significand - 1.0f, from_bits_f32(biased | bits_f32(ROUNDER_F32)) - excess};
}

// terms[0] + terms[1] x + ..., unrolled once inlined. Taking terms two at a time halves the chain
// of dependent steps; the first is added alone, as it decides the rounding error.
INLINE vf32 polynomial_f32(vf32 x, constant float *terms, int count)
{
    vf32 square = x * x;
    vf32 sum = count % 2 ? fused_f32(x, terms[count - 1], terms[count - 2]) : terms[count - 1];
#pragma unroll
    for (int i = count - 3 - count % 2; i > 0; i -= 2)
        sum = fma(sum, square, fused_f32(x, terms[i + 1], terms[i]));
    return fused_f32(sum, x, terms[0]);
}

// Exact when `large` is a multiple of the last place of `small`, as it is if |large| >= |small|.
INLINE pair_f32 exact_sum_f32(vf32 large, vf32 small)
{
    vf32 sum = large + small;
    return (pair_f32){sum, (large - sum) + small};
}

INLINE pair_f32 exact_product_f32(vf32 a, vf32 b)
{
    vf32 product = a * b;
    return (pair_f32){product, fma(a, b, -product)};
}

// x (high + low)
INLINE pair_f32 times_pair_f32(vf32 x, vf32 high, vf32 low)
{
    pair_f32 product = exact_product_f32(x, high);
    return (pair_f32){product.high, fma(x, low, product.low)};
}

// Each low part must be within a few last places of its high part.
INLINE pair_f32 pair_quotient_f32(pair_f32 top, pair_f32 bottom)
{
    vf32 inverse = 1.0f / bottom.high;
    vf32 quotient = top.high * inverse;
    vf32 rest = fma(-quotient, bottom.high, top.high) + fma(-quotient, bottom.low, top.low);
    return (pair_f32){quotient, rest * inverse};
}

INLINE pair_f32 pair_root_f32(pair_f32 x)
{
    vf32 root = sqrt(x.high);
    vf32 rest = fma(-root, root, x.high) + x.low;
    return (pair_f32){root, rest / at_least_f32(root + root, FLT_MIN)};
}
