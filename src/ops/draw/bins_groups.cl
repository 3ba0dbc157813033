/* Binning for a GPU, where a tile belongs to a group:
 *
 *     local Sieve sieve;
 *     Walk walk = start_walk(BINNED, tile);
 *     do {
 *         count = next_items(&walk, &sieve, wants_more, &item);
 *         the first `count` work-items put their `item` in local memory
 *         barrier(CLK_LOCAL_MEM_FENCE);
 *         paint them
 *     } while (!walk.has_ended);
 *
 * Items come from the top down. In a large image some of them may miss the tile. There is just
 * one loop with barriers, since each doubles the time that some drivers take to build. */
#include "ops/draw/bins.cl"

#define SEGMENT 16
#define SEGMENTS (GROUP / SEGMENT)
/* Counts are added up with votes for going on, in the bits above them. */
#define VOTE (1 << 16)

KERNEL(GROUP) void mark_strips(HOOKS, BINS)
{
    const uint strips = strip_count(BINNED), first_row = row_strip(BINNED, 0);
    const uint block = (uint)get_global_id(0) / strips, strip = (uint)get_global_id(0) % strips;
    if (block >= block_count(BINNED))
        return;
    const bool is_row = strip >= first_row;
    const int side = is_row ? TILE_HEIGHT << row_shift : TILE_WIDTH << column_shift;
    const int start = (is_row ? strip - first_row : strip) * side;
    uint words[BLOCK / 32];
    UNROLLED (word, BLOCK / 32) {
        const int top = item_count - 1 - block * BLOCK - 32 * word;
        words[word] = 0;
#pragma unroll 8
        for (int i = 0; i < 32; i++) {
            const Box box = boxes[GREATER(top - i, 0)];
            const int2 span = is_row ? box.yw : box.xz;
            words[word] += words[word] + (i <= top && span.x < start + side && span.y > start);
        }
    }
    ((global uint4 *)strip_bits(BINNED, strip))[block] = vload4(0, words);
}

typedef struct Sieve {
    uint4 blocks[GROUP];
    int counts[GROUP], sums[SEGMENTS];
} Sieve;

/* The same in all of a group's work-items. Each looks at one block, from `block` on. */
typedef struct Walk {
    global const uint4 *column, *row;
    int top, block, block_count;
    int taken; /* of the items in those blocks */
    bool has_ended;
} Walk;

INLINE Walk start_walk(BINS, Box tile)
{
    return (Walk){(global const uint4 *)strip_bits(BINNED, column_strip(BINNED, tile.x)),
                  (global const uint4 *)strip_bits(BINNED, row_strip(BINNED, tile.y)),
                  item_count - 1, 0, block_count(BINNED)};
}

/* The place among `counts` at which they pass `*rank`, which is reduced by those before. */
INLINE int pass_counts(local const int *counts, int *rank)
{
    int place = 0;
    for (; counts[place] % VOTE <= *rank; place++)
        *rank -= counts[place] % VOTE;
    return place;
}

/* The place of the set bit that has `rank` others before it. */
INLINE int find_bit(uint4 block, int rank)
{
    const int in_half = popcount(block.x) + popcount(block.y);
    const uint2 pair = rank < in_half ? block.lo : block.hi;
    int place = rank < in_half ? 0 : 64;
    rank -= rank < in_half ? 0 : in_half;
    ulong word = (ulong)pair.x << 32 | pair.y;
    UNROLLED (level, 6) {
        const int step = 32 >> level, before = popcount((uint)(word >> (64 - step)));
        if (rank >= before) {
            rank -= before;
            place += step;
            word <<= step;
        }
    }
    return place;
}

/* The number of items in all the group's blocks, plus its votes. */
INLINE int sift(const Walk *walk, local Sieve *sieve, bool wants_more)
{
    const int own = get_local_id(0), block = walk->block + own;
    const uint4 common = block < walk->block_count ? walk->column[block] & walk->row[block] : 0;
    const uint4 counts = popcount(common);
    sieve->blocks[own] = common;
    sieve->counts[own] = counts.x + counts.y + counts.z + counts.w + (wants_more ? VOTE : 0);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (own < SEGMENTS) {
        int sum = 0;
        UNROLLED (i, SEGMENT)
            sum += sieve->counts[own * SEGMENT + (own + i) % SEGMENT]; /* each in its own bank */
        sieve->sums[own] = sum;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    int total = 0;
    UNROLLED (i, SEGMENTS)
        total += sieve->sums[i];
    return total;
}

/* All the group's work-items call it together. The walk ends early once none wants more. */
INLINE int next_items(Walk *walk, local Sieve *sieve, bool wants_more, int *item)
{
    const int total = sift(walk, sieve, wants_more), left = total % VOTE - walk->taken;
    const int count = total < VOTE ? 0 : LESSER(left, GROUP);
    if (get_local_id(0) < count) {
        int rank = walk->taken + get_local_id(0);
        int block = SEGMENT * pass_counts(sieve->sums, &rank);
        block += pass_counts(sieve->counts + block, &rank);
        *item = walk->top - (walk->block + block) * BLOCK - find_bit(sieve->blocks[block], rank);
    }
    walk->taken = left > GROUP ? walk->taken + GROUP : 0;
    walk->block += left > GROUP ? 0 : GROUP;
    walk->has_ended = total < VOTE || walk->block >= walk->block_count;
    return count;
}
