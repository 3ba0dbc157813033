/* Moving the first `lanes` lanes of a T, `stride` apart. In a load the others repeat the last. */
#define LOAD_LANE(number, component) from[MIN(number, lanes - 1) * stride]
#define STORE_LANE(number, component) (number < lanes ? to[number * stride] = value.component : 0)

INLINE T NAME(load_lanes)(global const ELEMENT *from, long stride, int lanes)
{
    return (T)(EACH_LANE(LOAD_LANE));
}

INLINE void NAME(store_lanes)(global ELEMENT *to, long stride, int lanes, T value)
{
    EACH_LANE(STORE_LANE);
}

/* The same, where an array ends. A CPU's driver that inlines these would lift the clamps of the
 * unrolled form into the hot path; `volatile` stops that in the one, and a loop in the other. */
#if LONG_RUNS
typedef union {
    T all;
    ELEMENT each[WIDTH];
} NAME(Lanes);

RARE T NAME(load_part_slowly)(global const ELEMENT *from, long stride, int lanes)
{
    const volatile int count = lanes;
    return NAME(load_lanes)(from, stride, count);
}

RARE void NAME(store_part_slowly)(global ELEMENT *to, long stride, int lanes, T value)
{
    const NAME(Lanes) elements = {value};
#pragma unroll 1
    for (int lane = 0; lane < lanes; lane++)
        to[lane * stride] = elements.each[lane];
}

#if FACT(ELEMENT, SIZE) * WIDTH >= 16 &&                                                           \
    (defined(__MASKS_ALL) || (defined(__CLAVE_HOST) && FACT(ELEMENT, SIZE) >= 4))
#define FIRST_LANES (LANE_NUMBERS(FACT(ELEMENT, SIGNED), WIDTH) < (FACT(ELEMENT, SIGNED))lanes)

INLINE T NAME(load_run)(global const ELEMENT *from, int lanes)
{
    return FIRST_LANES ? AS(T, __masked_load(from, FIRST_LANES)) : (T)from[lanes - 1];
}
#elif CLANG_BUILTINS && defined(__AVX2__) && FACT(ELEMENT, SIZE) >= 4 &&                           \
    FACT(ELEMENT, SIZE) * WIDTH >= 32
/* AVX2 can mask the words of a load. */
#define EACH_PIECE(piece) _Pragma("unroll") for (int piece = 0; piece < sizeof(T) / 32; piece++)
#define PIECE_MASK(piece) (LANE_NUMBERS(int, 8) < lanes * (FACT(ELEMENT, SIZE) / 4) - 8 * piece)

INLINE T NAME(load_run)(global const ELEMENT *from, int lanes)
{
    union {
        T all;
        int8 pieces[sizeof(T) / 32];
    } value = {(T)from[lanes - 1]};
    EACH_PIECE (piece)
        value.pieces[piece] =
            PIECE_MASK(piece)
                ? __builtin_ia32_maskloadd256((const int8 *)(size_t)from + piece, PIECE_MASK(piece))
                : value.pieces[piece];
    return value.all;
}
#else
INLINE T NAME(load_run)(global const ELEMENT *from, int lanes)
{
    return NAME(load_part_slowly)(from, 1, lanes);
}
#endif

INLINE void NAME(store_run)(global ELEMENT *to, int lanes, T value)
{
#if defined(__MASKS_ALL) && FACT(ELEMENT, SIZE) * WIDTH >= 16
    __masked_store(to, FIRST_LANES, value);
#elif CLANG_BUILTINS && (defined(__AVX2__) || defined(__CLAVE_HOST)) &&                            \
    FACT(ELEMENT, SIZE) >= 4 && FACT(ELEMENT, SIZE) * WIDTH >= 32
    /* AVX2's masked store takes twenty cycles on AMD's processors. */
    const ELEMENT *from = (const ELEMENT *)&value;
#pragma unroll
    for (int count = WIDTH; count > 0; count /= 2) {
        if (lanes & count) {
            __builtin_memcpy(to, from, count * sizeof(ELEMENT));
            to += count, from += count;
        }
    }
#else
    NAME(store_part_slowly)(to, 1, lanes, value);
#endif
}

INLINE T NAME(load_part)(global const ELEMENT *from, long stride, int lanes)
{
    return stride == 1 ? NAME(load_run)(from, lanes) : NAME(load_part_slowly)(from, stride, lanes);
}

INLINE void NAME(store_part)(global ELEMENT *to, long stride, int lanes, T value)
{
    if (stride == 1)
        NAME(store_run)(to, lanes, value);
    else
        NAME(store_part_slowly)(to, stride, lanes, value);
}
#endif
