/* Moving the first `lanes` lanes of a T, `stride` apart. In a load the others repeat the last. */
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

/* The same, where an array ends. On a CPU these are loops, since a driver that inlines them would
 * lift the clamps of the unrolled form into the hot path. */
#if LONG_RUNS
typedef union {
    T all;
    ELEMENT each[WIDTH];
} NAME(Lanes);

RARE T NAME(load_part)(global const ELEMENT *from, long stride, int lanes)
{
    NAME(Lanes) elements;
#pragma unroll 1
    for (int lane = 0; lane < WIDTH; lane++)
        elements.each[lane] = from[LESSER(lane, lanes - 1) * stride];
    return elements.all;
}

RARE void NAME(store_part)(global ELEMENT *to, long stride, int lanes, T value)
{
    const NAME(Lanes) elements = {value};
#pragma unroll 1
    for (int lane = 0; lane < lanes; lane++)
        to[lane * stride] = elements.each[lane];
}
#endif
