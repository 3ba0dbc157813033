/* A cell is a sum that wraps, and a count. */
typedef struct {
    ulong2 sum_and_count;
} Cell;
typedef ulong2 Tally, Total;

#define add_to_cell(cell, total, value) ((cell)->sum_and_count += (ulong2)((ulong)(value), 1))
#define tally_of(cell, total) ((cell).sum_and_count)
#define tally_merge(a, b) ((a) + (b))

INLINE void store_tally(HOOKS, Index cells, Index cell, Tally tally)
{
    store(HOOKED, 0, cell, (Value)tally.x);
    store(HOOKED, 0, cells + cell, (Value)tally.y);
}
