/* A product of halves on tensor cores, which read their operands from local memory themselves. Four
 * warps together take 64 rows of the tile, and all its columns. While one stage multiplies, the one
 * before may not have finished, and the rest are being copied. */
#include "ops/product/stages.cl"

/* A tile is squares of DEPTH lines of 128 bytes, whose chunks change places as the hardware
 * expects. */
#define SQUARE (DEPTH * DEPTH)

INLINE int cell_at(int pitch, int line, int within)
{
    return within / DEPTH * SQUARE + line * pitch + (within % DEPTH ^ line % 8 * CHUNK);
}

#if INLINE_PTX
/* Of 16 terms: their address, the bytes from one square and one eight of lines to the next, and the
 * kind of swizzle. */
INLINE ulong descriptor_of(local const Term *tile, bool is_along_terms, int step)
{
    const uint address = LOCAL_ADDRESS(tile + 16 * step * (is_along_terms ? 1 : DEPTH)) & 0x3ffff;
    return upsample(1024u >> 4 | 1u << 30, address >> 4 | (uint)(SQUARE * TERM_SIZE) >> 4 << 16);
}

/* Its last two flags say which operands to transpose. */
#define WGMMA_(columns, a_is_along, b_is_along)                                                    \
    "wgmma.mma_async.sync.aligned.m64n" #columns "k16.f32.f16.f16 " SUM_NAMES                      \
    ", %0, %1, 1, 1, 1, 1 - " #a_is_along ", 1 - " #b_is_along ";"
#define WGMMA(columns, a_is_along, b_is_along) WGMMA_(columns, a_is_along, b_is_along)

INLINE void start_multiplying(local const Term *stage, int item, Sums sums)
{
    /* The driver names only the general target, and PTX allows a later directive to widen that. */
    __asm__ volatile(".target sm_90a\n wgmma.fence.sync.aligned;" ::: "memory");
    UNROLLED (step, DEPTH / 16) {
        ulong a = descriptor_of(stage + item / 128 * SQUARE, A_IS_ALONG_TERMS, step);
        ulong b = descriptor_of(stage + A_CELLS, B_IS_ALONG_TERMS, step);
        __asm__ volatile(WGMMA(TILE_COLUMNS, A_IS_ALONG_TERMS, B_IS_ALONG_TERMS)
                         : "+l"(a), "+l"(b), SUM_OPERANDS(sums[0]));
    }
    __asm__ volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
}

#define publish_copies() __asm__ volatile("fence.proxy.async.shared::cta;" ::: "memory")
#define await_stage_before() __asm__ volatile("wgmma.wait_group.sync.aligned 1;" ::: "memory")
#define await_sums(sums)                                                                           \
    __asm__ volatile("wgmma.wait_group.sync.aligned 0;" : SUM_OPERANDS(sums[0])::"memory")
#else
INLINE float term_of(local const Term *tile, bool is_along_terms, int at, int term)
{
    return vload_half(is_along_terms ? cell_at(DEPTH, at, term) : cell_at(DEPTH, term, at),
                      (local const half *)tile);
}

NOT_INLINE void start_multiplying(local const Term *stage, int item, Sums sums)
{
    for (int i = 0; i < WARP_COLUMNS / 2; i++) {
        const int row = item / 32 * 16 + item % 32 / 4 + i / 2 % 2 * 8,
                  column = i / 4 * 8 + item % 4 * 2 + i % 2;
        for (int term = 0; term < DEPTH; term++)
            sums[0][i / 4][i % 4] += term_of(stage, A_IS_ALONG_TERMS, row, term) *
                                     term_of(stage + A_CELLS, B_IS_ALONG_TERMS, column, term);
    }
}

#define publish_copies()
#define await_stage_before()
#define await_sums(sums)
#endif

KERNEL(TENSOR_GROUP)
void multiply_on_tensor_cores(FACTORS)
{
    local Term stages[STAGES * STAGE] __attribute__((aligned(1024)));
    Tile tile = START_TILE(stages, STAGES - 2);
    Sums sums;
    clear_sums(sums);
    uint stage = 0;
#pragma unroll 1
    for (Index terms = k; terms > 0; terms -= DEPTH, stage = (stage + 1) % STAGES) {
        await_all_batches_but(STAGES - 3);
        publish_copies();
        barrier(CLK_LOCAL_MEM_FENCE);
        start_multiplying(stages + stage * STAGE, get_local_id(0), sums);
        start_copies(stages + (stage + STAGES - 2) % STAGES * STAGE, &tile.a, &tile.b,
                     terms - (STAGES - 2) * DEPTH, 0, 1);
        await_stage_before();
    }
    await_sums(sums);
    store_sums(HOOKED, tile, m, n, sums);
}
