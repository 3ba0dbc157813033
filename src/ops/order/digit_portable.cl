/* The radix sort's parts in plain OpenCL: reduce-then-scan. `starts` has a table for each part of a
 * row, and a tile's state counts the keys of the tiles before it in its part. */

KERNEL(GROUP)
void count_digits(HOOKS, global Count *starts, global Count *states, Index tiles, Index parts,
                  Index tiles_per_part, Index pass, global const Key *from)
{
    local uint counts[GROUP];
    const int id = get_local_id(0);
    const Index row = get_group_id(0) / parts, first = get_group_id(0) % parts * tiles_per_part;
    counts[id] = 0;
    for (Index within = first; within < MIN(first + tiles_per_part, tiles); within++) {
        const Tile tile = tile_numbered(row * tiles + within, tiles, length);
        if (id < DIGITS)
            states[tile.number * DIGITS + id] = counts[id];
        barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll 4
        for (Index at = tile.at + id; at < tile.at + tile.size; at += GROUP) {
            const Key key = pass == 0 ? load_key(HOOKED, row, at) : from[row * length + at];
            atomic_inc(counts + digit_of(key, pass));
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (id < DIGITS)
        starts[get_group_id(0) * DIGITS + id] = counts[id];
}

#define take_tile(note, space) get_group_id(0)
#define is_left_out(notes, pass) false
#define announce_count(state, tile, count)

INLINE Count find_place(global const Count *starts, global Count *state, Tile tile, Index tiles,
                        Index tiles_per_part, int pass, uint count)
{
    const Index parts = (tiles - 1) / tiles_per_part + 1;
    return starts[(tile.row * parts + tile.within / tiles_per_part) * DIGITS] + *state;
}

/* For each run of 32 work-items and each digit, a bit for those that have it. Starts as zeros. */
#define RANKING_SPACE (WARPS * DIGITS)

INLINE uint take_place(local uint *next_places, uint digit, local uint *space)
{
    const int lane = get_local_id(0) % 32;
    local uint *marks = space + get_local_id(0) / 32 * DIGITS + digit;
    atomic_or(marks, 1u << lane);
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint alike = *marks, place = next_places[digit] + popcount(alike << (31 - lane)) - 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (alike >> lane == 1) {
        next_places[digit] = place + 1;
        *marks = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return place;
}
