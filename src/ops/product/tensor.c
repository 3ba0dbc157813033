#include "ops/product/tensor.h"

#include "core/integer.h"

enum {
    SMALLEST_SIDE = 64,
    CHUNK_BYTES = 16,
    WIDTH = 2, /* a work-item's results come in pairs */
    FEWEST_TERMS = 32,
};

/* As stages.cl has them. */
typedef struct TensorTile {
    int64_t rows, columns, warp_rows, warp_columns, stages;
    int64_t chunks; /* of terms, in a stage */
} TensorTile;

static int64_t group_size(TensorTile tile)
{
    return WARP_SIZE * (tile.rows / tile.warp_rows) * (tile.columns / tile.warp_columns);
}

static int64_t count_tiles(TensorTile tile, ProductSizes sizes)
{
    return sizes.matrices * divide_up(sizes.m, tile.rows) * divide_up(sizes.n, tile.columns);
}

/* Those of wgmma.cl; the others are tensor.cl's. */
static bool is_for_warp_groups(TensorTile tile)
{
    return tile.warp_rows == 16;
}

static int64_t term_bytes(const Job *job)
{
    return type_info[job->node->operands[0]->type].size;
}

static int64_t depth_of(const Job *job, TensorTile tile)
{
    return tile.chunks * CHUNK_BYTES / term_bytes(job);
}

typedef struct Lines {
    int64_t pitch, cells;
} Lines;

/* Each line is padded by what a fragment reads of it at once, which spreads those over the banks.
 */
static Lines lines_of(const Job *job, TensorTile tile, int64_t side, bool is_along_terms)
{
    int64_t depth = depth_of(job, tile);
    if (is_for_warp_groups(tile))
        return (Lines){depth, depth * side};
    int64_t padding = term_bytes(job) == 8 || (term_bytes(job) == 4 && is_along_terms) ? 4 : 8;
    int64_t pitch = (is_along_terms ? depth : side) + padding;
    return (Lines){pitch, pitch * (is_along_terms ? side : depth)};
}

static bool fits(const Job *job, TensorTile tile)
{
    int64_t cells = lines_of(job, tile, tile.rows + tile.columns, true).cells;
    return group_size(tile) <= job->target->group_size &&
           tile.stages * cells * term_bytes(job) <= target_declared_bytes(job->target);
}

/* The first that gives nearly every unit a tile, or else the last. */
static TensorTile tile_for(const Job *job, ProductSizes sizes)
{
    static const TensorTile of_halves[] = {{128, 256, 16, 256, 4, 8},
                                           {128, 128, 16, 128, 5, 8},
                                           {64, 128, 16, 128, 4, 8},
                                           {64, 64, 32, 32, 2, 8},
                                           {0}};
    static const TensorTile of_singles[] = {
        {128, 128, 64, 64, 3, 8}, {64, 64, 32, 32, 3, 8}, {64, 64, 32, 32, 2, 8}, {0}};
    static const TensorTile of_doubles[] = {
        {128, 128, 32, 64, 3, 16}, {128, 64, 32, 32, 4, 8}, {64, 64, 32, 32, 2, 8}, {0}};
    const TensorTile *tile = term_bytes(job) == 2   ? of_halves
                             : term_bytes(job) == 4 ? of_singles
                                                    : of_doubles;
    while (tile[1].rows &&
           (!fits(job, *tile) || 8 * count_tiles(*tile, sizes) < 7 * job->target->compute_units))
        tile++;
    return *tile;
}

bool tensor_cores_suit(const Job *job, ProductSizes sizes)
{
    const Target *target = job->target;
    clave_type type = job->node->operands[0]->type;
    TensorTile tile = tile_for(job, sizes);
    return target->tensor_cores && fits(job, tile) &&
           (type == CLAVE_F64 || type == CLAVE_F16 || (type == CLAVE_F32 && job->is_fast_math)) &&
           min_i64(sizes.m, sizes.n) >= SMALLEST_SIDE && sizes.k >= FEWEST_TERMS &&
           4 * count_tiles(tile, sizes) >= target->compute_units;
}

/* Whether it can be copied to local memory in aligned chunks. */
static bool is_in_chunks(Stack stack)
{
    if (!stack.buffer || (stack.row_step != 1 && stack.column_step != 1))
        return false;
    const Layout *layout = &stack.buffer->layout;
    int64_t pitch = stack.column_step == 1 ? stack.row_step : stack.column_step;
    return layout->alignment >= CHUNK_BYTES && (pitch | stack.offset | stack.matrix_step) *
                                                       type_info[layout->type].size % CHUNK_BYTES ==
                                                   0;
}

/* A work-item's sums, as the operands of one instruction that has two others before them. */
static void define_sum_operands(Job *job, int64_t count)
{
    Text names = {job->arena}, operands = {job->arena};
    for (int i = 0; i < count; i++) {
        text_add(&names, "%s%%%d", i ? ", " : "", i + 2);
        text_add(&operands, "%s\"+f\"(sums[%d][%d])", i ? ", " : "", i / 4, i % 4);
    }
    job_define_text(job, "SUM_NAMES", text_format(job->arena, "\"{%s}\"", text_string(&names)));
    job_define_text(job, "SUM_OPERANDS(sums)", text_string(&operands));
}

static void define_tile(Job *job, TensorTile tile, bool a_is_along_terms, bool b_is_along_terms)
{
    Lines of_a = lines_of(job, tile, tile.rows, a_is_along_terms);
    Lines of_b = lines_of(job, tile, tile.columns, b_is_along_terms);
    job_define_type(job, "Term", type_info[job->node->operands[0]->type].stored_as);
    job_define(job, "TILE_ROWS", tile.rows);
    job_define(job, "TILE_COLUMNS", tile.columns);
    job_define(job, "WARP_ROWS", tile.warp_rows);
    job_define(job, "WARP_COLUMNS", tile.warp_columns);
    job_define(job, "STAGES", tile.stages);
    job_define(job, "DEPTH", depth_of(job, tile));
    job_define(job, "TENSOR_GROUP", group_size(tile));
    job_define(job, "A_IS_ALONG_TERMS", a_is_along_terms);
    job_define(job, "A_PITCH", of_a.pitch);
    job_define(job, "A_CELLS", of_a.cells);
    job_define(job, "B_IS_ALONG_TERMS", b_is_along_terms);
    job_define(job, "B_PITCH", of_b.pitch);
    job_define(job, "B_CELLS", of_b.cells);
    if (is_for_warp_groups(tile))
        define_sum_operands(job, tile.columns / 2);
}

void tensor_cores_plan(Job *job, ProductSizes sizes, const char *summary)
{
    Stack stacks[2];
    for (size_t i = 0; i < 2; i++) {
        stacks[i] = stack_of_plain(job_plain_operand(job, i));
        stacks[i] = is_in_chunks(stacks[i]) ? stacks[i] : stack_copy_of(job, i);
    }
    job_start(job, WIDTH);
    stack_define(job, WIDTH);
    job_store_hook(job, "store_c",
                   (HookKind){UNIT_VECTOR, .is_aligned = true, .is_in_matrix = true});
    stack_include(job);
    Stack a = stacks[0], b = stack_transposed(stacks[1]);
    TensorTile tile = tile_for(job, sizes);
    define_tile(job, tile, stacks[0].column_step == 1, stacks[1].column_step != 1);
    job_include(job, is_for_warp_groups(tile) ? "ops/product/wgmma.cl" : "ops/product/tensor.cl");
    Step step = {"multiply_on_tensor_cores",
                 count_tiles(tile, sizes),
                 group_size(tile),
                 summary,
                 .stores = true,
                 .bytes_read = sizes.matrices * (sizes.m + sizes.n) * sizes.k * term_bytes(job)};
    JOB_LAUNCH(job, step, WITH_STACK("a", a), WITH_STACK("b", b), WITH_INDEX("m", sizes.m),
               WITH_INDEX("n", sizes.n), WITH_INDEX("k", sizes.k));
}
