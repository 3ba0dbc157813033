/* What a cell of floats comes to. */
#define Sum Value
#include "ops/scan/total.cl"

typedef struct {
    Total total;
    Index count;
} Tally;

INLINE Tally tally_merge(Tally a, Tally b)
{
    return (Tally){total_merge(a.total, b.total), a.count + b.count};
}

INLINE void store_tally(HOOKS, Index cells, Index cell, Tally tally)
{
    store(HOOKED, 0, cell, total_value(tally.total));
    store(HOOKED, 0, cells + cell, (Value)tally.count);
}
