/* Convolution by direct sums, so that a NaN reaches only the results that it is a term of. */
#include "compiler/frontend/recipe.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/view.h"
#include "ops/series/series.h"
#include "ops/series/tiling.h"

#include <inttypes.h>

enum {
    OWN_CHUNK_BYTES = 256, /* 8 of AVX's 16 registers */
    OWN_TILE_BYTES = 4096,
    BATCH = 256,
    /* So few results cannot keep a device busy, unless their many terms are shared out. */
    MOST_RESULTS_TO_REDUCE = 64,
    FEWEST_WEIGHTS_TO_REDUCE = 4096,
};

static void plan_convolution(Job *job)
{
    int64_t count = shape_size(&job->node->shape);
    int64_t weights = shape_size(&job->node->operands[1]->shape);
    int64_t dropped = (job->length + weights - 1 - count) / 2;
    Tiling tiling =
        tiling_start(job, OWN_CHUNK_BYTES / type_info[job->node->type].size, OWN_TILE_BYTES, 0);
    job_define(job, "BATCH", BATCH);
    job_load_hook(job, 1, "load_weight", HOOK_ELEMENT);
    job_include(job, "ops/series/convolve.cl");
    const char *summary =
        text_format(job->arena, "%" PRId64 " sums of %" PRId64 " products, in tiles of %" PRId64,
                    count, weights, tiling.length);
    JOB_LAUNCH(job, tiling_step(&tiling, "convolve", tiling.count, summary),
               WITH_INDEX("count", count), WITH_INDEX("weight_count", weights),
               WITH_INDEX("lead", weights - 1 - dropped));
}

Node *convolution(Graph *graph, Node *values, Node *weights, int64_t count)
{
    static const Algorithm convolving = {plan_convolution};
    clave_type type = values->type;
    int64_t weight_count = shape_size(&weights->shape);
    /* Unsigned sums wrap, and their low bits are those of any narrower type. */
    clave_type working = type_is_float(type)         ? type
                         : type_info[type].size == 8 ? CLAVE_U64
                                                     : CLAVE_U32;
    /* Every tile reads all the weights. */
    if ((weights->kind == NODE_CAST ? weights->operands[0] : weights)->kind == NODE_APPLY)
        weights = graph_stored(graph, weights);
    Node *operands[] = {graph_cast(graph, values, working), graph_cast(graph, weights, working)};
    Node *sums =
        count <= MOST_RESULTS_TO_REDUCE && weight_count >= FEWEST_WEIGHTS_TO_REDUCE
            ? RECIPE(graph, "sum(a[arange(count)[:, None] + arange(size(w))] * w[::-1], axis=1)",
                     {"a", operands[0]}, {"w", operands[1]}, {"count", graph_size(graph, count)})
            : graph_algorithm(graph, &convolving, 0, working, count, operands, 2);
    return graph_cast(graph, sums, type);
}
