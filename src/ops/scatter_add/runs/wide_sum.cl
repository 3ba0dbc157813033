/* The twin of float_sum.cl for tables that stay in the cache: its cells are twice as large, but it
 * has no branch to mispredict. One addition of doubles moves the sum and the count.
 *
 * A double's cell also keeps Dekker's estimate of what rounding lost, which is out by less than an
 * epsilon of the value added. */
#include "ops/scatter_add/runs/float_tally.cl"

#define HAS_ERROR (FACT(Value, SIZE) == 8)

typedef struct {
    double2 sum_and_count;
#if HAS_ERROR
    double error;
#endif
} Cell;

INLINE void add_to_cell(global Cell *cell, global Total *total, Value value)
{
    const double2 before = cell->sum_and_count, after = before + (double2)(value, 1);
    cell->sum_and_count = after;
#if HAS_ERROR
    cell->error += value - (after.x - before.x);
#endif
}

INLINE Tally tally_of(Cell cell, global const Total *total)
{
    double sum = cell.sum_and_count.x;
#if HAS_ERROR
    sum += fabs(cell.error) < INFINITY ? cell.error : 0;
#endif
    return tally_with(total_of((Value)sum), cell.sum_and_count.y);
}
