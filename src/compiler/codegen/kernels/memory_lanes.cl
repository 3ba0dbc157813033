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

RARE T NAME(load_part)(global const ELEMENT *from, long stride, int lanes)
{
    const volatile int count = lanes;
    return NAME(load_lanes)(from, stride, count);
}

RARE void NAME(store_part)(global ELEMENT *to, long stride, int lanes, T value)
{
    const NAME(Lanes) elements = {value};
#pragma unroll 1
    for (int lane = 0; lane < lanes; lane++)
        to[lane * stride] = elements.each[lane];
}
#endif
