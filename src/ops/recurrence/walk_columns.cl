/* Down columns, which are side by side already and need no transpose. A work-item takes a stretch
 * of a band of them: many vectors wide on a CPU, and one column on a GPU. Here `rows` counts the
 * columns of all the matrices, and `length` is their height. */
#include "ops/recurrence/walker.cl"

#define EACH_PIECE(i) _Pragma("unroll 1") for (int i = 0; i < width; i += LANE_COUNT)

INLINE void walk(HOOKS, WALK, Index columns, Index band, Index task, bool resumes)
{
    const Index bands = (columns - 1) / band + 1, layer = task / bands, matrix = layer / parts;
    const Index column = (task - layer * bands) * band, part = layer - matrix * parts;
    const Index first = (matrix * columns + column) * parts + part;
    const int width = HAS_VECTORS ? MIN(columns - column, band) : 1;
    Weights weights;
    read_weights(HOOKED, &weights);
    Walker walkers[WIDEST_BAND];
    EACH_PIECE (i)
        start_walker(&walkers[i / LANE_COUNT], WALK_PASSED, first + i * parts, parts, width - i,
                     resumes);
    const Index top = matrix * length + part * stretch;
    const Index bottom = top + MIN(length - part * stretch, stretch);
#if HAS_VECTORS
    for (Index row = top; row < bottom; row++) {
        EACH_PIECE (i) {
            const int lanes = MIN(width - i, WIDTH);
            const Values results = take_step(
                &walkers[i / WIDTH], load(HOOKED, row, column + i, lanes), &weights, resumes);
            if (resumes)
                store(HOOKED, row, column + i, lanes, results);
        }
    }
#else
    /* Several loads are in flight at once. */
    Value ahead[ROWS_AHEAD];
    for (Index first_row = top; first_row < bottom; first_row += ROWS_AHEAD) {
        UNROLLED (i, ROWS_AHEAD)
            ahead[i] = load(HOOKED, MIN(first_row + i, bottom - 1), column);
        UNROLLED (i, ROWS_AHEAD) {
            if (first_row + i >= bottom)
                break;
            const Value result = take_step(walkers, ahead[i], &weights, resumes);
            if (resumes)
                store(HOOKED, first_row + i, column, result);
        }
    }
#endif
    if (resumes)
        return;
    EACH_PIECE (i)
        finish_survey(&walkers[i / LANE_COUNT], WALK_PASSED, first + i * parts, parts,
                      MIN(width - i, LANE_COUNT));
}

#define TASKS (rows / columns * parts * ((columns - 1) / band + 1))

KERNEL(GROUP) void summarize_stretches(HOOKS, WALK, Index columns, Index band)
{
    EACH_TASK (task, TASKS)
        walk(HOOKED, WALK_PASSED, columns, band, task, false);
}

KERNEL(GROUP) void resume_stretches(HOOKS, WALK, Index columns, Index band)
{
    EACH_TASK (task, TASKS)
        walk(HOOKED, WALK_PASSED, columns, band, task, true);
}
