/* To and from the bits of f64 by integer arithmetic, for a device without double. Each rounds to
 * the nearest, and to even on a tie. */
#define BITS WIDE(ulong)
#define LONGS WIDE(long)

INLINE BITS NAME(shift_rounded)(BITS value, BITS count)
{
    const BITS kept = value >> count, lost = value - (kept << count);
    return kept + AS(BITS, -(2 * lost + (kept & 1UL) > (BITS)1 << count));
}

#if FACT(RESULT, KIND) == 2
INLINE R NAME(from_double)(T bits)
{
    const BITS size = bits & 0x7fffffffffffffffUL;
    /* The exponent counts from that of the least normal f32; the leading bit then adds one. */
    const LONGS exponent = AS(LONGS, size >> 52) - 897L;
    const BITS significand = (size & 0xfffffffffffffUL) | 0x10000000000000UL;
    const BITS count = AS(BITS, clamp(29L - exponent, (LONGS)29, (LONGS)60));
    BITS narrow =
        (AS(BITS, max(exponent, (LONGS)0)) << 23) + NAME(shift_rounded)(significand, count);
    narrow = size > 0x7ff0000000000000UL ? (BITS)0x7fc00000 : min(narrow, (BITS)0x7f800000);
    return AS(R, CONVERT(WIDE(uint), narrow | (bits >> 32 & 0x80000000UL)));
}
#else
/* Of size * 2^power, which is no subnormal. */
INLINE BITS NAME(compose)(BITS size, LONGS power)
{
    const BITS zeros = clz(size);
    const BITS exponent = AS(BITS, power + 1085L) - zeros;
    const BITS bits = (exponent << 52) + NAME(shift_rounded)(size << zeros, (BITS)11);
    return size == 0UL ? (BITS)0 : bits;
}

INLINE R NAME(to_double)(T value)
{
#if IS_FLOAT
    const BITS bits = CONVERT(BITS, AS(WIDE(uint), value)), fraction = bits & 0x7fffffUL;
    const LONGS exponent = AS(LONGS, bits >> 23 & 0xffUL);
    const BITS finite = NAME(compose)(exponent == 0L ? fraction : fraction | 0x800000UL,
                                      max(exponent, (LONGS)1) - 150L);
    return (exponent == 255L ? 0x7ff0000000000000UL | fraction << 29 : finite) | bits >> 31 << 63;
#elif IS_SIGNED
    const BITS bits = AS(BITS, value);
    return NAME(compose)(value < 0L ? -bits : bits, (LONGS)0) | bits >> 63 << 63;
#else
    return NAME(compose)(value, (LONGS)0);
#endif
}
#endif
#undef BITS
#undef LONGS
