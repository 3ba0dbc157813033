/* The radix sort's parts for inline PTX. `starts` has a table for each row and pass. */
#include "ops/scatter_add/count.cl"

KERNEL(GROUP) void clear_starts(HOOKS, global Count *starts, global Note *notes)
{
    if (get_group_id(0) == 0 && get_local_id(0) < PASSES)
        notes[get_local_id(0)] = (Note){0, false};
    if (get_local_id(0) < DIGITS)
        starts[get_group_id(0) * DIGITS + get_local_id(0)] = 0;
}

/* Each lane counts in a copy of its own, or of a few lanes', so that few hit the same bank. */
#define COPIES (PASSES <= 4 ? 8 : 4)
#define VECTORS_AHEAD 4

INLINE void count_keys(local uint *counts, WIDE(Key) keys, int lanes)
{
    const Key each[WIDTH] = {COMPONENTS(keys)};
#pragma unroll
    for (int lane = 0; lane < WIDTH; lane++) {
#pragma unroll
        for (int pass = 0; pass < PASSES; pass++) {
            if (lane < lanes)
                atomic_inc(counts + (pass * DIGITS + digit_of(each[lane], pass)) * COPIES);
        }
    }
}

/* Also clears the states of its tiles. */
KERNEL(GROUP)
void count_digits(HOOKS, global Count *starts, global Count *states, Index tiles, Index parts,
                  Index tiles_per_part)
{
    local uint counts[PASSES * DIGITS * COPIES];
    const int id = get_local_id(0);
    const Index row = get_group_id(0) / parts, first = get_group_id(0) % parts * tiles_per_part;
    const Index end = LESSER(first + tiles_per_part, tiles), stop = LESSER(end * TILE, length);
    for (int i = id; i < PASSES * DIGITS * COPIES; i += GROUP)
        counts[i] = 0;
    for (Index i = first * DIGITS + id; i < end * DIGITS; i += GROUP)
        states[row * tiles * DIGITS + i] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    const int step = GROUP * WIDTH;
    Index at = first * TILE + id * WIDTH;
    for (; at + (VECTORS_AHEAD - 1) * step + WIDTH <= stop; at += VECTORS_AHEAD * step) {
        WIDE(Key) keys[VECTORS_AHEAD];
#pragma unroll
        for (int i = 0; i < VECTORS_AHEAD; i++)
            keys[i] = load_keys(HOOKED, row, at + i * step, WIDTH);
#pragma unroll
        for (int i = 0; i < VECTORS_AHEAD; i++)
            count_keys(counts + id % COPIES, keys[i], WIDTH);
    }
#pragma unroll 1
    for (; at < stop; at += step) {
        const int lanes = LESSER(stop - at, WIDTH);
        count_keys(counts + id % COPIES, load_keys(HOOKED, row, at, lanes), lanes);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int i = id; i < PASSES * DIGITS; i += GROUP) {
        uint count = 0;
        for (int copy = 0; copy < COPIES; copy++)
            count += counts[i * COPIES + (copy + id) % COPIES];
        add_to_count(starts + row * PASSES * DIGITS + i, count);
    }
}

/* ---- Looking back ---------------------------------------------------------------------------- */

/* A state is a value, above two bits that say what it is: the tile's own count, or the place after
 * its keys. A pass leaves only the latter, so its code for that means "not yet" to the next. */
#define OWN_COUNT 2
#define END_PLACE(pass) ((pass) % 2 * 2 + 1)
#define READ_STATE JOIN(read_shared_, Count)
#define WRITE_STATE JOIN(write_shared_, Count)

#define take_tile(note, space) take_ticket(&(note)->tickets_taken, space)

/* Small integers have many digits that move nothing. Those passes are left out two at a time, which
 * leaves the keys in the right buffer and the states in the right code. The first and last stay,
 * since they call the hooks. */
INLINE bool is_left_out(global const Note *notes, int pass)
{
    const int first = (pass - 1) | 1;
    return first > 0 && first + 2 < PASSES && notes[first].is_uniform &&
           notes[first + 1].is_uniform;
}

INLINE void announce_count(global Count *state, Tile tile, uint count)
{
    if (tile.within > 0)
        WRITE_STATE(state, (Count)count << 2 | OWN_COUNT);
}

/* Where in the row the tile's keys of one digit go. */
INLINE Count find_place(global const Count *starts, global Count *state, Tile tile, Index tiles,
                        Index tiles_per_part, int pass, uint count)
{
    Count place = 0;
    if (tile.within == 0)
        place = starts[(tile.row * PASSES + pass) * DIGITS];
    for (global const Count *before = state - DIGITS; tile.within > 0;) {
        const Count seen = READ_STATE(before);
        if ((seen & 3) == END_PLACE(pass)) {
            place += seen >> 2;
            break;
        }
        if ((seen & 3) == OWN_COUNT) {
            place += seen >> 2;
            before -= DIGITS;
        }
    }
    WRITE_STATE(state, (place + count) << 2 | END_PLACE(pass));
    return place;
}

/* ---- Ranking --------------------------------------------------------------------------------- */

#define RANKING_SPACE 1

/* The lanes that have the same digit: eight votes are faster than match.any. */
INLINE uint lanes_alike(uint digit)
{
    uint alike = ~0u;
#pragma unroll
    for (int bit = 0; bit < DIGIT_BITS; bit++) {
        uint agree;
        __asm__ volatile("{ .reg .pred p; .reg .b32 t; and.b32 t, %1, %2; setp.ne.u32 p, t, 0;"
                         "vote.sync.ballot.b32 %0, p, -1; @!p not.b32 %0, %0; }"
                         : "=r"(agree)
                         : "r"(digit), "r"(1u << bit));
        alike &= agree;
    }
    return alike;
}

/* Gives the warp's lanes the next places for their digits, in the order of the lanes. */
INLINE uint take_place(local uint *next_places, uint digit, local uint *space)
{
    const uint alike = lanes_alike(digit);
    const int last = 31 - clz(alike);
    const uint so_far = popcount(alike << (31 - lane_number()));
    uint first = 0;
    if (lane_number() == last)
        first = atomic_add(next_places + digit, so_far);
    return shuffle_idx_uint(first, last) + so_far - 1;
}
