/* A product on tensor cores. A group makes a square tile, of which each warp takes 64 rows by
 * WARP_COLUMNS. The operands pass through three stages of local memory, copied there
 * asynchronously. b is given transposed, so both have a row for each place and a column for each
 * term. */
#include "ops/product/mma.cl"

#define STAGES 3
#define TILE (SIDE * DEPTH)
#define WARP_COLUMNS (SIDE * 64 / TENSOR_GROUP)

INLINE void start_tile(local Term *tile, bool is_along_terms, global const Term *matrix, long pitch,
                       Index start, Index extent, Index first, Index k)
{
    UNROLLED (turn, TILE / CHUNK / TENSOR_GROUP) {
        const int chunk = turn * TENSOR_GROUP + get_local_id(0);
        const int each = (is_along_terms ? DEPTH : SIDE) / CHUNK, line = chunk / each;
        const int at = is_along_terms ? line : chunk % each * CHUNK;
        const int term = is_along_terms ? chunk % each * CHUNK : line;
        const Index places = extent - start - at, terms = k - first - term;
        const bool exists = places > 0 && terms > 0;
        const long offset = is_along_terms ? (start + at) * pitch + first + term
                                           : (first + term) * pitch + start + at;
        start_copy(tile + cell_of(is_along_terms, at, term), matrix + (exists ? offset : 0),
                   exists ? MIN(is_along_terms ? terms : places, CHUNK) : 0);
    }
}

INLINE void multiply_stage(local const Term *stage, int top, int left, int lane,
                           ELEMENT sums[4][WARP_COLUMNS / 8][4])
{
    UNROLLED (step, DEPTH / FRAGMENT_TERMS) {
        Fragment b[WARP_COLUMNS / 16];
        UNROLLED (j, WARP_COLUMNS / 16) {
            const Corner corner = {stage + TILE, B_IS_ALONG_TERMS, left + 16 * j,
                                   step * FRAGMENT_TERMS};
            b[j] = load_fragment(corner, lane);
        }
        UNROLLED (i, 4) {
            const Corner corner = {stage, A_IS_ALONG_TERMS, top + 16 * i, step * FRAGMENT_TERMS};
            const Fragment a = load_fragment(corner, lane);
            UNROLLED (j, WARP_COLUMNS / 8)
                multiply_fragments(sums[i][j], a, b[j / 2], j % 2, lane);
        }
    }
}

#define START_STAGE(number, first)                                                                 \
    start_tile(stages + (number)*2 * TILE, A_IS_ALONG_TERMS, PLACE(a, matrix, 0, 0),               \
               A_IS_ALONG_TERMS ? a_row_step : a_column_step, top, m, first, k);                   \
    start_tile(stages + (number)*2 * TILE + TILE, B_IS_ALONG_TERMS, PLACE(b, matrix, 0, 0),        \
               B_IS_ALONG_TERMS ? b_row_step : b_column_step, left, n, first, k);                  \
    end_batch_of_copies()

KERNEL(TENSOR_GROUP)
void multiply_on_tensor_cores(HOOKS, STACK_OF(const Term, a), STACK_OF(const Term, b), Index m,
                              Index n, Index k)
{
    local Term stages[STAGES * 2 * TILE] __attribute__((aligned(128)));
    const Index down = DIVIDE_UP(m, SIDE), across = DIVIDE_UP(n, SIDE);
    const Index matrix = (Index)get_group_id(0) / (down * across);
    const int2 tile = block_in_swaths((Index)get_group_id(0) % (down * across), down, across);
    const Index top = (Index)tile.y * SIDE, left = (Index)tile.x * SIDE;
    const int lane = get_local_id(0) % 32, warp = get_local_id(0) / 32;
    const int own_top = warp % 2 * 64, own_left = warp / 2 * WARP_COLUMNS;
    ELEMENT sums[4][WARP_COLUMNS / 8][4];
    UNROLLED (i, 4) {
        UNROLLED (j, WARP_COLUMNS / 2)
            sums[i][j / 4][j % 4] = 0;
    }
    START_STAGE(0, 0);
    START_STAGE(1, DEPTH);
    int stage = 0;
    for (Index first = 0; first < k; first += DEPTH) {
        await_all_batches_but_one();
        barrier(CLK_LOCAL_MEM_FENCE);
        START_STAGE(stage ? stage - 1 : STAGES - 1, first + 2 * DEPTH);
        multiply_stage(stages + stage * 2 * TILE, own_top, own_left, lane, sums);
        stage = stage == STAGES - 1 ? 0 : stage + 1;
    }
    UNROLLED (i, 8) {
        UNROLLED (j, WARP_COLUMNS / 8) {
            const Index row = top + own_top + 8 * i + lane / 4;
            const Index column = left + own_left + 8 * j + lane % 4 * 2;
            const ELEMENT *pair = sums[i / 2][j] + i % 2 * 2;
            if (row < m && column < n)
                store_c(HOOKED, matrix, row, column, MIN(n - column, 2), (T)(pair[0], pair[1]));
        }
    }
}
