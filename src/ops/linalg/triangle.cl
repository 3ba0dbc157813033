/* What the kernels for a leaf's triangle share. */
#include "ops/linalg/team.cl"

enum { DIAGONAL_STORED, DIAGONAL_OF_ONES, DIAGONAL_HALVED };

/* A halved one is that of a product of reflectors, in which 0 stands for none. */
INLINE ELEMENT on_diagonal(HOOKS, ELEMENT stored, int diagonal)
{
#ifdef REFUSE_SINGULAR
    if (diagonal == DIAGONAL_STORED && stored == 0)
        REFUSE_SINGULAR();
#endif
    return diagonal == DIAGONAL_STORED                   ? stored
           : diagonal == DIAGONAL_OF_ONES || stored == 0 ? 1
                                                         : stored / 2;
}
