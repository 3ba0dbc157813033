/* The cells of a table of weights that many work-items add to.
 *
 * Float atomics are not portable, and their sum would depend on who came first. So round 0 finds
 * the exponent of each cell's largest weight, and round 1 adds the weights as integers of TERM_BITS
 * on that scale. A cell is a sum of 96 bits, and the exponent. */
#include "ops/scan/total.cl"

typedef uint4 Cell, NearCell;

/* Near cells have a scale of their own, so each group that has them hands over to its own table. */
#if ALL_ARE_NEAR
#define SPACE local
#define TABLE near
#else
#define SPACE global
#define TABLE cells
#endif
#define hand_over(cells, index, cell) (cells[index] = (cell))

#define EXPONENT_BIAS 2048
/* Such a cell counts its positive infinities in the first word and its negative ones in the second.
 * NaN is both. */
#define NOT_FINITE 8192

INLINE void add_term(SPACE uint *words, long term)
{
    const uint low = term;
    long rest = term >> 32;
    if (low)
        rest += atomic_add(words, low) + low < low;
    const uint middle = rest;
    int high = rest >> 32;
    if (middle)
        high += atomic_add(words + 1, middle) + middle < middle;
    if (high)
        atomic_add(words + 2, high);
}

INLINE void add_to_bin(global Cell *cells, local NearCell *near, size_t bin, Sum weight, int round)
{
    SPACE uint *words = (SPACE uint *)(TABLE + bin);
    if (weight == 0)
        return;
    if (round == 0)
        atomic_max(words + 3, isfinite(weight) ? ilogb(weight) + 1 + EXPONENT_BIAS : NOT_FINITE);
    else if (words[3] != NOT_FINITE)
        add_term(words, (long)rint(ldexp(weight, TERM_BITS + EXPONENT_BIAS - (int)words[3])));
    else if (!isfinite(weight))
        add_term(words, (long)!(weight > 0) << 32 | !(weight < 0));
}

INLINE Total cell_total(Cell cell)
{
    if (cell.w == NOT_FINITE)
        return total_of(cell.x && cell.y ? NAN : cell.x ? INFINITY : -INFINITY);
    const long top = upsample((int)cell.z, cell.y);
    const Sum whole =
        top == (int)top ? (Sum)upsample((int)top, cell.x) : (Sum)top * 0x1p32f + (Sum)cell.x;
    return total_of(ldexp(whole, (int)cell.w - EXPONENT_BIAS - TERM_BITS));
}
