/* The cells of a table of counts that many work-items add to. */
#include "ops/count/count.cl"

typedef Count Cell;
#define cell_total(cell) (cell)
#define add_to_cell(cell, amount, round) add_to_count(cell, amount)
