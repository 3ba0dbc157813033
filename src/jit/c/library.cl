/* The part of OpenCL C's library that Clave's kernels use, beyond what builtins.c has.
 * A parameter that is `auto` takes any type, and a result that is has the first parameter's. */
typedef ulong size_t, uintptr_t;
typedef long ptrdiff_t, intptr_t;

#define __kernel kernel
#define __global global
#define __local local
#define __constant constant
#define __has_builtin(name) 0
#define __builtin_expect(value, expected) (value)
#define __builtin_ctzl(word) ((int)popcount(~(word) & ((word)-1)))
#define true 1
#define false 0

#define CHAR_MIN (-128)
#define CHAR_MAX 127
#define UCHAR_MAX 255
#define SHRT_MIN (-32768)
#define SHRT_MAX 32767
#define USHRT_MAX 65535
#define INT_MIN (-2147483647 - 1)
#define INT_MAX 2147483647
#define UINT_MAX 0xffffffff
#define LONG_MIN (-0x7fffffffffffffffL - 1)
#define LONG_MAX 0x7fffffffffffffffL
#define ULONG_MAX 0xffffffffffffffffUL
#define INFINITY as_float(0x7f800000)
#define NAN as_float(0x7fffffff)
#define M_PI_F 0x1.921fb6p1f
#define FLT_MIN 0x1p-126f
#define FLT_MAX 0x1.fffffep127f
#define FLT_EPSILON 0x1p-23f
#define DBL_MIN 0x1p-1022
#define DBL_MAX 0x1.fffffffffffffp1023
#define DBL_EPSILON 0x1p-52

#define get_group_id(axis) (__work_item()[0])
#define get_num_groups(axis) (__work_item()[1])
#define get_global_id(axis) (get_group_id(axis) * get_local_size(axis) + get_local_id(axis))
#define get_global_size(axis) (get_num_groups(axis) * get_local_size(axis))
#if defined(__CLAVE_HOST)
#define get_local_id(axis) ((size_t)0)
#define get_local_size(axis) ((size_t)1)
#define barrier(fences)
#else
#define get_local_id(axis) (__work_item()[-1])
#define get_local_size(axis) (__work_item()[-2])
#define barrier(fences) __barrier()
#endif

#define __AS_LIKE(x, bits) __builtin_astype(bits, __typeof__(x))
#define __LIKE(x, number) ((__typeof__(x))(number))
#define __LANE_BITS(x) ((int)sizeof(x) * 8 / vec_step(x))
#define __SIGN(x) __signed(__LIKE(x, -0.0f))
#define __IS_SINGLE(x) (__LANE_BITS(x) == 32)
#define __FRACTION_BITS(x) (__IS_SINGLE(x) ? 23 : 52)
#define __BIAS(x) (__IS_SINGLE(x) ? 127 : 1023)

#define all(mask) (!any(~(mask)))
#define isnan(x) ((x) != (x))
#define isinf(x) (fabs(x) == INFINITY)
#define isfinite(x) (fabs(x) < INFINITY)
#define abs(x) __unsigned(__magnitude(x))
#define upsample(high, low) (__widened(high) << __LANE_BITS(low) | __widened(low))

auto fabs(auto x)
{
    return __AS_LIKE(x, __signed(x) & ~__SIGN(x));
}

auto copysign(auto x, auto y)
{
    return __AS_LIKE(x, __signed(fabs(x)) | (__signed(__LIKE(x, y)) & __SIGN(x)));
}

auto fmin(auto x, auto y)
{
    return x != x ? y : min(y, x);
}

auto fmax(auto x, auto y)
{
    return x != x ? y : max(y, x);
}

auto clamp(auto x, auto least, auto most)
{
    return min(max(x, least), most);
}

auto __magnitude(auto x)
{
    return max(x, __LIKE(x, -x));
}

auto rotate(auto x, auto count)
{
    int last = __LANE_BITS(x) - 1;
    auto bits = __unsigned(x), by = __unsigned(__LIKE(x, count));
    return __AS_LIKE(x, __LIKE(bits, bits << (by & last) | bits >> (-by & last)));
}

auto mul_hi(auto x, auto y)
{
    if (__LANE_BITS(x) < 64)
        return __builtin_convertvector(__widened(x) * __widened(y) >> __LANE_BITS(x),
                                       __typeof__(x));
    auto high = __multiply_high(x, y);
    return high - (x < 0 ? y : 0) - (y < 0 ? x : 0);
}

/* Of unsigned numbers. */
auto add_sat(auto x, auto y)
{
    return x + min(y, __LIKE(y, ~x));
}

auto nextafter(auto x, auto y)
{
    auto bits = __signed(x), one = __LIKE(bits, 1);
    auto moved = __AS_LIKE(x, (x < y) == (x > 0) ? bits + one : bits - one);
    moved = x == 0 ? copysign(__AS_LIKE(x, one), y) : moved;
    return x == y ? y : x != x || y != y ? x + y : moved;
}

/* The rest take scalars. */

auto __power_of_two(auto x, int exponent)
{
    return __AS_LIKE(x, __LIKE(__signed(x), exponent + __BIAS(x)) << __FRACTION_BITS(x));
}

/* In steps of which only the last can round. */
auto ldexp(auto x, int exponent)
{
    int up = __BIAS(x), down = __FRACTION_BITS(x) + 2 - __BIAS(x);
#pragma unroll 1
    for (int step = 0; step < 2 && (exponent > up || exponent <= -up); step++) {
        x *= __power_of_two(x, exponent > 0 ? up : down);
        exponent -= exponent > 0 ? up : down;
    }
    return x * __power_of_two(x, clamp(exponent, 1 - up, up));
}

int ilogb(auto x)
{
    auto bits = __signed(fabs(x));
    if (!bits || !isfinite(x))
        return bits ? INT_MAX : INT_MIN;
    int field = bits >> __FRACTION_BITS(x);
    return (field ? field : __LANE_BITS(x) - __FRACTION_BITS(x) - (int)clz(bits)) - __BIAS(x);
}

#if defined(__CLAVE_HOST)
#define __ATOMIC(name, formula)                                                                    \
    uint name(auto place, auto value)                                                              \
    {                                                                                              \
        auto old = *place, given = __LIKE(old, value);                                             \
        while (atomic_cmpxchg(place, old, formula) != old)                                         \
            old = *place;                                                                          \
        return old;                                                                                \
    }
__ATOMIC(atomic_add, old + given)
__ATOMIC(atomic_or, old | given)
__ATOMIC(atomic_min, min(old, given))
__ATOMIC(atomic_max, max(old, given))
#else
#define atomic_add __fetch_add
#endif
#define atomic_inc(place) atomic_add(place, 1)
