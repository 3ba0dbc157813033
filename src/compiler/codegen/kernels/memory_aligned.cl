/* Moving whole vectors of T that are aligned to their size. */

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
    return AS(T, *(global const WORDS *)from);
}

INLINE void NAME(store_aligned)(global ELEMENT *to, T value)
{
    *(global WORDS *)to = AS(WORDS, value);
}
#undef WORDS
