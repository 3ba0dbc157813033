/* Moving vectors of T. */
#if CLANG_BUILTINS
typedef T NAME(Unaligned) __attribute__((aligned(1)));

INLINE T NAME(load)(global const ELEMENT *from)
{
    return *(global const NAME(Unaligned) *)from;
}

INLINE void NAME(store)(global ELEMENT *to, T value)
{
    *(global NAME(Unaligned) *)to = value;
}

#if FACT(ELEMENT, SIZE) * WIDTH >= 16
/* Past the cache if `streams`, which needs 16-byte alignment. The empty statements of assembly
 * keep the compiler from merging the two branches into plain stores. */
INLINE void NAME(stream)(global ELEMENT *to, T value, int streams)
{
    if (!streams) {
        NAME(store)(to, value);
        return;
    }
    __asm__ volatile("");
#pragma unroll
    for (int piece = 0; piece < sizeof(T) / 16; piece++)
        __builtin_nontemporal_store(((uint4 *)&value)[piece], (global uint4 *)to + piece);
    __asm__ volatile("");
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

/* The first `lanes` lanes, `stride` apart. In a load the others repeat the last. */
#define LOAD_LANE(number, component) from[LESSER(number, lanes - 1) * stride]
#define STORE_LANE(number, component) (number < lanes ? to[number * stride] = value.component : 0)

INLINE T NAME(load_lanes)(global const ELEMENT *from, long stride, int lanes)
{
    return (T)(EACH_LANE(LOAD_LANE));
}

INLINE void NAME(store_lanes)(global ELEMENT *to, long stride, int lanes, T value)
{
    EACH_LANE(STORE_LANE);
}

RARE T NAME(load_part)(global const ELEMENT *from, long stride, int lanes)
{
    return NAME(load_lanes)(from, stride, lanes);
}

RARE void NAME(store_part)(global ELEMENT *to, long stride, int lanes, T value)
{
    NAME(store_lanes)(to, stride, lanes, value);
}
