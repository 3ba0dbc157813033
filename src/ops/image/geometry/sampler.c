#include "ops/image/geometry/sampler.h"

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

Node *sample_pixels(Builder *builder, Node *pixels, Node *x, Node *y, Sampling sampling)
{
    static const Algorithm sampler = {plan_sampling, .skips_elements = true, .stores_rows = true,
                                      .cut = cut_from_whole};
    Shape places = x->shape, shape = x->shape;
    builder_add_axis(builder, &places, 1);
    builder_add_axis(builder, &shape, pixels->shape.lengths[AXIS_CHANNEL]);
    Node *operands[] = {read_often(builder, pixels), builder_reshape(builder, x, &places),
                        builder_reshape(builder, y, &places)};
    return image_algorithm(builder, &sampler, &sampling, sizeof sampling, &shape, operands, 3);
}
