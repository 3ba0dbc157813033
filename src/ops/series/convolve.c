/* Convolution by direct sums, so that a NaN reaches only the results that it is a term of. */
#include "compiler/frontend/decomposition.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/view.h"
#include "compiler/partition/cut.h"
#include "core/integer.h"
#include "ops/series/series.h"
#include "ops/series/tiling.h"

#include <inttypes.h>

enum {
    OWN_STRETCH_BYTES = 256, /* 8 of AVX's 16 registers */
    OWN_TILE_BYTES = 4096,
    BATCH = 256,
    /* So few results cannot keep a device busy, unless their many terms are shared out. */
    MAX_RESULTS_TO_REDUCE = 64,
    MIN_WEIGHTS_TO_REDUCE = 4096,
};

/* Which results of the full convolution a node has. */
enum { KEEPS_MIDDLE, KEEPS_START };

static void plan_convolution(Job *job)
{
    int64_t count = shape_row_length(&job->node->shape);
    int64_t weights = shape_size(&job->node->operands[1]->shape);
    int64_t dropped =
        job->node->variant == KEEPS_START ? 0 : (job->length + weights - 1 - count) / 2;
    SeriesTiling tiling =
        tiling_start(job, OWN_STRETCH_BYTES / type_info[job->node->type].size, OWN_TILE_BYTES, 0);
    job_define(job, "BATCH", BATCH);
    job_load_hook(job, 1, "load_weight", HOOK_ELEMENT);
    job_include(job, "ops/series/convolve.cl");
    const char *summary =
        text_format(job->arena, "%" PRId64 " sums of %" PRId64 " products, in tiles of %" PRId64,
                    job->rows * count, weights, tiling.length);
    JOB_LAUNCH(job, tiling_step(&tiling, "convolve", job->rows * tiling.count, summary),
               WITH_INDEX("count", count), WITH_INDEX("weight_count", weights),
               WITH_INDEX("lead", weights - 1 - dropped));
}

static Node *ready_for_every_tile(Builder *builder, Node *weights)
{
    const Node *source = weights->kind == NODE_CAST ? weights->operands[0] : weights;
    return source->kind == NODE_APPLY ? builder_stored(builder, weights) : weights;
}

/* The full convolution of the values that a box needs, and of at least as many as there are
 * weights.
 */
static Node *cut_middle(Cutter *cutter, const Node *node, const Box *box)
{
    int64_t length = shape_size(&node->operands[0]->shape),
            overhang = shape_size(&node->operands[1]->shape) - 1;
    int64_t dropped = (length + overhang - shape_size(&node->shape)) / 2;
    int64_t end = min_i64(length, max_i64(box_end(box, 0) + dropped, overhang + 1));
    int64_t start = max_i64(0, min_i64(box->starts[0] + dropped, end - 1) - overhang);
    Box values = box_along(*box, 0, start, end);
    Box held = box_along(*box, 0, start - dropped, end + overhang - dropped);
    Node *operands[] = {cut(cutter, node->operands[0], &values),
                        cut_whole(cutter, node->operands[1])};
    return builder_part(cutter->builder, cut_copy(cutter, node, &held.shape, operands), &held, box);
}

Node *convolution(Builder *builder, Node *values, Node *weights, int64_t count)
{
    static const Algorithm convolving = {plan_convolution, .cut = cut_middle};
    clave_type type = values->type;
    int64_t weight_count = shape_size(&weights->shape);
    /* Unsigned sums wrap, and their low bits are those of any narrower type. */
    clave_type working = type_is_float(type)         ? type
                         : type_info[type].size == 8 ? CLAVE_U64
                                                     : CLAVE_U32;
    weights = ready_for_every_tile(builder, weights);
    Node *operands[] = {builder_cast(builder, values, working),
                        builder_cast(builder, weights, working)};
    Node *sums =
        count <= MAX_RESULTS_TO_REDUCE && weight_count >= MIN_WEIGHTS_TO_REDUCE
            ? DECOMPOSE(
                  builder, "sum(a[arange(count)[:, None] + arange(size(w))] * w[::-1], axis=1)",
                  {"a", operands[0]}, {"w", operands[1]}, {"count", builder_size(builder, count)})
            : builder_algorithm(builder, &convolving, KEEPS_MIDDLE, working, count, operands, 2);
    return builder_cast(builder, sums, type);
}

static Node *cut_causal(Cutter *cutter, const Node *node, const Box *box)
{
    int64_t reach[CLAVE_MAX_RANK] = {0};
    reach[box->shape.rank - 1] = shape_size(&node->operands[1]->shape) - 1;
    return cut_with_halo(cutter, node, box, reach);
}

Node *causal_convolution(Builder *builder, Node *rows, Node *weights)
{
    static const Algorithm filtering = {plan_convolution, .cut = cut_causal};
    Node *operands[] = {rows, ready_for_every_tile(builder, weights)};
    return builder_algorithm(builder, &filtering, KEEPS_START, rows->type,
                             shape_row_length(&rows->shape), operands, 2);
}
