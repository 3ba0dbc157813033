#include "ops/image/separable.h"

#include "base/integer.h"

#include <inttypes.h>

enum {
    PLANE_WIDTH = 8,
    LINE_PIXELS = 16, /* of four channels: 8 of AVX's 16 registers */
    STRIP_BYTES = 192 << 10,
    WIDEST_STRIP = 1024,
    TASKS_PER_UNIT = 4,
    LARGEST_BLOCK = 8,
    LARGEST_GROUP = 128,
};

typedef struct Tables {
    WeightTable down, across;
} Tables;

static Tables start(Job *job, int width, int block)
{
    const Separable *filter = job->node->settings;
    const int64_t *inputs = job->node->operands[0]->shape.lengths;
    job_start(job, width);
    job_define_channels(job);
    job_define(job, "PREMULTIPLIES", (filter->weighting & PREMULTIPLIES) != 0);
    job_define(job, "UNPREMULTIPLIES", (filter->weighting & UNPREMULTIPLIES) != 0);
    return (Tables){weights_tabulate(job->arena, &filter->down, inputs[AXIS_Y], block),
                    weights_tabulate(job->arena, &filter->across, inputs[AXIS_X], block)};
}

static PlanBuffer *weights_of(Job *job, const WeightTable *table)
{
    return job_table(job, CLAVE_F32, (int64_t)table->weights.count, table->weights.items);
}

#define WITH_TABLES(job, tables)                                                                   \
    WITH_BUFFER("down_spans", JOB_RECORDS(job, (tables).down.spans, (tables).down.span_count)),    \
        WITH_BUFFER("down_weights", weights_of(job, &(tables).down)),                              \
        WITH_BUFFER("across_spans",                                                                \
                    JOB_RECORDS(job, (tables).across.spans, (tables).across.span_count)),          \
        WITH_BUFFER("across_weights", weights_of(job, &(tables).across)),                          \
        WITH_INDEX("height", (job)->node->shape.lengths[AXIS_Y]),                                  \
        WITH_INDEX("width", (job)->node->shape.lengths[AXIS_X])

static Step step_of(const Job *job, int64_t groups, int64_t group_size, const char *pieces,
                    int64_t piece_width)
{
    const int64_t *from = job->node->operands[0]->shape.lengths, *to = job->node->shape.lengths;
    const char *summary =
        text_format(job->arena,
                    "%" PRId64 "x%" PRId64 " pixels to %" PRId64 "x%" PRId64
                    ", filtered both ways in %s of %" PRId64,
                    from[AXIS_X], from[AXIS_Y], to[AXIS_X], to[AXIS_Y], pieces, piece_width);
    return (Step){"filter_both_ways", groups, group_size, summary, .loads = true, .stores = true};
}

static void plan_strips(Job *job)
{
    const Separable *filter = job->node->settings;
    const int64_t *outputs = job->node->shape.lengths,
                  *inputs = job->node->operands[0]->shape.lengths;
    int64_t channels = outputs[AXIS_CHANNEL], side = LINE_PIXELS * (MOST_CHANNELS / channels);
    Tables tables = start(job, PLANE_WIDTH, 1);
    job_define(job, "SIDE", side);
    job_define(job, "IS_BOX", filter->down.curve == CURVE_BOX);
    job_load_hook(job, 0, "load", HOOK_STRIP_PLANES);
    job_prefetch_hook(job, 0, "fetch_ahead");
    job_store_hook(job, "store", HOOK_STRIP_PLANES);
    job_include(job, "ops/image/separable_strips.cl");

    int64_t columns =
        INT64_C(1) << bits_to_count(weights_widest(&tables.across, PLANE_WIDTH) + PLANE_WIDTH);
    int64_t rows = INT64_C(1) << bits_to_count(weights_widest(&tables.down, side) + side);
    int64_t line_floats = side * channels, chunks = divide_up(outputs[AXIS_X], side);
    int64_t margin = (int64_t)(2 * filter->across.reach / filter->across.step);
    /* As narrow as the cache wants, unless the margins would then be most of the work. */
    int64_t strip = greater(1 + 3 * margin / side,
                            lesser(WIDEST_STRIP / side, STRIP_BYTES / (rows * line_floats * 4)));
    int64_t strips = divide_up(chunks, strip);
    strip = divide_up(chunks, strips);
    /* Bands repeat some of their neighbours' work, so there are no more than the cores need. */
    int64_t band = side * divide_up(divide_up(outputs[AXIS_Y], side),
                                    divide_up(job->target->compute_units * TASKS_PER_UNIT, strips));
    int64_t tasks = strips * divide_up(outputs[AXIS_Y], band);
    int64_t groups = job_groups(job, tasks, 1), room = (columns + strip * rows) * line_floats;
    JOB_LAUNCH(job, step_of(job, groups, 1, "strips", strip * side), WITH_TABLES(job, tables),
               WITH_INDEX("source_height", inputs[AXIS_Y]),
               WITH_INDEX("source_width", inputs[AXIS_X]), WITH_INDEX("strip", strip * side),
               WITH_INDEX("band", band), WITH_INDEX("ring_columns", columns),
               WITH_INDEX("ring_rows", rows),
               WITH_BUFFER("rings", job_scratch(job, CLAVE_F32, groups * room)));
}

static int64_t blocks_within(const WeightTable *across, int64_t inputs, int64_t most)
{
    while (weights_widest(across, most) > inputs)
        most--;
    return most;
}

static void plan_tiles(Job *job)
{
    const Separable *filter = job->node->settings;
    int64_t group = lesser(job->target->group_size, LARGEST_GROUP);
    /* Where an image shrinks, neighbours share fewer pixels. */
    int64_t block = lesser(filter->down.step > 1 ? LARGEST_BLOCK / 2 : LARGEST_BLOCK, group);
    while (block * (group + 1) * MOST_CHANNELS * 4 > job->target->tile_bytes)
        group /= 2;
    Tables tables = start(job, MOST_CHANNELS, (int)block);
    /* A tile's inputs are taken a group's worth at a time, and its margins should be under half. */
    int64_t rounds = divide_up(2 * weights_widest(&tables.across, 1), group);
    int64_t blocks = blocks_within(&tables.across, rounds * group, group / block);
    job_define(job, "GROUP", group);
    job_define(job, "BLOCK", block);
    job_define(job, "HAS_ROUNDS", rounds > 1);
    job_define(job, "XP", job->target->scan_vectors);
    job_load_hook(job, 0, "load", HOOK_PIXEL);
    job_prefetch_hook(job, 0, "fetch_ahead");
    job_store_hook(job, "store", HOOK_PIXEL);
    job_include(job, "ops/image/separable_tiles.cl");

    int64_t tiles_across = divide_up(tables.across.span_count, blocks);
    JOB_LAUNCH(job,
               step_of(job, tiles_across * tables.down.span_count, group, "tiles", blocks * block),
               WITH_TABLES(job, tables), WITH_INDEX("tile_blocks", blocks),
               WITH_INDEX("tiles_across", tiles_across));
}

static void plan_separable(Job *job)
{
    (job->target->long_runs ? plan_strips : plan_tiles)(job);
}

Node *filter_separably(Graph *graph, Node *pixels, Separable filter)
{
    static const Algorithm separable = {plan_separable, .skips_elements = true,
                                        .makes_image = true};
    int64_t channels = pixels->shape.lengths[AXIS_CHANNEL];
    if (!has_alpha(channels))
        filter.weighting = 0;
    Shape shape = {IMAGE_RANK, {filter.down.outputs, filter.across.outputs, channels}};
    return graph_image_algorithm_with(graph, &separable, &filter, sizeof filter, &shape, &pixels,
                                      1);
}

Node *resize_pixels(Graph *graph, Node *pixels, int64_t width, int64_t height, Curve curve)
{
    const int64_t *from = pixels->shape.lengths;
    if (width == from[AXIS_X] && height == from[AXIS_Y])
        return pixels;
    return filter_separably(graph, pixels,
                            (Separable){filter_for_resizing(curve, from[AXIS_Y], height),
                                        filter_for_resizing(curve, from[AXIS_X], width),
                                        curve == CURVE_NEAREST ? 0 : WEIGHTS_BY_ALPHA});
}
