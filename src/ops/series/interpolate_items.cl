/* Interpolation on a GPU: a work-item takes a vector, and tries two segments for each lane. */
#include "ops/series/interpolate.cl"

#define STARTS(lane, component) found[lane].START
#define HEIGHTS(lane, component) found[lane].HEIGHT
#define SLOPES(lane, component) found[lane].SLOPE
#define ENDS(lane, component) found[lane].END
#define RESULTS(lane, component) results[lane]

KERNEL(GROUP)
void interpolate(HOOKS, global const Segment *segments, global const Index *guide, Index points,
                 Index cells)
{
    const Grid grid = measure_grid(HOOKED, points, cells);
    const Value left = load_end(HOOKED, 0, 0), right = load_end(HOOKED, 0, 1);
#pragma unroll 1
    EACH_TASK (task, (length - 1) / WIDTH + 1) {
        const int lanes = MIN(length - task * WIDTH, WIDTH);
        const Values x = load_x(HOOKED, 0, task * WIDTH, lanes);
        const WIDE(int) its_cells = cells_of(grid, x);
        const Value each[WIDTH] = {COMPONENTS(x)};
        const int cell[WIDTH] = {COMPONENTS(its_cells)};
        Segment found[WIDTH];
        UNROLLED (i, WIDTH) {
            global const Segment *segment = segments + guide[cell[i]];
            const Segment first = segment[0];
            found[i] = each[i] >= first.END ? segment[1] : first;
        }
        const Segments fields = {(Values)(EACH_LANE(STARTS)), (Values)(EACH_LANE(HEIGHTS)),
                                 (Values)(EACH_LANE(SLOPES)), (Values)(EACH_LANE(ENDS))};
        Mask needs_care;
        Values within = interpolate_vector(grid, x, fields, &needs_care);
        if (!LIKELY(!ANY(needs_care))) {
            const FACT(Value, SIGNED) is_rare[WIDTH] = {COMPONENTS(needs_care)};
            Value results[WIDTH] = {COMPONENTS(within)};
            UNROLLED (i, WIDTH) {
                if (is_rare[i])
                    results[i] = interpolate_with_care(segments, guide[cell[i]], guide[cell[i] + 1],
                                                       each[i]);
            }
            within = (Values)(EACH_LANE(RESULTS));
        }
        store(HOOKED, 0, task * WIDTH, lanes, with_ends(grid, x, within, left, right));
    }
}
