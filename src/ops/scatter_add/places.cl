/* The cell that each of a vector of values goes to. For one that goes to none, it is `cells`. */
#define PLACE(lane, component) each[lane]

INLINE WIDE(Place) load_places(HOOKS, Index cells, Index columns, Index at, int lanes)
{
#if HAS_COLUMNS
    const Index first_row = at / columns, all_rows = length / columns;
    const Place count = cells / columns;
    const WIDE(Place) slots = load_slots(HOOKED, 0, first_row, LESSER(all_rows - first_row, WIDTH));
    const WIDE(Place) start_vector = slots < count ? slots * (Place)columns : (Place)cells;
    const Place starts[WIDTH] = {COMPONENTS(start_vector)};
    Place each[WIDTH];
    Index row = 0, column = at - first_row * columns;
#pragma unroll
    for (int lane = 0; lane < WIDTH; lane++) {
        each[lane] = starts[row] + column;
        column = column + 1 == columns ? 0 : column + 1;
        row += column == 0;
    }
    const WIDE(Place) places = (WIDE(Place))(EACH_LANE(PLACE));
#else
    const WIDE(Place) places = load_slots(HOOKED, 0, at, lanes);
#endif
    const WIDE(Place) none = (Place)cells, inside = places < none ? places : none;
    if (LIKELY(lanes == WIDTH))
        return inside;
    return LANE_NUMBERS(Place, WIDTH) < (Place)lanes ? inside : none;
}
