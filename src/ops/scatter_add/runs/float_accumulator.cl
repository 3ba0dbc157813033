/* What a cell of floats comes to.
 *
 * A value so large that a sum could overflow counts as 0 in its cell. It is shrunk, and added to a
 * second table, which has a last entry that tells whether it is in use. */
#define Sum Value
#include "ops/scaling/limits.cl"
#include "ops/scan/total.cl"

#define SETS_ASIDE 1

typedef struct {
    Total total, aside;
    Index count;
} Accumulator;

INLINE Accumulator accumulator_with(Total total, Index count)
{
    return (Accumulator){total, total_of(0), count};
}

INLINE Accumulator accumulator_merge(Accumulator a, Accumulator b)
{
    return (Accumulator){total_add(a.total, total_value(b.total)), a.aside, a.count + b.count};
}

RARE void set_aside(global Total *aside, Index cells, const Place *places, const Value *values)
{
    if (!total_value(aside[cells])) {
        for (Index cell = 0; cell < cells; cell++)
            aside[cell] = total_of(0);
        aside[cells] = total_of(1);
    }
    for (int lane = 0; lane < WIDTH; lane++) {
        if (places[lane] < cells)
            aside[places[lane]] = total_add(aside[places[lane]], values[lane] * SHRINK);
    }
}

/* Returns the values that are left for the cells. */
INLINE WIDE(Value) sift(global Total *aside, Index cells, WIDE(Place) places, WIDE(Value) values)
{
    const WIDE(FACT(Value, SIGNED)) is_huge = fabs(values) > GREATEST_FINITE(Value) * SHRINK;
    if (LIKELY(!ANY(is_huge)))
        return values;
    const WIDE(Value) huge = is_huge ? values : 0;
    const Place each_place[WIDTH] = {COMPONENTS(places)};
    const Value each_value[WIDTH] = {COMPONENTS(huge)};
    set_aside(aside, cells, each_place, each_value);
    return is_huge ? 0 : values;
}

INLINE void store_accumulator(HOOKS, Index cells, Index cell, Accumulator accumulator)
{
    const Value usual = total_value(accumulator.total), aside = total_value(accumulator.aside);
    store(HOOKED, 0, cell, ONLY_TOTALS && !accumulator.count ? NOTHING : usual + aside * GROW);
    if (ONLY_TOTALS)
        return;
    store(HOOKED, 0, cells + cell, (Value)accumulator.count);
    store(HOOKED, 0, 2 * cells + cell, usual * SHRINK + aside);
}
