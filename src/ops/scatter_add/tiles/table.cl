/* The table that all groups add to. Only integers are added, so their order does not matter.
 *
 * A cell has a sum of two words, a peak, or both. A second round has cells of its own, which follow
 * those of the first. notes[0] is the kind of cell's own, and the rest say for each part where
 * the first round met a peak. A launch adds only to the `span` cells from `lowest` on. */
#define SHARED                                                                                     \
    global ulong2 *sums, global uint *peaks, global uint *notes, Index cells, Index columns,       \
        Index part_length, Index copy_bits, Index count_bits, Index lowest, Index span
#define TABLE int round, SHARED
#define TABLED                                                                                     \
    round, sums, peaks, notes, cells, columns, part_length, copy_bits, count_bits, lowest, span

/* What is added to a cell. */
typedef struct {
    ulong low, high;
    uint peak;
} Accumulator;
