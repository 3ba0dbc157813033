/* Along rows, on a CPU. A work-item takes WIDTH stretches, which may be of different rows. It loads
 * a batch of each, and transposes those so that a vector holds one step of them all. */
#include "ops/recurrence/walker.cl"

#define SQUARES (BATCH / WIDTH)

typedef struct {
    Index row, start, count;
} Stretch;

/* In place. Each round moves one bit of an element's lane number into its vector's number. */
INLINE void transpose(Values *square)
{
    Values now[WIDTH];
    UNROLLED (i, WIDTH)
        now[i] = square[i];
#pragma unroll
    for (int span = 1; span < WIDTH; span *= 2) {
        Values next[WIDTH];
        UNROLLED (i, WIDTH / 2) {
            next[i] = (Values)(now[2 * i].even, now[2 * i + 1].even);
            next[i + WIDTH / 2] = (Values)(now[2 * i].odd, now[2 * i + 1].odd);
        }
        UNROLLED (i, WIDTH)
            now[i] = next[i];
    }
    UNROLLED (i, WIDTH)
        square[i] = now[i];
}

NOT_INLINE void transpose_batch(Values *batch, int steps)
{
#pragma unroll 1
    for (int i = 0; i < steps; i += WIDTH)
        transpose(batch + i);
}

/* Lanes with nothing left get ones, which take no monoid's slow path. */
INLINE void load_batch(HOOKS, const Stretch *stretches, Index done, int steps, Values *batch)
{
    EACH_LANE_OF (lane) {
        const Index row = stretches[lane].row, at = stretches[lane].start + done;
        const Index left = stretches[lane].count - done;
        if (LIKELY(left >= BATCH)) {
            UNROLLED (square, SQUARES)
                batch[square * WIDTH + lane] = load(HOOKED, row, at + square * WIDTH, WIDTH);
            continue;
        }
#pragma unroll 1
        for (int i = 0; i < steps; i += WIDTH)
            batch[i + lane] = i < left ? load(HOOKED, row, at + i, MIN(left - i, WIDTH)) : 1;
    }
}

INLINE void store_batch(HOOKS, const Stretch *stretches, Index done, const Values *batch)
{
    EACH_LANE_OF (lane) {
        const Index row = stretches[lane].row, at = stretches[lane].start + done;
        const int left = MIN(stretches[lane].count - done, BATCH);
#pragma unroll 1
        for (int i = 0; i < left; i += WIDTH)
            store(HOOKED, row, at + i, MIN(left - i, WIDTH), batch[i + lane]);
    }
}

INLINE void walk(HOOKS, WALK, Index first, const Weights *weights, bool resumes)
{
    const int lanes = MIN(rows * parts - first, WIDTH);
    Stretch stretches[WIDTH];
    Index row = first / parts, start = (first - row * parts) * stretch;
    EACH_LANE_OF (lane) {
        stretches[lane] = (Stretch){row, start, lane < lanes ? MIN(length - start, stretch) : 0};
        const bool is_last = length - start <= stretch;
        row += is_last;
        start = is_last ? 0 : start + stretch;
    }
    Walker walker;
    start_walker(&walker, WALK_PASSED, first, 1, lanes, resumes);
    for (Index done = 0; done < stretch; done += BATCH) {
        const int steps = MIN(stretch - done, BATCH);
        Values batch[BATCH];
        load_batch(HOOKED, stretches, done, steps, batch);
        transpose_batch(batch, steps);
#pragma unroll 1
        for (int i = 0; i < steps; i++) {
            const Values results = take_step(&walker, batch[i], weights, resumes);
            if (resumes)
                batch[i] = results;
        }
        if (resumes) {
            transpose_batch(batch, steps);
            store_batch(HOOKED, stretches, done, batch);
        }
    }
    if (!resumes)
        finish_survey(&walker, WALK_PASSED, first, 1, lanes);
}

KERNEL(GROUP) void summarize_stretches(HOOKS, WALK)
{
    Weights weights;
    read_weights(HOOKED, &weights);
    EACH_TASK (task, (rows * parts - 1) / WIDTH + 1)
        walk(HOOKED, WALK_PASSED, task * WIDTH, &weights, false);
}

KERNEL(GROUP) void resume_stretches(HOOKS, WALK)
{
    Weights weights;
    read_weights(HOOKED, &weights);
    EACH_TASK (task, (rows * parts - 1) / WIDTH + 1)
        walk(HOOKED, WALK_PASSED, task * WIDTH, &weights, true);
}
