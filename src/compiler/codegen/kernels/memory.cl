/* Moving whole vectors of T, at any alignment. */
#if CLANG_BUILTINS
typedef T NAME(Unaligned) __attribute__((aligned(sizeof(ELEMENT))));

INLINE T NAME(load)(global const ELEMENT *from)
{
    return *(global const NAME(Unaligned) *)from;
}

INLINE void NAME(store)(global ELEMENT *to, T value)
{
    *(global NAME(Unaligned) *)to = value;
}

#if LONG_RUNS && FACT(ELEMENT, SIZE) * WIDTH >= 16
/* Past the cache if `streams`, which needs 16-byte alignment. */
INLINE void NAME(stream)(global ELEMENT *to, T value, int streams)
{
    if (!streams) {
        NAME(store)(to, value);
        return;
    }
#if defined(__CLAVE_HOST)
    if ((size_t)to % MIN(sizeof(T), 64) == 0) {
        __builtin_nontemporal_store(value, (global T *)to);
        return;
    }
#endif
#pragma unroll
    for (int piece = 0; piece < sizeof(T) / 16; piece++)
        __builtin_nontemporal_store(((uint4 *)&value)[piece], (global uint4 *)to + piece);
}
#endif
#else
INLINE T NAME(load)(global const ELEMENT *from)
{
    return WIDE(vload)(0, from);
}

INLINE void NAME(store)(global ELEMENT *to, T value)
{
    WIDE(vstore)(value, 0, to);
}
#endif
