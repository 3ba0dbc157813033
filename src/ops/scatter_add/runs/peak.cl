/* A cell is the greatest value so far. */
typedef Value Cell, Tally, Total;

INLINE Tally tally_merge(Tally a, Tally b)
{
    return a < b ? b : a;
}

#define add_to_cell(cell, total, value) (*(cell) = tally_merge(*(cell), value))
#define tally_of(cell, total) (cell)

INLINE void store_tally(HOOKS, Index cells, Index cell, Tally tally)
{
    store(HOOKED, 0, cell, tally);
}
