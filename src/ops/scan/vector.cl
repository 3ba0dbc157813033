/* Running sums within one vector. */
#include "ops/scan/total.cl"

typedef WIDE(Sum) Sums;

/* Lanes past the end of the row add nothing. */
INLINE Sums load_padded(HOOKS, Index row, Index at)
{
    if (at >= length)
        return NOTHING;
    const int lanes = MIN(length - at, WIDTH);
    const Sums values = load(HOOKED, row, at, lanes);
    return LANE_NUMBERS(FACT(Sum, SIGNED), WIDTH) < (FACT(Sum, SIGNED))lanes ? values
                                                                             : (Sums)NOTHING;
}

/* In blocks that double, the upper half gains the last of the lower. */
#define LAST_OF_LOWER_HALF(lane, component)                                                        \
    (lane / span % 2 ? each[lane / span * span - 1] : NOTHING)

INLINE Sums scan_vector(Sums values)
{
#pragma unroll
    for (int span = 1; span < WIDTH; span *= 2) {
        const Sum each[WIDTH] = {COMPONENTS(values)};
        values += (Sums)(EACH_LANE(LAST_OF_LOWER_HALF));
    }
    return values;
}

INLINE Sum last_lane(Sums values)
{
    const Sum each[WIDTH] = {COMPONENTS(values)};
    return each[WIDTH - 1];
}
