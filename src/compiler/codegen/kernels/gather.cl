/* Elements at computed offsets, of type R. */
#define GATHER_LANE(number, component) from[offsets.component]

INLINE T NAME(gather)(global const ELEMENT *from, R offsets)
{
#if LONG_RUNS
    /* Away from their seams, roll, pad and concat read a run or one element. */
    const R steps = offsets - offsets.s0;
    if (!ANY(steps != LANE_NUMBERS(RESULT, WIDTH)))
        return JOIN(load_, T)(from + offsets.s0);
    if (!ANY(steps != 0))
        return (T)(from[offsets.s0]);
#endif
    return (T)(EACH_LANE(GATHER_LANE));
}
