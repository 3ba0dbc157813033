/* A product on tensor cores, in which each warp takes WARP_ROWS by WARP_COLUMNS. While a step
 * multiplies, the next one's fragments and a few copies are on their way. */
#include "ops/product/mma.cl"

#define STEPS (DEPTH / FRAGMENT_TERMS)

typedef struct {
    Fragment a[WARP_ROWS / 16], b[WARP_COLUMNS / 16];
} Fragments;

INLINE Corner moved(Corner corner, int at, int term)
{
    corner.cell = cell_of(corner, at, term);
    return corner;
}

INLINE void load_fragments(Fragments *to, local const Term *stage, int step, int lane)
{
    const Corner a = {stage, A_PITCH, A_IS_ALONG_TERMS},
                 b = {stage + A_CELLS, B_PITCH, B_IS_ALONG_TERMS};
    UNROLLED (i, WARP_ROWS / 16)
        to->a[i] = load_fragment(moved(a, WARP_TOP + 16 * i, step * FRAGMENT_TERMS), lane, false);
    UNROLLED (j, WARP_COLUMNS / 16)
        to->b[j] = load_fragment(moved(b, WARP_LEFT + 16 * j, step * FRAGMENT_TERMS), lane, true);
}

INLINE void multiply_step(const Fragments *of, int lane, Sums sums)
{
    UNROLLED (i, WARP_ROWS / 16) {
        UNROLLED (j, WARP_COLUMNS / 8)
            multiply_fragments(sums[i][j], of->a[i], of->b[j / 2], j % 2, lane);
    }
}

KERNEL(TENSOR_GROUP)
void multiply_on_tensor_cores(FACTORS)
{
    local Term stages[STAGES * STAGE] __attribute__((aligned(128)));
    const int lane = get_local_id(0) % 32;
    Tile tile = START_TILE(stages, STAGES - 1);
    Sums sums;
    clear_sums(sums);
    await_all_batches_but(STAGES - 2);
    barrier(CLK_LOCAL_MEM_FENCE);
    Fragments fragments[2];
    load_fragments(&fragments[0], stages, 0, lane);
    int stage = 0, free_stage = (STAGES - 1) * STAGE;
#pragma unroll 1
    for (Index terms = k; terms > 0; terms -= DEPTH) {
        UNROLLED (step, STEPS - 1) {
            load_fragments(&fragments[(step + 1) % 2], stages + stage, step + 1, lane);
            start_copies(stages + free_stage, &tile.a, &tile.b, terms - (STAGES - 1) * DEPTH, step,
                         STEPS - 1);
            multiply_step(&fragments[step % 2], lane, sums);
        }
        /* The twin reads its words only as it multiplies. */
        if (!INLINE_PTX)
            multiply_step(&fragments[1], lane, sums);
        await_all_batches_but(STAGES - 2);
        barrier(CLK_LOCAL_MEM_FENCE);
        free_stage = stage;
        stage = stage == (STAGES - 1) * STAGE ? 0 : stage + STAGE;
        load_fragments(&fragments[0], stages + stage, 0, lane);
        if (INLINE_PTX)
            multiply_step(&fragments[1], lane, sums);
    }
    store_sums(HOOKED, tile, m, n, sums);
}
