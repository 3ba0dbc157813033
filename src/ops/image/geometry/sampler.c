#include "ops/image/geometry/sampler.h"

#include "compiler/frontend/decomposition.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/view.h"
#include "compiler/partition/cut.h"
#include "core/integer.h"

#include <inttypes.h>

enum {
    PLANE_WIDTH = 16,
    /* Neighbours either way read much the same pixels, wherever the image has been turned. */
    OWN_TILE_WIDTH = 64,
    OWN_TILE_HEIGHT = 64,
    SHARED_TILE_WIDTH = 32,
    MARGIN = 4, /* the rows that a sample may read on either side */
    IS_BAND = 1,
};

static void plan_sampling(Job *job)
{
    const Sampling *sampling = job->node->settings;
    bool is_own = job->target->long_runs;
    int64_t group = job->target->group_size, taps = (int64_t)(2 * curve_reach(sampling->curve));
    int64_t tile_width = is_own ? OWN_TILE_WIDTH : min_i64(SHARED_TILE_WIDTH, group);
    int64_t tile_height = is_own ? OWN_TILE_HEIGHT : group / tile_width;
    HookKind kind = is_own ? HOOK_STRIP_PLANES : HOOK_PIXEL;
    job_start(job, is_own ? PLANE_WIDTH : MAX_CHANNELS);
    job_define_channels(job);
    job_define(job, "GROUP", group);
    job_define(job, "TILE_WIDTH", tile_width);
    job_define(job, "TILE_HEIGHT", tile_height);
    job_define(job, "TAPS", taps);
    job_define(job, "WRAPS", sampling->edge == EDGE_WRAP);
    job_define(job, "ENDS_IN_ZEROS", sampling->edge == EDGE_ZERO);
    job_load_hook(job, 0, "load", HOOK_PIXEL);
    job_load_hook(job, 1, "load_x", kind);
    job_load_hook(job, 2, "load_y", kind);
    if (is_own)
        job_prefetch_hook(job, 0, "fetch_ahead", HOOK_PIXEL);
    job_store_hook(job, "store", kind);
    job_include(job, "ops/image/geometry/sampler.cl");

    const int64_t *to = job->node->shape.lengths;
    int64_t tiles = divide_up(to[AXIS_Y], tile_height) * divide_up(to[AXIS_X], tile_width);
    const char *summary = text_format(
        job->arena, "%" PRId64 "x%" PRId64 " samples, each of %" PRId64 "x%" PRId64 " pixels",
        to[AXIS_X], to[AXIS_Y], taps, taps);
    Step step = {"sample_pixels", is_own ? job_groups(job, tiles, 1) : tiles,
                 group,           summary,
                 .loads = true,   .stores = true};
    JOB_LAUNCH(job, step, WITH_SIZES(job), WITH_SOURCE_SIZES(job));
}

/* ---- Images that are larger than the device -------------------------------------------------- */

static Node *cut_sampling(Cutter *cutter, const Node *node, const Box *box)
{
    Box pixels = box_along(*box, AXIS_CHANNEL, 0, node->shape.lengths[AXIS_CHANNEL]);
    Box places = box_along(*box, AXIS_CHANNEL, 0, 1);
    Node *operands[] = {read_often(cutter->builder, cut_whole(cutter, node->operands[0])),
                        cut(cutter, node->operands[1], &places),
                        cut(cutter, node->operands[2], &places)};
    return builder_part(cutter->builder, cut_copy(cutter, node, &pixels.shape, operands), &pixels,
                        box);
}

static int64_t source_elements(const Node *node)
{
    return shape_size(&node->operands[0]->shape);
}

/* Samples whose y is from `top` up to `end` are taken from those rows and their margins. Where the
 * image wraps, the margin above comes last, and so is found by wrapping too. */
static Node *sample_band(Builder *builder, const Node *node, int64_t top, int64_t end, Node *before)
{
    static const char edged[] = "start = max(top - margin, 0); is_own = (y >= top or top == 0) and "
                                "(y < end or end == len(img))\n"
                                "img[start : end + margin], where(is_own, y - start, nan), is_own";
    static const char wrapping[] = "n = len(img); y = where(y < 0 or y >= n, y % n, y); is_own = y "
                                   ">= top and (y < end or end == n)\n"
                                   "after = end % n; before = (top - 1) % n + 1\n"
                                   "concat([img[top:end], img[after : after + margin], img[before "
                                   "- margin : before]]), where(is_own, y - top, nan), is_own";
    const Sampling *sampling = node->settings;
    const Value *parts = builder_decompose(builder, sampling->edge == EDGE_WRAP ? wrapping : edged,
                                           (Binding[]){{"img", node->operands[0]},
                                                       {"y", node->operands[2]},
                                                       {"top", builder_size(builder, top)},
                                                       {"end", builder_size(builder, end)},
                                                       {"margin", builder_size(builder, MARGIN)},
                                                       {0}})
                             .items;
    Node band = *node;
    band.operands = (Node *[]){parts[0].node, node->operands[1], parts[1].node};
    band.variant = IS_BAND;
    Node *samples = builder_add(builder, band);
    return before ? builder_select(builder, parts[2].node, samples, before) : samples;
}

/* A turned row of the result may cross every row of the image. So each band of the image has a
 * phase, in which all of the result passes by. */
static Node *divide_into_bands(Partition *partition, Node *node)
{
    const Node *source = node->operands[0];
    int64_t height = source->shape.lengths[AXIS_Y], row = shape_size(&source->shape) / height;
    const Node *stored = source;
    while (stored->kind == NODE_CAST || stored->kind == NODE_RESHAPE)
        stored = stored->operands[0];
    int64_t bytes = type_info[stored->kind == NODE_INPUT ? stored->type : source->type].size,
            bands = 1;
    while (node->variant != IS_BAND && height / (bands + 1) >= MARGIN &&
           partition_lacks_room(partition, row * (height / bands) / 2, bytes))
        bands++;
    Node *result = NULL;
    for (int64_t band = 0; bands > 1 && band < bands; band++) {
        result = sample_band(&partition->builder, node, share_start(height, band, bands),
                             share_start(height, band + 1, bands), result);
        if (band + 1 < bands)
            partition_store(partition, &result, 1);
    }
    return result ? result : node;
}

Node *sample_pixels(Builder *builder, Node *pixels, Node *x, Node *y, Sampling sampling)
{
    static const Algorithm sampler = {
        plan_sampling,       .skips_elements = true,      .stores_rows = true,
        .cut = cut_sampling, .divide = divide_into_bands, .least_elements = source_elements};
    Shape places = x->shape, shape = x->shape;
    builder_add_axis(builder, &places, 1);
    builder_add_axis(builder, &shape, pixels->shape.lengths[AXIS_CHANNEL]);
    Node *operands[] = {read_often(builder, pixels), builder_reshape(builder, x, &places),
                        builder_reshape(builder, y, &places)};
    return image_algorithm(builder, &sampler, &sampling, sizeof sampling, &shape, operands, 3);
}
