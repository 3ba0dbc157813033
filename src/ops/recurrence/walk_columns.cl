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
    for (Index row = top; row < top + MIN(length - part * stretch, stretch); row++) {
        EACH_PIECE (i) {
            Walker *walker = &walkers[i / LANE_COUNT];
#if HAS_VECTORS
            const int lanes = MIN(width - i, WIDTH);
            const Values results =
                take_step(walker, load(HOOKED, row, column + i, lanes), &weights, resumes);
            if (resumes)
                store(HOOKED, row, column + i, lanes, results);
#else
            const Value result = take_step(walker, load(HOOKED, row, column), &weights, resumes);
            if (resumes)
                store(HOOKED, row, column, result);
#endif
        }
    }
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
