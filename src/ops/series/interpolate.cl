/* Linear interpolation, with NumPy's arithmetic.
 *
 * The range of the points is cut into cells of one width, and a guide gives the segment in which
 * each cell starts. A value's segment is then nearly always that one or the next. Only in a cell
 * that is crowded with points does it take a search. */
#include "ops/series/values.cl"

typedef JOIN(Value, 4) Segment;

#define START s0
#define HEIGHT s1
#define SLOPE s2
#define END s3 /* NaN for the last, which stands for its one point */

typedef struct {
    Value first, last, scale, top;
} Grid;

INLINE Grid measure_grid(HOOKS, Index points, Index cells)
{
    const Value first = load_xp(HOOKED, 0, 0), last = load_xp(HOOKED, 0, points - 1);
    return (Grid){first, last, cells / (last - first), cells - 1};
}

/* Never falls as x rises, even where the scale is 0, infinite or NaN. */
INLINE WIDE(int) cells_of(Grid grid, Values x)
{
    const Values scaled = (x - grid.first) * grid.scale;
    const Values above = scaled > (Values)0 ? scaled : (Values)0;
    return CONVERT(WIDE(int), above < grid.top ? above : (Values)grid.top);
}

INLINE Segment make_segment(HOOKS, Index points, Index at)
{
    const Index next = LESSER(at + 1, points - 1);
    const Value start = load_xp(HOOKED, 0, at), end = next > at ? load_xp(HOOKED, 0, next) : NAN;
    const Value height = load_fp(HOOKED, 0, at);
    return (Segment)(start, height, (load_fp(HOOKED, 0, next) - height) / (end - start), end);
}

/* The last point in an earlier cell, or else the first of all. */
INLINE Index point_before(HOOKS, Grid grid, Index points, int cell)
{
    Index low = 0;
    for (Index left = points; left > 1; left -= left / 2) {
        const Index middle = low + left / 2;
        low = cells_of(grid, load_xp(HOOKED, 0, middle)).s0 < cell ? middle : low;
    }
    return low;
}

KERNEL(GROUP)
void prepare(HOOKS, global Segment *segments, global Index *guide, Index points, Index cells)
{
    const Grid grid = measure_grid(HOOKED, points, cells);
    EACH_TASK (at, points)
        segments[at] = make_segment(HOOKED, points, at);
    EACH_TASK (cell, cells + 1)
        guide[cell] = point_before(HOOKED, grid, points, cell);
}

/* The whole rule, for an x within the points. Its segment is among those from `low` to `high`. */
RARE Value interpolate_with_care(global const Segment *segments, Index low, Index high, Value x)
{
    for (Index left = high - low + 1; left > 1; left -= left / 2) {
        const Index middle = low + left / 2;
        low = segments[middle].START <= x ? middle : low;
    }
    const Segment segment = segments[low];
    const Value from_start = segment.SLOPE * (x - segment.START) + segment.HEIGHT;
    if (x == segment.START)
        return segment.HEIGHT;
    if (from_start == from_start || segment.END != segment.END)
        return from_start;
    const Value next = segments[low + 1].HEIGHT;
    const Value from_end = segment.SLOPE * (x - segment.END) + next;
    return from_end != from_end && segment.HEIGHT == next ? next : from_end;
}

INLINE Segment guess_segment(global const Segment *segments, global const Index *guide, int cell,
                             Value x)
{
    global const Segment *segment = segments + guide[cell];
#if LONG_RUNS
    return segment[x >= segment->END];
#else
    const Segment first = segment[0];
    return x >= first.END ? segment[1] : first;
#endif
}

#define STARTS(lane, component) found[lane].START
#define HEIGHTS(lane, component) found[lane].HEIGHT
#define SLOPES(lane, component) found[lane].SLOPE
#define ENDS(lane, component) found[lane].END
#define RESULTS(lane, component) results[lane]

/* For an x within the points, given a guess at its segment. */
INLINE Values interpolate_vector(global const Segment *segments, global const Index *guide,
                                 Grid grid, Values x, const int *cells, const Segment *found)
{
    const Values starts = (Values)(EACH_LANE(STARTS)), heights = (Values)(EACH_LANE(HEIGHTS));
    const Values line = (Values)(EACH_LANE(SLOPES)) * (x - starts) + heights;
    const Values plain = x == starts ? heights : line;
    const WIDE(FACT(Value, SIGNED)) needs_care =
        ((x >= (Values)(EACH_LANE(ENDS))) | (plain != plain)) & (x >= grid.first) &
        (x <= grid.last);
    if (LIKELY(!ANY(needs_care)))
        return plain;
    const FACT(Value, SIGNED) is_rare[WIDTH] = {COMPONENTS(needs_care)};
    const Value each[WIDTH] = {COMPONENTS(x)};
    Value results[WIDTH] = {COMPONENTS(plain)};
    UNROLLED (i, WIDTH) {
        if (is_rare[i])
            results[i] =
                interpolate_with_care(segments, guide[cells[i]], guide[cells[i] + 1], each[i]);
    }
    return (Values)(EACH_LANE(RESULTS));
}

/* A task goes through each step for all its VECTORS, so that a CPU's table reads overlap. */
KERNEL(GROUP)
void interpolate(HOOKS, global const Segment *segments, global const Index *guide, Index points,
                 Index cells)
{
    const Grid grid = measure_grid(HOOKED, points, cells);
    const Value left = load_end(HOOKED, 0, 0), right = load_end(HOOKED, 0, 1);
#pragma unroll 1
    EACH_TASK (task, (length - 1) / (VECTORS * WIDTH) + 1) {
        const Index start = task * VECTORS * WIDTH;
        const int count = LESSER(length - start, VECTORS * WIDTH);
        const int vectors = VECTORS == 1 ? 1 : (count - 1) / WIDTH + 1;
        union {
            Values vectors[VECTORS];
            Value each[VECTORS * WIDTH];
        } x;
        union {
            WIDE(int) vectors[VECTORS];
            int each[VECTORS * WIDTH];
        } in;
        Segment found[VECTORS * WIDTH];
#pragma unroll 1
        for (int v = 0; v < vectors; v++) {
            x.vectors[v] = load_x(HOOKED, 0, start + v * WIDTH, LESSER(count - v * WIDTH, WIDTH));
            in.vectors[v] = cells_of(grid, x.vectors[v]);
        }
#pragma unroll 1
        for (int at = 0; at < vectors * WIDTH; at += WIDTH) {
            UNROLLED (i, WIDTH)
                found[at + i] = guess_segment(segments, guide, in.each[at + i], x.each[at + i]);
        }
#pragma unroll 1
        for (int v = 0; v < vectors; v++) {
            const Values own = x.vectors[v];
            const Values within = interpolate_vector(segments, guide, grid, own,
                                                     in.each + v * WIDTH, found + v * WIDTH);
            store(HOOKED, 0, start + v * WIDTH, LESSER(count - v * WIDTH, WIDTH),
                  own < grid.first  ? (Values)left
                  : own > grid.last ? (Values)right
                                    : within);
        }
    }
}
