/* Along rows, on a GPU. Each work-item has a stretch, and its group moves a batch of every stretch
 * through local memory, so that neighbouring work-items load and store neighbouring vectors. */
#include "ops/recurrence/walker.cl"

#define VECTORS (BATCH / WIDTH)
#define PITCH (BATCH + 1) /* so that the work-items step through different banks */

typedef struct {
    Index row[GROUP], start[GROUP], count[GROUP];
    Value values[GROUP * PITCH];
} Tile;

/* Whose batch this work-item's vector number v is from, and where in it. */
#define OWNER(v) (((v)*GROUP + (int)get_local_id(0)) / VECTORS)
#define PLACE(v) (((v)*GROUP + (int)get_local_id(0)) % VECTORS * WIDTH)

/* All the whole vectors' loads start before any is waited for. A part of one is left to its
 * owner. */
INLINE void load_batch(HOOKS, local Tile *tile, Index done)
{
    Values held[VECTORS];
    UNROLLED (v, VECTORS) {
        const int owner = OWNER(v);
        held[v] = 1;
        if (done + PLACE(v) + WIDTH <= tile->count[owner])
            held[v] = load(HOOKED, tile->row[owner], tile->start[owner] + done + PLACE(v), WIDTH);
    }
    UNROLLED (v, VECTORS)
        WIDE(vstore)(held[v], 0, tile->values + OWNER(v) * PITCH + PLACE(v));
    barrier(CLK_LOCAL_MEM_FENCE);
    const int own = get_local_id(0);
    const Index left = tile->count[own] - done, whole = left & -WIDTH;
    if (left > 0 && left < BATCH && whole < left) {
        const Values last =
            load(HOOKED, tile->row[own], tile->start[own] + done + whole, left - whole);
        WIDE(vstore)(last, 0, tile->values + own * PITCH + whole);
    }
}

INLINE void store_batch(HOOKS, local const Tile *tile, Index done)
{
#pragma unroll 1
    for (int v = 0; v < VECTORS; v++) {
        const int owner = OWNER(v);
        const Index at = done + PLACE(v), left = tile->count[owner] - at;
        if (left > 0)
            store(HOOKED, tile->row[owner], tile->start[owner] + at, MIN(left, WIDTH),
                  WIDE(vload)(0, tile->values + owner * PITCH + PLACE(v)));
    }
}

INLINE void walk(HOOKS, WALK, local Tile *tile, bool resumes)
{
    const int own = get_local_id(0);
    const Index number = get_global_id(0), row = number / parts;
    const Index start = (number - row * parts) * stretch;
    const Index count = row < rows ? MIN(length - start, stretch) : 0;
    tile->row[own] = row;
    tile->start[own] = start;
    tile->count[own] = count;
    Weights weights;
    read_weights(HOOKED, &weights);
    Walker walker;
    start_walker(&walker, WALK_PASSED, number, 1, count > 0, resumes);
    for (Index done = 0; done < stretch; done += BATCH) {
        barrier(CLK_LOCAL_MEM_FENCE);
        load_batch(HOOKED, tile, done);
        local Value *batch = tile->values + own * PITCH;
        for (int i = 0; i < MIN(count - done, BATCH); i++) {
            const Value result = take_step(&walker, batch[i], &weights, resumes);
            if (resumes)
                batch[i] = result;
        }
        if (resumes) {
            barrier(CLK_LOCAL_MEM_FENCE);
            store_batch(HOOKED, tile, done);
        }
    }
    if (!resumes)
        finish_survey(&walker, WALK_PASSED, number, 1, count > 0);
}

KERNEL(GROUP) void summarize_stretches(HOOKS, WALK)
{
    local Tile tile;
    walk(HOOKED, WALK_PASSED, &tile, false);
}

KERNEL(GROUP) void resume_stretches(HOOKS, WALK)
{
    local Tile tile;
    walk(HOOKED, WALK_PASSED, &tile, true);
}
