#include "ops/image/separable/plan.h"

#include "compiler/partition/cut.h"
#include "core/integer.h"

#include <inttypes.h>
#include <math.h>

void separable_start(Job *job, int width, HookKind kind)
{
    const Separable *filter = job->node->settings;
    job_start(job, width);
    job_define_channels(job);
    job_define(job, "MIXES",
               filter->down.curve != CURVE_NEAREST || filter->across.curve != CURVE_NEAREST);
    job_load_hook(job, 0, "load", kind);
    job_prefetch_hook(job, 0, "fetch_ahead", HOOK_PIXEL);
    job_store_hook(job, "store", kind);
}

Step separable_step(const Job *job, int64_t groups, int64_t group_size, const char *pieces,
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

Tables separable_tables(const Job *job, int block)
{
    const Separable *filter = job->node->settings;
    const int64_t *inputs = job->node->operands[0]->shape.lengths;
    return (Tables){weights_tabulate(job->arena, &filter->down, inputs[AXIS_Y], block),
                    weights_tabulate(job->arena, &filter->across, inputs[AXIS_X], block)};
}

static void plan_separable(Job *job)
{
    (job->target->long_runs ? separable_plan_strips : separable_plan_tiles)(job);
}

/* Narrows a filter to the outputs that `held` has on one axis, and `source` to their inputs. The
 * nearest pixel is found by adding up steps from the edge, so that filter stays whole. */
static void cut_axis(AxisFilter *filter, int64_t axis, Box *held, Box *source)
{
    if (filter->curve == CURVE_NEAREST)
        *held = box_along(*held, axis, 0, filter->outputs);
    if (held->shape.lengths[axis] == filter->outputs)
        return;
    double first = filter->origin + (double)held->starts[axis] * filter->step;
    double last = filter->origin + (double)(box_end(held, axis) - 1) * filter->step;
    int64_t inputs = source->shape.lengths[axis];
    int64_t start = max_i64(0, min_i64((int64_t)floor(first - filter->reach), inputs - 1));
    int64_t end = min_i64(inputs, max_i64((int64_t)ceil(last + filter->reach), start) + 1);
    *source = box_along(*source, axis, start, end);
    if (filter->repeats_edge && filter->step == 1) {
        /* The quickest kernels for a blur make an image of the size that they are given. */
        *held = box_along(*held, axis, start, end);
        first = (double)start;
    }
    filter->origin = first - (double)start;
    filter->outputs = held->shape.lengths[axis];
}

static Node *cut_separable(Cutter *cutter, const Node *node, const Box *box)
{
    Separable filter = *(const Separable *)node->settings;
    Box held = box_along(*box, AXIS_CHANNEL, 0, node->shape.lengths[AXIS_CHANNEL]);
    Box source = {node->operands[0]->shape};
    cut_axis(&filter.down, AXIS_Y, &held, &source);
    cut_axis(&filter.across, AXIS_X, &held, &source);
    Node *pixels =
        filter_separably(cutter->builder, cut(cutter, node->operands[0], &source), filter);
    return builder_part(cutter->builder, pixels, &held, box);
}

Node *filter_separably(Builder *builder, Node *pixels, Separable filter)
{
    static const Algorithm separable = {plan_separable, .skips_elements = true, .stores_rows = true,
                                        .cut = cut_separable};
    int64_t channels = pixels->shape.lengths[AXIS_CHANNEL];
    Shape shape = {IMAGE_RANK, {filter.down.outputs, filter.across.outputs, channels}};
    return image_algorithm(builder, &separable, &filter, sizeof filter, &shape, &pixels, 1);
}

Node *resize_pixels(Builder *builder, Node *pixels, int64_t width, int64_t height, Curve curve)
{
    const int64_t *from = pixels->shape.lengths;
    if (width == from[AXIS_X] && height == from[AXIS_Y])
        return pixels;
    return filter_separably(builder, pixels,
                            (Separable){filter_for_resizing(curve, from[AXIS_Y], height),
                                        filter_for_resizing(curve, from[AXIS_X], width)});
}
