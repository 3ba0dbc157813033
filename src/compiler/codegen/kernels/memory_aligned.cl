/* Moving whole vectors of T that are aligned to their size. */

#if defined(__CLAVE_PTX)
#define ALIGNED_AT __aligned
#else
#define ALIGNED_AT
#endif

/* Narrow elements move as words, or a GPU would take them four at a time. */
#if FACT(ELEMENT, SIZE) < 4 && FACT(ELEMENT, SIZE) * WIDTH == 16
#define WORDS uint4
#elif FACT(ELEMENT, SIZE) < 4 && FACT(ELEMENT, SIZE) * WIDTH == 8
#define WORDS uint2
#else
#define WORDS T
#endif

INLINE T NAME(load_aligned)(global const ELEMENT *from)
{
    return AS(T, *(global const WORDS *)ALIGNED_AT(from));
}

INLINE void NAME(store_aligned)(global ELEMENT *to, T value)
{
    *(global WORDS *)ALIGNED_AT(to) = AS(WORDS, value);
}
#undef WORDS
