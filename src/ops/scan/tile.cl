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

/* Turns the sum of each vector into that of all before it in the tile. Returns the tile's. */
INLINE Sum scan_tile(Sum *sums, local Sum *space)
{
    Sum in_team = NOTHING, in_tile;
    EACH_VECTOR (v) {
        const Sum so_far = team_scan(sums[v]);
        sums[v] = in_team + team_previous(so_far);
        in_team += team_last(so_far);
    }
    const Sum before = scan_teams(in_team, space, &in_tile);
    EACH_VECTOR (v)
        sums[v] += before;
    return in_tile;
}
