/* A mask as words of bits, row by row. Each run of set bits within a word is a node of a forest.
 * Runs are numbered in the order of their pixels, with room for 32 in each word, and a parent comes
 * before its children. So a component's root is its first run. A stale parent is still an ancestor,
 * so they are not volatile, and a GPU's caches can serve a root that all its work-items read.
 *
 * `tallies` has for each word a bit for each run that is a root, or with seeds a seeded one; then
 * for each word the roots before it in its section; then for each section the roots before that. */
#define FOREST                                                                                     \
    global ulong *bits, global uint *parents, global uint *tallies, Index across, Index words,     \
        Index span, Index shift
#define IN_FOREST bits, parents, tallies, across, words, span, shift
#define FOREST_PASSED IN_FOREST

#define STARTS(word) ((word) & ~((word) << 1))
#define LOWEST_BIT(word) ((int)popcount(~(word) & ((word)-1)))

/* Most words have few runs, so the first of each lie together, and so on. */
#define PARENT(run) parents[(run) % 32 * (uint)words + (run) / 32]

/* The run that has this bit of the word at that place. */
INLINE uint run_at(ulong word, uint place, int bit)
{
    return 32 * place + (uint)popcount(STARTS(word) << (63 - bit)) - 1;
}
