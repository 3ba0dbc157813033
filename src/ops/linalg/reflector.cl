/* Reflector v is I - 2 v v^T / (v^T v), or I if v is 0. Its head, on the diagonal, is 1. Within
 * each BLOCK of columns the entries of R move to `aside`, so that products can read V where it is.
 */
typedef struct {
    ELEMENT diagonal; /* of R */
    ELEMENT scale;    /* from the column to v; 0 if nothing under the head matters */
    ELEMENT weight;   /* 2 / (v^T v) */
} Reflector;

INLINE Reflector reflector_for(ELEMENT head, ELEMENT squares)
{
    if (squares <= LEAST_SQUARES(ELEMENT))
        return (Reflector){head, 0, 0};
    const ELEMENT diagonal = -copysign(sqrt(head * head + squares), head);
    return (Reflector){diagonal, 1 / (head - diagonal), (diagonal - head) / diagonal};
}
