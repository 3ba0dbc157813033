#include "ops/product/product.h"

#include "compiler/frontend/decomposition.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/view.h"
#include "compiler/partition/cut.h"
#include "core/integer.h"
#include "ops/product/blas.h"
#include "ops/product/tensor.h"

#include <inttypes.h>

enum { A, B };
enum { LONGEST_SIDE_LOADED_ONCE = 128, FEWS_IN_A_SLICE = 4 };

static ProductSizes sizes_of(const Node *node)
{
    return (ProductSizes){matrix_count(node), matrix_rows(node), matrix_columns(node),
                          matrix_columns(node->operands[A]), *(const bool *)node->settings};
}

/* ---- Plans ----------------------------------------------------------------------------------- */

static void plan_with_hooks(Job *job, ProductSizes sizes, const char *summary)
{
    HookKind of_c = {UNIT_VECTOR, .is_aligned = true, .is_in_matrix = true}, of_a = of_c,
             of_b = of_c;
    of_a.jumps_about = of_b.jumps_about = true;
    of_a.runs_down = job_runs_down(job, A);
    of_b.runs_down = job_runs_down(job, B);
    of_a.is_aligned = !(job->target->long_runs && of_a.runs_down);
    Orientation orientation = orientation_of(of_a.runs_down, of_b.runs_down);
    ProductTiling tiling = product_tiling(job, sizes, orientation);
    for (size_t i = A; i <= B && !job->target->long_runs; i++) {
        HookKind *kind = i == A ? &of_a : &of_b;
        kind->is_aligned = job_has_aligned_vectors(job, i, kind->runs_down, tiling.width);
        tiling.reads_elements[i] = !kind->is_aligned;
    }
    job_start(job, tiling.width);
    stack_define(job, tiling.width);
    if (tiling.schedule == OF_SMALL_RESULTS)
        of_a = of_b = (HookKind){UNIT_ELEMENT, .is_in_matrix = true};
    for (size_t i = A; i <= B && job->target->long_runs; i++)
        job_prefetch_hook(job, i, i == A ? "prefetch_a" : "prefetch_b",
                          (HookKind){UNIT_ELEMENT, .is_in_matrix = true});
    job_load_hook(job, A, "load_a", of_a);
    job_load_hook(job, B, "load_b", of_b);
    job_store_hook(job, "store_c", of_c);
    stack_include(job);
    product_include(&tiling, "ops/product/hooked.cl", 1u << orientation);
    product_launch(&tiling, sizes, orientation,
                   (Step){.summary = summary, .loads = true, .stores = true}, &(LaunchArgument){0});
}

/* Kernels do whatever the hooks have to, before and after. */
static void plan_with_blas(Job *job, const char *summary)
{
    Stack stacks[2], c = stack_of_plain(job_plain_result(job));
    for (size_t i = A; i <= B; i++) {
        stacks[i] = stack_of_plain(job_plain_operand(job, i));
        stacks[i] = blas_can_read(stacks[i]) ? stacks[i] : stack_copy_of(job, i);
    }
    c = blas_can_read(c) ? c : stack_for_result(job);
    blas_multiply(job, stacks[A], stacks[B], c, false, summary);
    stack_store(job, c);
}

static void plan_product(Job *job)
{
    ProductSizes sizes = sizes_of(job->node);
    const char *summary = text_format(
        job->arena, "%" PRId64 " product%s of %" PRId64 " x %" PRId64 " by %" PRId64 " x %" PRId64,
        sizes.matrices, sizes.matrices == 1 ? "" : "s", sizes.m, sizes.k, sizes.k, sizes.n);
    if (tensor_cores_suit(job, sizes))
        tensor_cores_plan(job, sizes, summary);
    else if (blas_suits(job, sizes) && !product_tiling(job, sizes, ROWS_BY_ROWS).mirrors)
        plan_with_blas(job, summary);
    else
        plan_with_hooks(job, sizes, summary);
}

static bool reloads(const Node *node, size_t operand)
{
    return (operand == A ? matrix_columns : matrix_rows)(node) > LONGEST_SIDE_LOADED_ONCE;
}

static double count_operations(const Node *node)
{
    return (double)shape_size(&node->shape) * (double)sizes_of(node).k;
}

/* ---- Chunks ---------------------------------------------------------------------------------- */

static Node *cut_product(Cutter *cutter, const Node *node, const Box *box)
{
    int64_t last = box->shape.rank - 1, terms = sizes_of(node).k;
    Box of_a = box_along(*box, last, 0, terms), of_b = box_along(*box, last - 1, 0, terms);
    Node *operands[] = {cut(cutter, node->operands[A], &of_a),
                        cut(cutter, node->operands[B], &of_b)};
    bool is_whole = box->shape.lengths[last - 1] == matrix_rows(node) &&
                    box->shape.lengths[last] == matrix_columns(node);
    return product_of_stacks(cutter->builder, operands[A], operands[B],
                             is_whole && sizes_of(node).is_symmetric);
}

/* Chunks are cut along one axis, so each holds all of one operand's matrix. */
static int64_t least_elements(const Node *node)
{
    ProductSizes sizes = sizes_of(node);
    return min_i64(sizes.m, sizes.n) * (sizes.k - 1) / FEWS_IN_A_SLICE;
}

/* So many slices of the terms, on an axis of their own before the matrices'. */
static Node *slices_of(Builder *builder, Node *operand, int64_t axis, int64_t first, int64_t count,
                       int64_t terms)
{
    int64_t added = operand->shape.rank - 2;
    Box whole = {operand->shape}, part = box_along(whole, axis, first, first + count * terms);
    Node *slices = builder_part(builder, operand, &whole, &part);
    if (count == 1)
        return slices;
    Shape shape = {0};
    for (int64_t own = 0; own < operand->shape.rank; own++) {
        if (own == axis)
            builder_add_axis(builder, &shape, count);
        builder_add_axis(builder, &shape, own == axis ? terms : operand->shape.lengths[own]);
    }
    return builder_move_axis(builder, builder_reshape(builder, slices, &shape), axis, added);
}

static Node *sum_of_slices(Builder *builder, const Node *node, int64_t first, int64_t count,
                           int64_t terms)
{
    int64_t last = node->shape.rank - 1;
    Node *a = slices_of(builder, node->operands[A], last, first, count, terms);
    Node *b = slices_of(builder, node->operands[B], last - 1, first, count, terms);
    Node *sums = product_of_stacks(builder, a, b, sizes_of(node).is_symmetric);
    return count == 1 ? sums
                      : builder_cast(builder, DECOMPOSE(builder, "sum(s, axis=-3)", {"s", sums}),
                                     node->type);
}

/* The terms are taken in slices. If the result is small, those make a stack of products to be
 * summed as any array is; otherwise each has a phase that adds to the one before. */
static Node *divide_product(Partition *partition, Node *node)
{
    Builder *builder = &partition->builder;
    ProductSizes sizes = sizes_of(node);
    bool is_small =
        shape_size(&node->shape) <= partition->few_elements && node->shape.rank < CLAVE_MAX_RANK;
    int64_t side =
        is_small ? max_i64(sizes.m, sizes.n) * sizes.matrices : min_i64(sizes.m, sizes.n);
    int64_t terms = power_of_two_within(FEWS_IN_A_SLICE * partition->few_elements / side);
    Node *total = NULL;
    for (int64_t first = 0; first < sizes.k;) {
        int64_t own = min_i64(terms, sizes.k - first),
                count = is_small ? (sizes.k - first) / own : 1;
        Node *sums = sum_of_slices(builder, node, first, count, own);
        if (total && !is_small)
            partition_store(partition, &total, 1);
        total = total ? builder_binary(builder, &operation_add, total, sums) : sums;
        first += count * own;
    }
    return total;
}

Node *product_of_stacks(Builder *builder, Node *a, Node *b, bool is_symmetric)
{
    static const Algorithm multiplying = {
        plan_product,       .reloads = reloads,       .operations = count_operations,
        .cut = cut_product, .divide = divide_product, .least_elements = least_elements};
    Shape shape = matrix_shape(a, matrix_rows(a), matrix_columns(b));
    return builder_algorithm_with(builder, &multiplying, &is_symmetric, sizeof is_symmetric,
                                  type_info[a->type].computes_as, &shape, (Node *[]){a, b}, 2);
}
