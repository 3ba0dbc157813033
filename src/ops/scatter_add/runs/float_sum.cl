/* A cell adds up a BLOCK of floats plainly, and then moves their sum to its total, whose error does
 * not grow. Of millions of cells most never get that far, and their totals are never touched. */
#include "ops/scatter_add/runs/float_tally.cl"

#define BLOCK 32

typedef struct {
    Value sum;
    FACT(Value, UNSIGNED) count;
} Cell;

INLINE void add_to_cell(global Cell *cell, global Total *total, Value value)
{
    const Value sum = cell->sum + value;
    const uint count = cell->count + 1;
    cell->count = count;
    if (LIKELY(count % BLOCK != 0)) {
        cell->sum = sum;
    } else {
        *total = count == BLOCK ? total_of(sum) : total_add(*total, sum);
        cell->sum = 0;
    }
}

INLINE Tally tally_of(Cell cell, global const Total *total)
{
    return tally_with(cell.count < BLOCK ? total_of(cell.sum) : total_add(*total, cell.sum),
                      cell.count);
}
