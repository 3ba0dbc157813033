/* Four channels of floats, rounded to unorm8 and packed as a word for each lane. */
#ifndef HAS_PACKING
#if defined(__AVX2__)
#define HAS_PACKING 1

/* NaN becomes the least integer, and packing raises whatever is negative to zero. */
INLINE int8 levels_of(float8 channel)
{
    return __builtin_ia32_cvtps2dq256(__builtin_ia32_minps256((float8)255.0f, channel * 255.0f));
}

INLINE uint8 pack_eight(float8 red, float8 green, float8 blue, float8 alpha)
{
#define PIXELS(at) at, at + 4, at + 8, at + 12
#define HALF_OF_PIXELS(at) PIXELS(at), PIXELS(at + 1), PIXELS(at + 2), PIXELS(at + 3)
    typedef char Bytes __attribute__((vector_size(32)));
    const Bytes bytes =
        __builtin_ia32_packuswb256(__builtin_ia32_packssdw256(levels_of(red), levels_of(green)),
                                   __builtin_ia32_packssdw256(levels_of(blue), levels_of(alpha)));
    return as_uint8(__builtin_shufflevector(bytes, bytes, HALF_OF_PIXELS(0), HALF_OF_PIXELS(16)));
#undef HALF_OF_PIXELS
#undef PIXELS
}
#else
#define HAS_PACKING 0
#endif
#endif

/* `otherwise` is the same by plain arithmetic, which is dropped where this has a shorter way. */
INLINE R NAME(pack_unorm8)(T red, T green, T blue, T alpha, R otherwise)
{
#if HAS_PACKING && WIDTH == 8
    return pack_eight(red, green, blue, alpha);
#elif HAS_PACKING && WIDTH == 16
    return (R)(pack_eight(red.lo, green.lo, blue.lo, alpha.lo),
               pack_eight(red.hi, green.hi, blue.hi, alpha.hi));
#else
    return otherwise;
#endif
}
