/* A cell is the greatest value so far. */
typedef Value Cell, Accumulator, Total;

INLINE Accumulator accumulator_merge(Accumulator a, Accumulator b)
{
    return a < b ? b : a;
}

#define add_to_cell(cell, total, value) (*(cell) = accumulator_merge(*(cell), value))
#define accumulator_of(cell, total) (cell)

INLINE void store_accumulator(HOOKS, Index cells, Index cell, Accumulator accumulator)
{
    store(HOOKED, 0, cell, accumulator);
}
