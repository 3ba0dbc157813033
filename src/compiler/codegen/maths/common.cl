// What the families of functions share. Each file is a template, pasted once for each precision:
// SUFFIX is f32 or f64, and T a vector of such floats. No lane's result depends on another lane.
// Literals outside F32_OR_F64 must be exact as floats, so that they serve both.
// An absent addend is written -0.0, because adding that, unlike 0.0, compiles to nothing.
#include "compiler/codegen/maths/target.cl"

#define IS_F32 (FACT(ELEMENT, SIZE) == 4)
#define F32_OR_F64(narrow, wide) JOIN(PICK_, SUFFIX)(narrow, wide)
#define PICK_f32(narrow, wide) (narrow)
#define PICK_f64(narrow, wide) (wide)
#include "compiler/codegen/maths/constants.cl"

#define UNSIGNED_T WIDE(FACT(ELEMENT, UNSIGNED))
#define MANTISSA_BITS F32_OR_F64(23, 52)
#define BIAS F32_OR_F64(127, 1023)
#define SIGN_POSITION F32_OR_F64(31, 63)
#define SIGN_MASK F32_OR_F64(0x80000000u, 0x8000000000000000ul)
#define EXPONENT_MASK F32_OR_F64(0x7f800000u, 0x7ff0000000000000ul)
#define SMALLEST_NORMAL F32_OR_F64(FLT_MIN, DBL_MIN)
#define LARGEST_FINITE F32_OR_F64(FLT_MAX, DBL_MAX)
#define MANTISSA_SCALE F32_OR_F64(0x1p23f, 0x1p52) // 2^MANTISSA_BITS

// Adding this rounds a number below MANTISSA_SCALE / 2 to a whole one, and leaves that in the sum's
// low bits.
#define ROUNDER F32_OR_F64(0x1.8p23f, 0x1.8p52)

#define POLYNOMIAL(x, terms) NAME(polynomial)(x, terms, sizeof(terms) / sizeof(terms[0]))

// The unevaluated sum high + low, for steps that need more precision than one float has.
typedef struct {
    T high, low;
} NAME(Pair);
#define PAIR NAME(Pair)

INLINE UNSIGNED_T NAME(bits)(T x)
{
    return AS(UNSIGNED_T, x);
}

INLINE T NAME(from_bits)(UNSIGNED_T bits)
{
    return AS(T, bits);
}

// Whether a comparison held in any lane. PoCL's any() branches on the lanes one by one.
INLINE bool NAME(any_lane)(MASK mask)
{
#ifdef HAS_VECTOR_BUILTINS
    return __builtin_reduce_or(mask) < 0;
#elif !LONG_RUNS
#define IS_SET(number, component) is_set |= mask.component < 0
    bool is_set = false;
    EACH_LANE(IS_SET);
    return is_set;
#else
    return any(mask);
#endif
}

// fma() that also takes scalars.
INLINE T NAME(fused)(T a, T b, T c)
{
    return fma(a, b, c);
}

// The two limits pass a NaN in x through, and each is one instruction, unlike fmin and fmax.
INLINE T NAME(at_most)(T x, T limit)
{
    return limit < x ? limit : x;
}

INLINE T NAME(at_least)(T x, T limit)
{
    return limit > x ? limit : x;
}

INLINE T NAME(within)(T x, ELEMENT limit)
{
    return NAME(at_most)(NAME(at_least)(x, -limit), limit);
}

// x, negated where the top bit of `sign` is set.
INLINE T NAME(flip_sign)(T x, UNSIGNED_T sign)
{
    return NAME(from_bits)(NAME(bits)(x) ^ (sign & SIGN_MASK));
}

// The whole number nearest to a * b, which is below MANTISSA_SCALE / 2 in size.
INLINE T NAME(round_product)(T a, ELEMENT b)
{
    return NAME(fused)(a, b, ROUNDER) - ROUNDER;
}

// The largest power of two not above |x|; zero for a subnormal.
INLINE T NAME(binade)(T x)
{
    return NAME(from_bits)(NAME(bits)(x) & EXPONENT_MASK);
}

// 2^n for whole n, where that is a normal number.
INLINE T NAME(two_to)(T n)
{
    return NAME(from_bits)(NAME(bits)(n + (ROUNDER + BIAS)) << MANTISSA_BITS);
}

// x 2^n for whole n, |n| <= 2 (BIAS - 1). Two factors let the result overflow or fade to a
// subnormal.
INLINE T NAME(times_two_to)(T x, T n)
{
    UNSIGNED_T both = NAME(bits)(n + (ROUNDER + 2 * BIAS));
    UNSIGNED_T first = (both >> 1) << MANTISSA_BITS;
    UNSIGNED_T second = (both << MANTISSA_BITS) - first;
    return x * NAME(from_bits)(first) * NAME(from_bits)(second);
}

// A positive finite number as (1 + offset) 2^exponent, with 1 + offset in [sqrt 1/2, sqrt 2).
typedef struct {
    T offset, exponent;
} NAME(Parts);

INLINE NAME(Parts) NAME(take_apart)(T x)
{
    MASK subnormal = x < SMALLEST_NORMAL;
    UNSIGNED_T bits = NAME(bits)(x * (subnormal ? (T)MANTISSA_SCALE : (T)1.0f));
    UNSIGNED_T biased = (bits + (NAME(bits)(1.0f) - NAME(bits)(SQRT_HALF))) >> MANTISSA_BITS;
    T significand = NAME(from_bits)(bits + NAME(bits)(1.0f) - (biased << MANTISSA_BITS));
    T excess = subnormal ? ROUNDER + BIAS + MANTISSA_BITS : ROUNDER + BIAS;
    return (NAME(Parts)){significand - 1.0f,
                         NAME(from_bits)(biased | NAME(bits)(ROUNDER)) - excess};
}

// terms[0] + terms[1] x + ..., unrolled once inlined. Taking terms two at a time halves the chain
// of dependent steps; the first is added alone, as it decides the rounding error.
INLINE T NAME(polynomial)(T x, constant ELEMENT *terms, int count)
{
    T square = x * x;
    T sum = count % 2 ? NAME(fused)(x, terms[count - 1], terms[count - 2]) : terms[count - 1];
#pragma unroll
    for (int i = count - 3 - count % 2; i > 0; i -= 2)
        sum = fma(sum, square, NAME(fused)(x, terms[i + 1], terms[i]));
    return NAME(fused)(sum, x, terms[0]);
}

// Exact when `large` is a multiple of the last place of `small`, as it is if |large| >= |small|.
INLINE PAIR NAME(exact_sum)(T large, T small)
{
    T sum = large + small;
    return (PAIR){sum, (large - sum) + small};
}

INLINE PAIR NAME(exact_product)(T a, T b)
{
    T product = a * b;
    return (PAIR){product, fma(a, b, -product)};
}

// x (high + low)
INLINE PAIR NAME(times_pair)(T x, T high, T low)
{
    PAIR product = NAME(exact_product)(x, high);
    return (PAIR){product.high, fma(x, low, product.low)};
}

// Each low part must be within a few last places of its high part.
INLINE PAIR NAME(pair_quotient)(PAIR top, PAIR bottom)
{
#if IS_F32 && CLANG_BUILTINS && !LONG_RUNS
    T inverse = native_recip(bottom.high); // NVIDIA's is within a last place
#else
    T inverse = 1.0f / bottom.high;
#endif
    T quotient = top.high * inverse;
    T rest = fma(-quotient, bottom.high, top.high) + fma(-quotient, bottom.low, top.low);
    return (PAIR){quotient, rest * inverse};
}

INLINE PAIR NAME(pair_root)(PAIR x)
{
    T root = sqrt(x.high);
    T rest = fma(-root, root, x.high) + x.low;
    return (PAIR){root, rest / NAME(at_least)(root + root, SMALLEST_NORMAL)};
}
