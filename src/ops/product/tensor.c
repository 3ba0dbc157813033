#include "ops/product/tensor.h"

#include "core/integer.h"

enum {
    SIDE = 128,
    CHUNK_BYTES = 16,
    TILE_BYTES = 3 * 2 * SIDE * 4 * CHUNK_BYTES, /* as tensor.cl lays them out */
    WIDTH = 2,                                   /* a work-item's results come in pairs */
    FEWEST_TERMS = 32,
};

static int64_t group_size(const Job *job)
{
    return job->node->type == CLAVE_F64 ? 256 : 128;
}

static int64_t count_tiles(ProductSizes sizes)
{
    return sizes.matrices * divide_up(sizes.m, SIDE) * divide_up(sizes.n, SIDE);
}

bool tensor_cores_suit(const Job *job, ProductSizes sizes)
{
    const Target *target = job->target;
    clave_type type = job->node->operands[0]->type;
    return target->tensor_cores && target->group_size >= group_size(job) &&
           target->held_bytes >= TILE_BYTES &&
           (type == CLAVE_F64 || type == CLAVE_F16 || (type == CLAVE_F32 && job->is_fast_math)) &&
           min_i64(sizes.m, sizes.n) > SIDE / 2 && sizes.k >= FEWEST_TERMS &&
           4 * count_tiles(sizes) >= target->compute_units;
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
    clave_type type = job->node->operands[0]->type;
    job_define_type(job, "Term", type_info[type].stored_as);
    job_define(job, "SIDE", SIDE);
    job_define(job, "TENSOR_GROUP", group_size(job));
    job_define(job, "A_IS_ALONG_TERMS", stacks[0].column_step == 1);
    job_define(job, "B_IS_ALONG_TERMS", stacks[1].column_step != 1);
    job_include(job, "ops/product/tensor.cl");
    Step step = {"multiply_on_tensor_cores",
                 count_tiles(sizes),
                 group_size(job),
                 summary,
                 .stores = true,
                 .bytes_read =
                     sizes.matrices * (sizes.m + sizes.n) * sizes.k * type_info[type].size};
    JOB_LAUNCH(job, step, WITH_STACK("a", a), WITH_STACK("b", b), WITH_INDEX("m", sizes.m),
               WITH_INDEX("n", sizes.n), WITH_INDEX("k", sizes.k));
}
