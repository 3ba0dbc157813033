/* One pass of the radix sort. A group orders a tile by one digit in local memory, and then writes
 * each digit's keys as a run.
 *
 * Each 32 work-items take a stretch of the tile, 32 keys at a time. A short tile is filled up with
 * LAST_KEY, which ends up behind the rest. */

typedef union Staging {
    Key keys[TILE];
#if HAS_POSITIONS
    Position positions[TILE];
#endif
} Staging;

#define EACH_ITEM(i) _Pragma("unroll") for (int i = 0; i < ITEMS; i++)

INLINE int first_own_item(void)
{
    return get_local_id(0) / 32 * 32 * ITEMS + get_local_id(0) % 32;
}

INLINE void load_tile(HOOKS, global const Key *from, Tile tile, int pass, Key *keys)
{
    const int own = first_own_item(), left = tile.size - own;
    const Index at = tile.at + own;
    from += tile.row * length + at;
    if (INLINE_PTX && pass > 0 && tile.size == TILE) {
        EACH_ITEM (i)
            keys[i] = from[32 * i];
    } else if (pass == 0) {
        EACH_ITEM (i)
            keys[i] = 32 * i < left ? load_key(HOOKED, tile.row, at + 32 * i) : LAST_KEY;
    } else {
        EACH_ITEM (i)
            keys[i] = 32 * i < left ? from[32 * i] : LAST_KEY;
    }
}

/* Turns each warp's counts into its first places in the tile. Returns the tile's count of this
 * work-item's digit, and sets the first place of that. */
INLINE uint share_out_places(local uint *places, local Sum *space, global Count *state, Tile tile,
                             int pass, uint *first)
{
    const int digit = get_local_id(0);
    uint count = 0;
    for (int warp = 0; digit < DIGITS && warp < WARPS; warp++)
        count += places[warp * DIGITS + digit];
    const uint real = count - (digit == digit_of(LAST_KEY, pass) ? TILE - tile.size : 0);
    if (digit < DIGITS)
        announce_count(state, tile, real);
    Sum all;
    uint place = *first = scan_group(count, space, &all);
    for (int warp = 0; digit < DIGITS && warp < WARPS; warp++) {
        const uint next = place + places[warp * DIGITS + digit];
        places[warp * DIGITS + digit] = place;
        place = next;
    }
    return real;
}

#if HAS_POSITIONS
/* The positions follow their keys, through the same local memory. */
INLINE void write_tile(HOOKS, global Key *to, global const Position *from_positions,
                       global Position *to_positions, Tile tile, int pass, const uint *places,
                       local Staging *staging, local const Index *shifts)
{
    const int id = get_local_id(0), own = first_own_item();
    Position positions[ITEMS];
    from_positions += tile.row * length + tile.at + own;
    EACH_ITEM (i)
        positions[i] =
            pass > 0 && own + 32 * i < tile.size ? from_positions[32 * i] : tile.at + own + 32 * i;
    Index destinations[ITEMS];
    EACH_ITEM (i) {
        const int place = i * GROUP + id;
        const Key key = staging->keys[place];
        destinations[i] = shifts[digit_of(key, pass)] + place;
        if (place < tile.size && pass < PASSES - 1)
            to[tile.row * length + destinations[i]] = key;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    EACH_ITEM (i)
        staging->positions[places[i]] = positions[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    EACH_ITEM (i) {
        const int place = i * GROUP + id;
        if (place < tile.size && pass < PASSES - 1)
            to_positions[tile.row * length + destinations[i]] = staging->positions[place];
        else if (place < tile.size)
            store(HOOKED, tile.row, destinations[i], staging->positions[place]);
    }
}
#else
/* Inlined for each value of the flags, which keeps their tests out of the loop. */
INLINE void write_keys(HOOKS, global Key *to, Tile tile, int pass, local const Staging *staging,
                       local const Index *shifts, bool is_whole, bool is_last)
{
    EACH_ITEM (i) {
        const int place = i * GROUP + get_local_id(0);
        const Key key = staging->keys[place];
        const Index destination = shifts[digit_of(key, pass)] + place;
        if (!is_whole && place >= tile.size)
            continue;
        if (is_last)
            store(HOOKED, tile.row, destination, key);
        else
            to[destination] = key;
    }
}

INLINE void write_tile(HOOKS, global Key *to, Tile tile, int pass, local const Staging *staging,
                       local const Index *shifts)
{
    const bool is_last = pass == PASSES - 1;
    to += tile.row * length;
    if (!INLINE_PTX || tile.size < TILE)
        write_keys(HOOKED, to, tile, pass, staging, shifts, false, is_last);
    else if (is_last)
        write_keys(HOOKED, to, tile, pass, staging, shifts, true, true);
    else
        write_keys(HOOKED, to, tile, pass, staging, shifts, true, false);
}
#endif

KERNEL(GROUP)
void sort_by_digit(HOOKS, global const Count *starts, global Count *states, global Note *notes,
                   Index tiles, Index tiles_per_part, Index pass, global const Key *from,
                   global Key *to, global const Position *from_positions, Index from_first,
                   global Position *to_positions, Index to_first)
{
    local Staging staging;
    local uint next_places[WARPS * DIGITS], ranking_space[RANKING_SPACE];
    local Index shifts[DIGITS]; /* from a key's place in the tile to its place in the row */
    local Sum scan_space[GROUP_SCAN_SPACE];
    const int id = get_local_id(0);
    if (is_left_out(notes, pass))
        return;
    for (int i = id; i < WARPS * DIGITS; i += GROUP) {
        next_places[i] = 0;
        if (!INLINE_PTX)
            ranking_space[i] = 0;
    }
    const Tile tile = tile_numbered(take_tile(notes + pass, ranking_space), tiles, length);
    Key keys[ITEMS];
    load_tile(HOOKED, from, tile, pass, keys);
    if (!INLINE_PTX)
        barrier(CLK_LOCAL_MEM_FENCE);

    local uint *own_places = next_places + id / 32 * DIGITS;
    EACH_ITEM (i)
        atomic_inc(own_places + digit_of(keys[i], pass));
    barrier(CLK_LOCAL_MEM_FENCE);
    global Count *state = states + tile.number * DIGITS + id;
    uint first, places[ITEMS];
    const uint count = share_out_places(next_places, scan_space, state, tile, pass, &first);
    barrier(CLK_LOCAL_MEM_FENCE);

    /* Unless the keys seem to change, the compiler keeps their digits from the count above, and so
     * many registers leave room for half the groups. */
    const Key zero = first >> 31;
    EACH_ITEM (i) {
        const Key key = keys[i] ^ zero;
        places[i] = take_place(own_places, digit_of(key, pass), ranking_space);
        staging.keys[places[i]] = key;
    }
    if (id < DIGITS)
        shifts[id] =
            find_place(starts + id, state, tile, tiles, tiles_per_part, pass, count) - first;
    barrier(CLK_LOCAL_MEM_FENCE);

#if HAS_POSITIONS
    write_tile(HOOKED, to, from_positions + from_first, to_positions + to_first, tile, pass, places,
               &staging, shifts);
#else
    write_tile(HOOKED, to, tile, pass, &staging, shifts);
#endif
}
