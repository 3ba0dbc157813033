/* The cells of a table of counts that many work-items add to. */
#include "ops/scatter_add/count.cl"

#if ALL_ARE_NEAR
typedef uint NearCell;

INLINE void add_to_bin(global Count *cells, local NearCell *near, uint bin)
{
    atomic_inc(near + bin);
}

INLINE void hand_over(global Count *cells, int index, NearCell count)
{
    if (count)
        add_to_count(cells + index, count);
}
#else
/* A count, and which bin it is for: the first to ask, of those that map here. That is most likely
 * a common one, whose atomics in global memory would all have to take turns. */
typedef uint2 NearCell;

INLINE void add_to_bin(global Count *cells, local NearCell *near, FACT(Bin, UNSIGNED) bin)
{
    local uint *words = (local uint *)(near + bin % NEAR_CELLS);
    const uint own = bin / NEAR_CELLS + 1, owner = atomic_cmpxchg(words + 1, 0, own);
    if (owner == 0 || owner == own)
        atomic_inc(words);
    else
        add_to_count(cells + bin, 1);
}

INLINE void hand_over(global Count *cells, int index, NearCell cell)
{
    if (cell.x)
        add_to_count(cells + (size_t)(cell.y - 1) * NEAR_CELLS + index, cell.x);
}
#endif
