/* A cell is a plain Sum and no more, so that as many as possible stay in the cache. */
typedef Sum Cell, Accumulator, Total;

#define EMPTY_CELL ((Sum)-0.0f)
#define add_to_cell(cell, total, value) (*(cell) += (Sum)(value))
#define accumulator_of(cell, total) (cell)
#define accumulator_merge(a, b) ((a) + (b))

INLINE void store_accumulator(HOOKS, Index cells, Index cell, Accumulator accumulator)
{
    store(HOOKED, 0, cell, (Value)accumulator);
}
