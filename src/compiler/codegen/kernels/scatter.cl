/* Stores the first `lanes` lanes at computed offsets, of type R. */
#define SCATTER_LANE(number, component)                                                            \
    (number < lanes ? to[offsets.component] = values.component : 0)

INLINE void NAME(scatter)(global ELEMENT *to, R offsets, T values, int lanes)
{
#if LONG_RUNS
    /* A slice whose start is computed is still a run. */
    if (lanes == WIDTH && !ANY(offsets - offsets.s0 != LANE_NUMBERS(RESULT, WIDTH))) {
        JOIN(store_, T)(to + offsets.s0, values);
        return;
    }
#endif
    EACH_LANE(SCATTER_LANE);
}
