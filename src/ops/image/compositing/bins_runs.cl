/* Binning for a CPU, where a tile belongs to one work-item:
 *
 *     Walk walk = start_walk(BINNED, tile);
 *     while ((count = next_items(&walk, items)))
 *         paint them
 *
 * Items come from the top down. In a large image some of them may miss the tile. */
#include "ops/image/compositing/bins.cl"

#define BLOCK_WORDS (BLOCK / 64)
#define FIRST_BIT (1UL << 63)
/* A walk stops once it has ENOUGH, which its last word may take nearly up to HANDFUL. */
#define ENOUGH 64
#define HANDFUL (ENOUGH + 64)

typedef union {
    ulong8 all;
    ulong words[BLOCK_WORDS];
} Block;

/* An item flips its bit in the first strip that it reaches, and in the one after its last. */
KERNEL(1) void mark_strips(HOOKS, BINS)
{
    const int strips = strip_count(BINNED);
    EACH_TASK (block, block_count(BINNED)) {
        Block flips[2 * MOST_STRIPS + 1];
        for (int strip = 0; strip <= strips; strip++)
            flips[strip].all = 0;
        const int top = item_count - 1 - block * BLOCK;
        for (int i = 0; i < LESSER(BLOCK, top + 1); i++) {
            const Box box = boxes[top - i];
            if (box.z == 0)
                continue;
            const ulong bit = FIRST_BIT >> i % 64;
            flips[column_strip(BINNED, box.x)].words[i / 64] ^= bit;
            flips[column_strip(BINNED, box.z - 1) + 1].words[i / 64] ^= bit;
            flips[row_strip(BINNED, box.y)].words[i / 64] ^= bit;
            flips[row_strip(BINNED, box.w - 1) + 1].words[i / 64] ^= bit;
        }
        ulong8 reached = 0;
        for (int strip = 0; strip < strips; strip++) {
            reached ^= flips[strip].all;
            ((global ulong8 *)strip_bits(BINNED, strip))[block] = reached;
        }
    }
}

typedef struct Walk {
    global const ulong *column, *row;
    int top; /* the item of the next word's first bit */
} Walk;

INLINE Walk start_walk(BINS, Box tile)
{
    return (Walk){(global const ulong *)strip_bits(BINNED, column_strip(BINNED, tile.x)),
                  (global const ulong *)strip_bits(BINNED, row_strip(BINNED, tile.y)),
                  item_count - 1};
}

/* Several at once, so that the caller can start to fetch them all. 0 at the end. */
INLINE int next_items(Walk *walk, int items[HANDFUL])
{
    int count = 0;
    for (; count < ENOUGH && walk->top >= 0; walk->top -= 64) {
        for (ulong word = *walk->column++ & *walk->row++; word;) {
            const int place = clz(word);
            items[count++] = walk->top - place;
            word ^= FIRST_BIT >> place;
        }
    }
    return count;
}
