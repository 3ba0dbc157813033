/* Running sums on a GPU: a group for each tile, which it keeps in registers. */
#include "ops/scan/tile.cl"
#include "ops/scan/vector.cl"

/* As scan_vector goes on, across the vectors of a team's members. */
INLINE Sums scan_team(Sums values)
{
#if TEAM > 1
#pragma unroll
    for (int span = 1; span < TEAM; span *= 2) {
        const Sum lower = SHUFFLE(idx, last_lane(values), ((lane_number() & -span) - 1) & 31);
        values += lane_number() & span ? lower : NOTHING;
    }
#endif
    return values;
}

/* Turns a tile's values into its running sums, nested as offset.cl says. Returns the last. */
INLINE Sum scan_tile(Sums *values, local Sum *space)
{
    Sum in_team = NOTHING, in_tile;
    EACH_VECTOR (v) {
        const Sums own = scan_team(scan_vector(values[v]));
        values[v] = own + in_team;
        in_team += team_last(last_lane(own));
    }
    const TeamOffset before = scan_teams(in_team, space, &in_tile);
    EACH_VECTOR (v)
        values[v] = (values[v] + before.in_block) + before.blocks;
    return in_tile;
}

KERNEL(GROUP)
void scan(HOOKS, global Carry *carries, Index parts, Index is_counting, Index part_length)
{
    local Sum space[GROUP_SCAN_SPACE];
    CARRY_SPACE
    const Index tile = TAKE_PART(carries, parts), row = tile / parts;
    const Index start = (tile - row * parts) * TILE, at = start + first_own_element();
    const bool is_whole = start + TILE <= length;
    Sums values[VECTORS];
    if (is_whole) {
        EACH_VECTOR (v)
            values[v] = load(HOOKED, row, at + v * STRIDE, WIDTH);
    } else {
        EACH_VECTOR (v)
            values[v] = load_padded(HOOKED, row, at + v * STRIDE);
    }
    const Sum own = scan_tile(values, space);
    const Offset before = CARRY_INTO(carries, tile, parts, is_counting, own);
    if (is_counting)
        return;
    EACH_VECTOR (v) {
        const Index left = length - at - v * STRIDE;
        const Sums sums = offset_plus(before, values[v]);
        if (is_whole || left >= WIDTH)
            store(HOOKED, row, at + v * STRIDE, WIDTH, sums);
        else if (left > 0)
            store(HOOKED, row, at + v * STRIDE, left, sums);
    }
}
