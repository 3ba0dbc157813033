/* blend: sprites are binned into tiles as shapes are, and resampled as they are painted. */
#include "compiler/frontend/decomposition.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/view.h"
#include "compiler/partition/cut.h"
#include "core/integer.h"
#include "ops/groups.h"
#include "ops/image/compositing/bins.h"
#include "ops/image/opacity.h"
#include "ops/image/separable/separable.h"

#include <inttypes.h>

/* The arguments, and the algorithm's operands. */
enum { BACKGROUND, SOURCE, X, Y, WIDTH, HEIGHT, OPACITY, OPERANDS };

enum {
    BOX_WORDS = 4,
    SPRITE_WORDS = 16,
    MIN_SPRITES_PER_RUN = 1024,
    MAX_SHRINKING = 8,
};

static void add_hooks(Job *job)
{
    static const char *const names[] = {
        [X] = "load_x", "load_y", "load_width", "load_height", "load_opacity"};
    bins_add_image_hooks(job);
    job_load_hook(job, SOURCE, "load_source", job->target->long_runs ? HOOK_PLANES : HOOK_PIXEL);
    for (size_t operand = X; operand < OPERANDS; operand++)
        job_load_hook(job, operand, names[operand], HOOK_ELEMENT);
}

static void plan_blend(Job *job)
{
    const int64_t *source = job->node->operands[SOURCE]->shape.lengths;
    int64_t count = shape_size(&job->node->operands[X]->shape);
    Bins bins = bins_start(job, count, job_scratch(job, CLAVE_I32, count * BOX_WORDS));
    PlanBuffer *sprites = job_scratch(job, CLAVE_F32, count * SPRITE_WORDS);
    job_define(job, "SOURCE_CHANNELS", source[AXIS_CHANNEL]);
    job_define(job, "IS_BINNED", count > 1);
    job_define(job, "STRAIGHT_PAINT", 1);
    add_hooks(job);
    job_include(job, job->target->long_runs ? "ops/image/compositing/blend_runs.cl"
                                            : "ops/image/compositing/blend_groups.cl");

    int64_t group = bins.tiling.group_size,
            bytes = plan_buffer_bytes(sprites) + plan_buffer_bytes(bins.boxes);
    Step place = {"place_sprites",
                  job->target->long_runs ? job_groups(job, count, MIN_SPRITES_PER_RUN)
                                         : divide_up(count, group),
                  group, text_format(job->arena, "clips %" PRId64 " to the image", count),
                  .bytes_written = bytes};
    JOB_LAUNCH(job, place, WITH_BINS(&bins), WITH_BUFFER("sprites", sprites),
               WITH_INDEX("source_width", source[AXIS_X]),
               WITH_INDEX("source_height", source[AXIS_Y]));
    if (count > 1)
        bins_mark(job, &bins);
    Step paint = {"paint_sprites",
                  bins.tiles,
                  group,
                  text_format(job->arena, "paints %" PRId64 " tiles", bins.tiles),
                  .loads = true,
                  .stores = true,
                  .bytes_read = bytes};
    JOB_LAUNCH(job, paint, WITH_BINS(&bins), WITH_BUFFER("sprites", sprites));
}

/* A side that is left out keeps the source's proportions. */
static void find_sizes(Builder *builder, const Value *given, const Image *source, Node **operands)
{
    Node *own[] = {builder_size(builder, source->width), builder_size(builder, source->height)};
    for (int side = 0; side < 2; side++) {
        const Value *wanted = &given[WIDTH + side], *other = &given[HEIGHT - side];
        Node *size = own[side];
        if (value_is_given(wanted))
            size = value_node(builder, wanted);
        else if (value_is_given(other))
            size = value_node(builder, other);
        if (!node_is_number(size))
            size = builder_cast(builder, size, CLAVE_F32);
        if (!value_is_given(wanted) && value_is_given(other))
            size = DECOMPOSE(builder, "size * own / other", {"size", size}, {"own", own[side]},
                             {"other", own[1 - side]});
        operands[WIDTH + side] = size;
    }
}

/* A sprite reads all of its source, and a pixel of it may have a work-item to itself. So a far
 * larger source is first reduced to between 4 and 8 times the size, which keeps all that will show.
 */
static int64_t reduced_side(Builder *builder, int64_t side, Node *wanted)
{
    while (node_is_number(wanted) && side > MAX_SHRINKING &&
           builder_holds(builder, wanted, &operation_less, (double)side / MAX_SHRINKING))
        side = divide_up(side, 2);
    return side;
}

static Value build_blend(const Call *call)
{
    static const Algorithm blending = {plan_blend, .skips_elements = true, .stores_rows = true,
                                       .cut = cut_from_whole, .works_in_place = true};
    static const int64_t defaults[OPERANDS] = {[OPACITY] = 1};
    Builder *builder = call->builder;
    const Value *given = call->arguments;
    Image background = unit_image_argument(builder, &given[BACKGROUND]);
    Image source = unit_image_argument(builder, &given[SOURCE]);
    Node *operands[OPERANDS] = {background.pixels};
    for (size_t i = X; i < OPERANDS; i++)
        operands[i] = value_is_given(&given[i]) ? value_node(builder, &given[i])
                                                : builder_size(builder, defaults[i]);
    find_sizes(builder, given, &source, operands);
    Shape places = builder_common_shape(builder, operands + X, OPACITY - X);
    Node *mask = mask_argument(builder, &given[OPACITY], &places, &source);
    if (mask) {
        source.pixels = pixels_masked(builder, source.pixels, mask);
        operands[OPACITY] = builder_size(builder, defaults[OPACITY]);
    }
    Node *reduced =
        resize_pixels(builder, source.pixels, reduced_side(builder, source.width, operands[WIDTH]),
                      reduced_side(builder, source.height, operands[HEIGHT]), CURVE_CUBIC);
    operands[SOURCE] = read_often(builder, reduced);

    for (size_t i = X; i < OPERANDS; i++)
        operands[i] = builder_cast(builder, operands[i], CLAVE_F32);
    Shape sprites = builder_broadcast_together(builder, operands + X, OPERANDS - X);
    if (shape_size(&sprites) > MAX_ITEMS)
        BUILDER_FAIL(builder, "%" PRId64 " sprites are past the limit of 2^30",
                     shape_size(&sprites));
    if (shape_size(&sprites) == 0)
        return image_result(builder, &background, background.pixels);
    for (size_t i = X; i < OPERANDS; i++)
        operands[i] = builder_flatten(builder, operands[i]);
    return image_result(builder, &background,
                        image_algorithm(builder, &blending, NULL, 0, &background.pixels->shape,
                                        operands, OPERANDS));
}

static const Function functions[] = {
    {"blend", "dst, src, x=0, y=0, width=None, height=None, opacity=1",
     "Lays src over dst with its top left corner at (x, y), scaled to the width and height. Arrays "
     "place a copy for each element.",
     "blend(zeros([1, 4]), [[1.0]], x=[0, 2.25])", "1.0,0.0,0.75,0.25", build_blend},
};

const FunctionGroup blending_functions = {"Blending", functions, COUNT_OF(functions)};
