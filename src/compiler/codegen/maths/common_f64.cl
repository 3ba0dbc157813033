// What the families of f64 functions share. No lane's result depends on another lane.
// An absent addend is written -0.0, because adding that, unlike 0.0, compiles to nothing.
#include "formula/maths/constants_f64.cl"
#include "formula/maths/target.cl"

#define FRACTION_BITS_F64 52
#define BIAS_F64 1023
#define SIGN_MASK_F64 0x8000000000000000ul
#define EXPONENT_MASK_F64 0x7ff0000000000000ul
#define INFINITY_F64 ((double)INFINITY)
#define NAN_F64 ((double)NAN)

// Adding this rounds a number below 2^51 to a whole one, and leaves that in the sum's low bits.
#define ROUNDER_F64 0x1.8p52

#define POLYNOMIAL_F64(x, terms) polynomial_f64(x, terms, sizeof(terms) / sizeof(terms[0]))

// The unevaluated sum high + low, for steps that need more precision than one float has.
typedef struct {
    vf64 high, low;
} pair_f64;

INLINE vu64 bits_f64(vf64 x)
{
    return VECTOR(as_ulong)(x);
}

INLINE vf64 from_bits_f64(vu64 bits)
{
    return VECTOR(as_double)(bits);
}

// Whether a comparison held in any lane. PoCL's any() branches on the lanes one by one.
INLINE bool any_lane_f64(vi64 mask)
{
#ifdef HAS_VECTOR_BUILTINS
    return __builtin_reduce_or(mask) < 0;
#else
    return any(mask);
#endif
}

// fma() that also takes scalars.
INLINE vf64 fused_f64(vf64 a, vf64 b, vf64 c)
{
    return fma(a, b, c);
}

// The two limits pass a NaN in x through, and each is one instruction, unlike fmin and fmax.
INLINE vf64 at_most_f64(vf64 x, vf64 limit)
{
    return limit < x ? limit : x;
}

INLINE vf64 at_least_f64(vf64 x, vf64 limit)
{
    return limit > x ? limit : x;
}

INLINE vf64 within_f64(vf64 x, double limit)
{
    return at_most_f64(at_least_f64(x, -limit), limit);
}

// x, negated where the top bit of `sign` is set.
INLINE vf64 flip_sign_f64(vf64 x, vu64 sign)
{
    return from_bits_f64(bits_f64(x) ^ (sign & SIGN_MASK_F64));
}

// The whole number nearest to a * b, which is below 2^51 in size.
INLINE vf64 round_product_f64(vf64 a, double b)
{
    return fused_f64(a, b, ROUNDER_F64) - ROUNDER_F64;
}

// The largest power of two not above |x|; zero for a subnormal.
INLINE vf64 binade_f64(vf64 x)
{
    return from_bits_f64(bits_f64(x) & EXPONENT_MASK_F64);
}

// 2^n for whole n, where that is a normal number.
INLINE vf64 two_to_f64(vf64 n)
{
    return from_bits_f64(bits_f64(n + (ROUNDER_F64 + BIAS_F64)) << FRACTION_BITS_F64);
}

// x 2^n for whole n, |n| <= 2044. Two factors let the result overflow or fade to a subnormal.
INLINE vf64 times_two_to_f64(vf64 x, vf64 n)
{
    vu64 both = bits_f64(n + (ROUNDER_F64 + 2 * BIAS_F64));
    vu64 first = (both >> 1) << FRACTION_BITS_F64;
    vu64 second = (both << FRACTION_BITS_F64) - first;
    return x * from_bits_f64(first) * from_bits_f64(second);
}

// A positive finite number as (1 + offset) 2^exponent, with 1 + offset in [sqrt 1/2, sqrt 2).
typedef struct {
    vf64 offset, exponent;
} parts_f64;

INLINE parts_f64 take_apart_f64(vf64 x)
{
    vi64 subnormal = x < DBL_MIN;
    vu64 bits = bits_f64(x * (subnormal ? 0x1p52 : 1.0));
    vu64 biased = (bits + (bits_f64(1.0) - bits_f64(SQRT_HALF_F64))) >> FRACTION_BITS_F64;
    vf64 significand = from_bits_f64(bits + bits_f64(1.0) - (biased << FRACTION_BITS_F64));
    vf64 excess = subnormal ? ROUNDER_F64 + BIAS_F64 + FRACTION_BITS_F64 : ROUNDER_F64 + BIAS_F64;
    return (parts_f64){significand - 1.0, from_bits_f64(biased | bits_f64(ROUNDER_F64)) - excess};
}

// terms[0] + terms[1] x + ..., unrolled once inlined. Taking terms two at a time halves the chain
// of dependent steps; the first is added alone, as it decides the rounding error.
INLINE vf64 polynomial_f64(vf64 x, constant double *terms, int count)
{
    vf64 square = x * x;
    vf64 sum = count % 2 ? fused_f64(x, terms[count - 1], terms[count - 2]) : terms[count - 1];
#pragma unroll
    for (int i = count - 3 - count % 2; i > 0; i -= 2)
        sum = fma(sum, square, fused_f64(x, terms[i + 1], terms[i]));
    return fused_f64(sum, x, terms[0]);
}

// Exact when `large` is a multiple of the last place of `small`, as it is if |large| >= |small|.
INLINE pair_f64 exact_sum_f64(vf64 large, vf64 small)
{
    vf64 sum = large + small;
    return (pair_f64){sum, (large - sum) + small};
}

INLINE pair_f64 exact_product_f64(vf64 a, vf64 b)
{
    vf64 product = a * b;
    return (pair_f64){product, fma(a, b, -product)};
}

// x (high + low)
INLINE pair_f64 times_pair_f64(vf64 x, vf64 high, vf64 low)
{
    pair_f64 product = exact_product_f64(x, high);
    return (pair_f64){product.high, fma(x, low, product.low)};
}

// Each low part must be within a few last places of its high part.
INLINE pair_f64 pair_quotient_f64(pair_f64 top, pair_f64 bottom)
{
    vf64 inverse = 1.0 / bottom.high;
    vf64 quotient = top.high * inverse;
    vf64 rest = fma(-quotient, bottom.high, top.high) + fma(-quotient, bottom.low, top.low);
    return (pair_f64){quotient, rest * inverse};
}

INLINE pair_f64 pair_root_f64(pair_f64 x)
{
    vf64 root = sqrt(x.high);
    vf64 rest = fma(-root, root, x.high) + x.low;
    return (pair_f64){root, rest / at_least_f64(root + root, DBL_MIN)};
}
