/* Linear interpolation, with NumPy's arithmetic.
 *
 * The range of the points is cut into cells of one width, and a guide gives the segment in which
 * each cell starts. A value's segment is then nearly always that one or the next. The few values
 * that a kernel's guess misses take a search. */
#include "ops/scaling/limits.cl"
#include "ops/series/values.cl"

typedef JOIN(Value, 4) Segment;

#define START s0
#define HEIGHT s1
#define SLOPE s2 /* NaN if it is out of range, which calls for care */
#define END s3   /* NaN for the last, which stands for its one point */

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
    const Index next = MIN(at + 1, points - 1);
    const Value start = load_xp(HOOKED, 0, at), end = next > at ? load_xp(HOOKED, 0, next) : NAN;
    const Value height = load_fp(HOOKED, 0, at), rise = load_fp(HOOKED, 0, next) - height;
    const Value slope = rise / (end - start);
    const bool is_in_range = fabs(end - start) < INFINITY &&
                             fabs(rise) < GREATEST_FINITE(Value) / 2 && fabs(slope) < INFINITY &&
                             (fabs(slope) >= LEAST_NORMAL(Value) || rise == 0);
    return (Segment)(start, height, is_in_range ? slope : NAN, end);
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

/* How far x is from `start` to `end`, from 0 to 1. */
INLINE Value share_of_way(Value x, Value start, Value end)
{
    if (start == -INFINITY)
        return end == INFINITY ? NAN : 1;
    const Value scale = end - start < INFINITY ? 1 : 0.5f;
    return (x * scale - start * scale) / (end * scale - start * scale);
}

/* With no slope, and no difference that could overflow. An infinity holds up to the other end. */
INLINE Value blend(Value from, Value to, Value share)
{
    if (from == to)
        return from;
    if (!(fabs(from) < INFINITY && fabs(to) < INFINITY))
        return from + to;
    const Value mixed = from * (1 - share) + to * share;
    const Value low = MIN(from, to), high = from < to ? to : from;
    return mixed < low ? low : mixed > high ? high : mixed;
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
    return blend(segment.HEIGHT, segments[low + 1].HEIGHT,
                 share_of_way(x, segment.START, segment.END));
}

typedef WIDE(FACT(Value, SIGNED)) Mask;

/* The fields of a Segment for each lane. */
typedef struct {
    Values starts, heights, slopes, ends;
} Segments;

/* Given a guess at each lane's segment. The lanes that need care come out wrong. */
INLINE Values interpolate_vector(Grid grid, Values x, Segments found, Mask *needs_care)
{
    const Values line = found.slopes * (x - found.starts) + found.heights;
    const Values plain = x == found.starts ? found.heights : line;
    *needs_care = ((x >= found.ends) | (plain != plain)) & (x >= grid.first) & (x <= grid.last);
    return plain;
}

INLINE Values with_ends(Grid grid, Values x, Values within, Value left, Value right)
{
    return x < grid.first ? (Values)left : x > grid.last ? (Values)right : within;
}
