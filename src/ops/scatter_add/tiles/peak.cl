/* A cell is the greatest value. Only 32-bit atomics are portable, so of wider values one round
 * finds the upper half, and another the lower half among those that have it. */
#include "ops/scatter_add/tiles/table.cl"

#define HAS_SUMS 0
#define HAS_PEAKS 1
#define CARRY 0
#define IS_WIDE (FACT(Value, SIZE) == 8)

INLINE Tally tally_of(TABLE, Value value, Place place, int note)
{
    const uint upper = (ulong)value >> 32;
    if (IS_WIDE && round == 0)
        return (Tally){0, 0, upper};
    return (Tally){0, 0, !IS_WIDE || upper == peaks[place] ? (uint)value : 0};
}

INLINE void store_cell(HOOKS, TABLE, Index cell)
{
    const ulong peak = peaks[cell];
    store(HOOKED, 0, cell, IS_WIDE ? peak << 32 | peaks[(size_t)cells + cell] : peak);
}
