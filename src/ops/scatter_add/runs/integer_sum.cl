/* A cell is a sum that wraps, and a count. */
typedef struct {
    ulong2 sum_and_count;
} Cell;
typedef ulong2 Accumulator, Total;

#define add_to_cell(cell, total, value) ((cell)->sum_and_count += (ulong2)((ulong)(value), 1))
#define accumulator_of(cell, total) ((cell).sum_and_count)
#define accumulator_merge(a, b) ((a) + (b))

INLINE void store_accumulator(HOOKS, Index cells, Index cell, Accumulator accumulator)
{
    store(HOOKED, 0, cell, (Value)accumulator.x);
    if (!ONLY_TOTALS)
        store(HOOKED, 0, cells + cell, (Value)accumulator.y);
}
