/* The cells of a table that one work-item has to itself. */
#include "ops/scan/total.cl"

typedef Total Cell;
#define cell_total(cell) (cell)

INLINE void add_to_cell(global Cell *cell, Sum amount, Index round)
{
    *cell = total_add(*cell, amount);
}
