/* A cell's low word is a sum that wraps, and its high word a count. */
#include "ops/scatter_add/tiles/table.cl"

#define HAS_SUMS 1
#define HAS_PEAKS 0
#define CARRY 0

INLINE Accumulator accumulator_of(TABLE, Value value, Place place, int note)
{
    return (Accumulator){value, 1, 0};
}

INLINE void store_cell(HOOKS, TABLE, Index cell)
{
    store(HOOKED, 0, cell, (Value)sums[cell].x);
    if (!ONLY_TOTALS)
        store(HOOKED, 0, cells + cell, (Value)sums[cell].y);
}
