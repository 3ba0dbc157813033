/* What the tiles of a row carry to those after them, in a single pass: decoupled look-back (Merrill
 * and Garland), in an order of addition that does not depend on timing.
 *
 * A tile publishes its own sum at once, and adds up those before it in its batch of 32. The last
 * tile of a batch publishes the batch's sum, and then the total up to its end when it knows that.
 * Each tile finds the nearest batch that knows, and adds the later ones to that from left to right,
 * which gives the bits that any other starting point would. */
#include "ops/scan/group.cl"
#include "ops/scan/offset.cl"

#define BATCH 32

#define NOT_YET 0
#define OWN_SUM 1
#define TOTAL_TO_END 2

/* Only a word moves whole. So each has 32 bits of a Total and the kind of that, and a reader
 * believes them only if they agree. The first Carry is no tile's, but holds the ticket counter.
 * Each has a cache line to itself, or those who poll one would hold up the writers of the next. */
#define WORDS (int)(sizeof(Total) / 4)
#define SUM_WORDS (int)(sizeof(Sum) / 4)
typedef struct Carry {
    ulong tile[CARRY_BYTES / 16], batch[CARRY_BYTES / 16];
} Carry;

typedef union Pieces {
    Total total;
    uint each[WORDS];
} Pieces;

KERNEL(GROUP) void clear_carries(HOOKS, global Carry *carries, Index parts)
{
    EACH_TASK (tile, rows * parts + 1) {
        for (int i = 0; i < WORDS; i++)
            carries[tile].tile[i] = carries[tile].batch[i] = NOT_YET;
    }
}

INLINE Index take_part(global Carry *carries, Index parts, local uint *ticket)
{
    return parts == 1 ? get_group_id(0) : take_ticket((global uint *)carries, ticket);
}

INLINE void publish(global ulong *words, int count, uint kind, Total total)
{
    const Pieces pieces = {total};
    for (int i = 0; i < count && lane_number() == 0; i++)
        write_shared_ulong(words + i, (ulong)pieces.each[i] << 32 | kind);
}

INLINE uint inspect(global const ulong *words, int count, Pieces *pieces)
{
    ulong seen[WORDS];
    for (int i = 0; i < count; i++)
        seen[i] = read_shared_ulong(words + i);
    uint kind = seen[0];
    for (int i = 0; i < count; i++) {
        pieces->each[i] = seen[i] >> 32;
        kind &= seen[i];
    }
    return kind;
}

/* The sum of the first `count` tiles of a batch. */
INLINE Sum add_up_batch(global const Carry *first, int count)
{
    Pieces seen = {total_of(NOTHING)};
    uint kind = lane_number() < count ? NOT_YET : OWN_SUM;
    do {
        if (kind == NOT_YET)
            kind = inspect(first[lane_number()].tile, SUM_WORDS, &seen);
    } while (ballot(kind == NOT_YET));
    Sum sum = NOTHING;
    UNROLLED (lane, BATCH - 1)
        sum += SHUFFLE(idx, total_value(seen.total), lane);
    return sum;
}

/* The total of the `count` batches before the one that starts at `first`. */
INLINE Total look_back(global const Carry *first, Index count)
{
    Pieces seen = {total_of(NOTHING)};
    uint kind = lane_number() < count ? NOT_YET : TOTAL_TO_END, knowing;
    do {
        if (kind != TOTAL_TO_END)
            kind = inspect(first[-1 - lane_number() * BATCH].batch, WORDS, &seen);
        knowing = ballot(kind == TOTAL_TO_END);
    } while (!knowing || ballot(kind == NOT_YET) & (knowing - 1) & ~knowing);
    int lane = popcount((knowing - 1) & ~knowing);
    Pieces before;
    for (int i = 0; i < WORDS; i++)
        before.each[i] = shuffle_idx_uint(seen.each[i], lane);
#pragma unroll 1
    while (lane--)
        before.total = total_add(before.total, SHUFFLE(idx, total_value(seen.total), lane));
    return before.total;
}

INLINE Offset pass_on(global Carry *carry, Index tile, Sum own)
{
    const int place = tile % BATCH;
    publish(carry->tile, SUM_WORDS, OWN_SUM, total_of(own));
    const Sum in_batch = add_up_batch(carry - place, place);
    if (place == BATCH - 1)
        publish(carry->batch, WORDS, OWN_SUM, total_of(in_batch + own));
    const Total batches = look_back(carry - place, tile / BATCH);
    if (place == BATCH - 1)
        publish(carry->batch, WORDS, TOTAL_TO_END, total_add(batches, in_batch + own));
    return (Offset){batches, total_of(in_batch)};
}

/* Of this tile, in its row. */
INLINE Offset carry_into(global Carry *carries, Index tile, Index parts, Index is_counting, Sum own,
                         local Offset *space)
{
    if (get_local_id(0) < 32) {
        Offset before = NO_OFFSET;
        if (parts > 1)
            before = pass_on(carries + 1 + tile, tile % parts, own);
        *space = before;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return (Offset){space->batches, total_of(total_value(space->parts))};
}

/* A kernel begins with CARRY_SPACE. */
#define CARRY_SPACE                                                                                \
    local Offset carry;                                                                            \
    local uint ticket;
#define TAKE_PART(carries, parts) take_part(carries, parts, &ticket)
#define CARRY_INTO(carries, tile, parts, is_counting, own)                                         \
    carry_into(carries, tile, parts, is_counting, own, &carry)
