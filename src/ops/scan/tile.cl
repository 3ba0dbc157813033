/* How a group holds a tile. Each team has a stretch of it, VECTORS vectors for each member, and the
 * members' vectors take turns. */
#include "ops/scan/group.cl"

#define TILE (GROUP * VECTORS * WIDTH)
#define STRIDE (TEAM * WIDTH)
#define EACH_VECTOR(v) _Pragma("unroll") for (int v = 0; v < VECTORS; v++)

INLINE int first_own_element(void)
{
    const int id = get_local_id(0);
    return id / TEAM * VECTORS * STRIDE + id % TEAM * WIDTH;
}
