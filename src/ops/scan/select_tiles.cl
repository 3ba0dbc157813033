/* Stream compaction on a GPU. A group packs its tile's chosen values in local memory, and writes
 * them as one run. */
#include "ops/scan/tile.cl"

/* A bit for each lane. */
INLINE uint bits_of(WIDE(char) mask)
{
    const char each[WIDTH] = {COMPONENTS(mask)};
    uint bits = 0;
#pragma unroll
    for (int lane = 0; lane < WIDTH; lane++)
        bits |= each[lane] & 1 << lane;
    return bits;
}

INLINE void load_vector(HOOKS, Index row, Index at, int lanes, WIDE(Value) * values, uint *chosen)
{
    *values = load_values(HOOKED, row, at, lanes);
    *chosen = bits_of(load_mask(HOOKED, row, at, lanes)) & ((1 << lanes) - 1);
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
    const TeamOffset before = scan_teams(in_team, space, &in_tile);
    EACH_VECTOR (v)
        sums[v] += before.blocks + before.in_block;
    return in_tile;
}

INLINE void pack(local Value *to, WIDE(Value) values, uint chosen)
{
    const Value each[WIDTH] = {COMPONENTS(values)};
#pragma unroll
    for (int lane = 0; lane < WIDTH; lane++) {
        if (chosen >> lane & 1)
            *to++ = each[lane];
    }
}

KERNEL(GROUP)
void choose(HOOKS, global Carry *carries, Index parts, Index is_counting, Index part_length,
            global long *count)
{
    local Value packed[TILE];
    local Sum space[GROUP_SCAN_SPACE];
    CARRY_SPACE
    const Index tile = TAKE_PART(carries, parts), row = tile / parts;
    const Index start = (tile - row * parts) * TILE, at = start + first_own_element();
    WIDE(Value) values[VECTORS];
    uint chosen[VECTORS];
    if (start + TILE <= length) {
        EACH_VECTOR (v)
            load_vector(HOOKED, row, at + v * STRIDE, WIDTH, values + v, chosen + v);
    } else {
        EACH_VECTOR (v) {
            const Index left = length - at - v * STRIDE;
            chosen[v] = 0;
            if (left > 0)
                load_vector(HOOKED, row, at + v * STRIDE, MIN(left, WIDTH), values + v, chosen + v);
        }
    }
    Sum places[VECTORS];
    EACH_VECTOR (v)
        places[v] = popcount(chosen[v]);
    const Index own = scan_tile(places, space);
    if (!is_counting) {
        EACH_VECTOR (v)
            pack(packed + places[v], values[v], chosen[v]);
    }
    const Offset offset = CARRY_INTO(carries, tile, parts, is_counting, own);
    const Index before = offset_plus(offset, 0);
    if (is_counting)
        return;
#pragma unroll 4
    for (int i = get_local_id(0); i < own; i += GROUP)
        store(HOOKED, row, before + i, packed[i]);
    if (start + TILE >= length && get_local_id(0) == 0)
        count[row] = before + own;
}
