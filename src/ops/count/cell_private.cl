/* The cells of a table that one work-item has to itself. */
#include "ops/scan/total.cl"

typedef Total Cell, NearCell;
#define cell_total(cell) (cell)

INLINE void add_to_bin(global Cell *cells, local NearCell *near, size_t bin, Sum amount, int round)
{
    cells[bin] = total_add(cells[bin], amount);
}
