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
#include "ops/image/compositing/bins.cl"

/* A group counts the items in a stretch of blocks at once, and adds up the counts as a tree. The
 * longer the stretch, the more items a round has, and the more evenly they fall on the tile. */
#define FAN 16
#define STRETCH (GROUP * FAN)
/* Counts are added up with votes for going on, in the bits above them. */
#define VOTE (1u << 20)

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
    uchar leaves[STRETCH] __attribute__((aligned(16)));
    uint branches[GROUP], roots[GROUP / FAN];
} Sieve;

/* The same in all of a group's work-items. */
typedef struct Walk {
    global const uint4 *column, *row;
    int top, block_count;
    int block, taken; /* where the stretch starts, and how many of its items have been given out */
    bool has_ended;
} Walk;

INLINE Walk start_walk(BINS, Box tile)
{
    return (Walk){(global const uint4 *)strip_bits(BINNED, column_strip(BINNED, tile.x)),
                  (global const uint4 *)strip_bits(BINNED, row_strip(BINNED, tile.y)),
                  item_count - 1, block_count(BINNED)};
}

/* Goes down one level: to the child in which the counts pass `rank`, less those before it. */
#define DESCEND(counts, children, node, rank)                                                      \
    do {                                                                                           \
        const int first_ = (node)*FAN, wanted_ = (rank);                                           \
        int sum_ = 0;                                                                              \
        (node) = first_;                                                                           \
        UNROLLED (i, (children)-1) {                                                               \
            sum_ += (counts)[first_ + i] % VOTE;                                                   \
            (node) += sum_ <= wanted_;                                                             \
            (rank) = sum_ <= wanted_ ? wanted_ - sum_ : (rank);                                    \
        }                                                                                          \
    } while (0)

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

INLINE uint4 common_bits(const Walk *walk, int block)
{
    return block < walk->block_count ? walk->column[block] & walk->row[block] : 0;
}

/* The number of items in the stretch, plus the group's votes. */
INLINE uint sift(const Walk *walk, local Sieve *sieve, bool wants_more)
{
    const int own = get_local_id(0);
#pragma unroll 4
    for (int leaf = own; walk->taken == 0 && leaf < STRETCH; leaf += GROUP) {
        const uint4 counts = popcount(common_bits(walk, walk->block + leaf));
        sieve->leaves[leaf] = counts.x + counts.y + counts.z + counts.w;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    uint branch = wants_more ? VOTE : 0;
    UNROLLED (i, FAN)
        branch += sieve->leaves[own * FAN + i];
    sieve->branches[own] = branch;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (own < GROUP / FAN) {
        uint root = 0;
        UNROLLED (i, FAN)
            root += sieve->branches[own * FAN + (own + i) % FAN]; /* each in its own bank */
        sieve->roots[own] = root;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    uint total = 0;
    UNROLLED (i, GROUP / FAN)
        total += sieve->roots[i];
    return total;
}

/* All the group's work-items call it together. The walk ends early once none wants more. */
INLINE int next_items(Walk *walk, local Sieve *sieve, bool wants_more, int *item)
{
    const uint total = sift(walk, sieve, wants_more);
    const int left = total % VOTE - walk->taken, count = total < VOTE ? 0 : LESSER(left, GROUP);
    if (get_local_id(0) < count) {
        int node = 0, rank = walk->taken + get_local_id(0);
        DESCEND(sieve->roots, GROUP / FAN, node, rank);
        DESCEND(sieve->branches, FAN, node, rank);
        DESCEND(sieve->leaves, FAN, node, rank);
        const int block = walk->block + node;
        *item = walk->top - block * BLOCK - find_bit(common_bits(walk, block), rank);
    }
    walk->taken = left > GROUP ? walk->taken + GROUP : 0;
    walk->block += left > GROUP ? 0 : STRETCH;
    walk->has_ended = total < VOTE || walk->block >= walk->block_count;
    return count;
}
