/* Interpolation on a CPU. The cells are so fine that a value is nearly always in the segment where
 * its cell starts. A task takes that for granted, with no branch, and then mends the exceptions. */
#include "ops/series/interpolate.cl"

typedef union {
    Values vectors[VECTORS];
    Value each[VECTORS * WIDTH];
} Block;

typedef union {
    WIDE(int) vectors[VECTORS];
    int each[VECTORS * WIDTH];
} Cells;

typedef union {
    Values vectors[VECTORS][4];
    Segment each[VECTORS * WIDTH];
} Guesses;

/* Each lane has a bit for each vector. */
typedef union {
    Mask all;
    FACT(Value, UNSIGNED) lanes[WIDTH];
} Exceptions;

/* Of WIDTH segments that lie in a row. */
INLINE Segments fields_of(const Values *row)
{
    const Values even[] = {(Values)(row[0].even, row[1].even), (Values)(row[2].even, row[3].even)};
    const Values odd[] = {(Values)(row[0].odd, row[1].odd), (Values)(row[2].odd, row[3].odd)};
    return (Segments){(Values)(even[0].even, even[1].even), (Values)(odd[0].even, odd[1].even),
                      (Values)(even[0].odd, even[1].odd), (Values)(odd[0].odd, odd[1].odd)};
}

INLINE void mend(global const Segment *segments, global const Index *guide, const Block *x,
                 const Cells *in, Mask flags, Block *y)
{
    const Exceptions exceptions = {flags};
#pragma unroll 1
    for (int lane = 0; lane < WIDTH; lane++) {
        for (uint bits = exceptions.lanes[lane]; bits; bits &= bits - 1) {
            const int at = popcount(~bits & (bits - 1)) * WIDTH + lane, cell = in->each[at];
            y->each[at] =
                interpolate_with_care(segments, guide[cell], guide[cell + 1], x->each[at]);
        }
    }
}

KERNEL(GROUP)
void interpolate(HOOKS, global const Segment *segments, global const Index *guide, Index points,
                 Index cells)
{
    const Grid grid = measure_grid(HOOKED, points, cells);
    const Value left = load_end(HOOKED, 0, 0), right = load_end(HOOKED, 0, 1);
#pragma unroll 1
    EACH_TASK (task, (length - 1) / (VECTORS * WIDTH) + 1) {
        const Index start = task * VECTORS * WIDTH;
        const int count = MIN(length - start, VECTORS * WIDTH);
        const int vectors = (count - 1) / WIDTH + 1;
        Block x, y;
        Cells in;
        Guesses guesses;
#pragma unroll 1
        for (int v = 0; v < vectors; v++) {
            x.vectors[v] = load_x(HOOKED, 0, start + v * WIDTH, MIN(count - v * WIDTH, WIDTH));
            in.vectors[v] = cells_of(grid, x.vectors[v]);
        }
        /* By way of memory, or the compiler would build each field lane by lane. */
#pragma unroll 1
        for (int at = 0; at < count; at += WIDTH) {
            UNROLLED (i, WIDTH)
                guesses.each[at + i] = segments[guide[(uint)in.each[at + i]]];
        }
        Mask flags = 0;
#pragma unroll 1
        for (int v = 0; v < vectors; v++) {
            Mask needs_care;
            const Values within =
                interpolate_vector(grid, x.vectors[v], fields_of(guesses.vectors[v]), &needs_care);
            y.vectors[v] = with_ends(grid, x.vectors[v], within, left, right);
            flags |= needs_care & (Mask)(1U << v);
        }
        mend(segments, guide, &x, &in, flags, &y);
#pragma unroll 1
        for (int v = 0; v < vectors; v++)
            store(HOOKED, 0, start + v * WIDTH, MIN(count - v * WIDTH, WIDTH), y.vectors[v]);
    }
}
