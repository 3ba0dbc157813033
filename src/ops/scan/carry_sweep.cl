/* What the tiles of a row carry to those after them, in a single pass.
 *
 * A tile publishes its own total at once, and the total up to its end when it knows that. It finds
 * out by adding up the tiles before it, 32 at a time, until it meets one that knows. */
#include "ops/scan/group.cl"

#define NOT_YET 0
#define OWN_TOTAL 1
#define TOTAL_TO_END 2

/* Only a word moves whole. So each has 32 bits of a Total and the kind of that, and a reader
 * believes them only if they agree. The first Carry is no tile's, but holds the ticket counter.
 * Each has a cache line to itself, or those who poll one would hold up the writers of the next. */
#define WORDS (int)(sizeof(Total) / 4)
typedef struct Carry {
    ulong words[CARRY_BYTES / 8];
} Carry;

typedef union Pieces {
    Total total;
    uint each[WORDS];
} Pieces;

KERNEL(GROUP) void clear_carries(HOOKS, global Carry *carries, Index parts)
{
    EACH_TASK (tile, rows * parts + 1) {
        for (int i = 0; i < WORDS; i++)
            carries[tile].words[i] = NOT_YET;
    }
}

INLINE Index take_part(global Carry *carries, Index parts, local uint *ticket)
{
    return parts == 1 ? get_group_id(0) : take_ticket((global uint *)carries, ticket);
}

INLINE void publish(global Carry *carry, uint kind, Total total)
{
    const Pieces pieces = {total};
    for (int i = 0; i < WORDS && lane_number() == 0; i++)
        write_shared_ulong(carry->words + i, (ulong)pieces.each[i] << 32 | kind);
}

INLINE uint inspect(global const Carry *carry, Pieces *pieces)
{
    ulong words[WORDS];
    for (int i = 0; i < WORDS; i++)
        words[i] = read_shared_ulong(carry->words + i);
    uint kind = words[0];
    for (int i = 0; i < WORDS; i++) {
        pieces->each[i] = words[i] >> 32;
        kind &= words[i];
    }
    return kind;
}

INLINE Total look_back(global const Carry *own, Index tiles_before)
{
    Total total = total_of(NOTHING);
    for (Index back = lane_number() + 1;; back += 32) {
        Pieces seen = {total_of(NOTHING)};
        uint kind = back > tiles_before ? TOTAL_TO_END : NOT_YET;
        do {
            if (kind == NOT_YET)
                kind = inspect(own - back, &seen);
        } while (ballot(kind == NOT_YET));
        const uint knowing = ballot(kind == TOTAL_TO_END);
        const int nearest = popcount((knowing - 1) & ~knowing);
        const Sum between = lane_number() < nearest ? total_value(seen.total) : NOTHING;
        total = total_add(total, team_last(team_scan(between)));
        if (knowing) {
            for (int i = 0; i < WORDS; i++)
                seen.each[i] = shuffle_idx_uint(seen.each[i], nearest);
            return total_merge(seen.total, total);
        }
    }
}

/* The sum of the tiles before this one in its row. */
INLINE Sum carry_into(global Carry *carries, Index tile, Index parts, Index is_counting, Sum own,
                      local Sum *space)
{
    if (get_local_id(0) < 32) {
        Total before = total_of(NOTHING);
        if (parts > 1) {
            publish(carries + 1 + tile, OWN_TOTAL, total_of(own));
            before = look_back(carries + 1 + tile, tile % parts);
            publish(carries + 1 + tile, TOTAL_TO_END, total_add(before, own));
        }
        *space = total_value(before);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return *space;
}
