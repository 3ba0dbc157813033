/* blend: sprites are binned into tiles as shapes are, and resampled as they are painted. */
#include "compiler/frontend/decomposition.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/view.h"
#include "compiler/partition/cut.h"
#include "core/integer.h"
#include "ops/groups.h"
#include "ops/image/compositing/sprites.h"
#include "ops/image/compositing/turned.h"
#include "ops/image/opacity.h"
#include "ops/image/separable/separable.h"

#include <inttypes.h>

/* The arguments, and the algorithm's operands. */
enum { BACKGROUND, SOURCE, X, Y, WIDTH, HEIGHT, OPACITY, OPERANDS };
/* Further arguments. */
enum { SCALE = OPERANDS, ANGLE, RECTANGLE, MODE, FILTER };
enum { BICUBIC, BILINEAR, NEAREST };

enum { SPRITE_WORDS = 16, MAX_SHRINKING = 8, MAX_LINEAR_SHRINKING = 2 };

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
    int64_t count = shape_size(&job->node->operands[X]->shape);
    Sprites sprites = sprites_start(job, count, SPRITE_WORDS);
    job_define(job, "IS_BINNED", count > 1);
    job_define(job, "STRAIGHT_PAINT", 1);
    add_hooks(job);
    job_include(job, job->target->long_runs ? "ops/image/compositing/blend_runs.cl"
                                            : "ops/image/compositing/blend_groups.cl");
    sprites_place(job, &sprites);
    if (count > 1)
        bins_mark(job, &sprites.bins);
    JOB_LAUNCH(job, sprites_painting(job, &sprites), WITH_SPRITES(&sprites));
}

/* A chunk takes only the part of the source that it shows, where that is known. */
static Node *cut_blend(Cutter *cutter, const Node *node, const Box *box)
{
    Builder *builder = cutter->builder;
    const Shape *source = &node->operands[SOURCE]->shape;
    Box pixels = box_along(*box, AXIS_CHANNEL, 0, node->shape.lengths[AXIS_CHANNEL]);
    Box window = placement_window(node->settings, source, box);
    Node *operands[OPERANDS] = {cut(cutter, node->operands[BACKGROUND], &pixels),
                                cut(cutter, node->operands[SOURCE], &window),
                                [OPACITY] = cut_whole(cutter, node->operands[OPACITY])};
    for (int side = 0, axis = AXIS_X; side < 2; side++, axis = AXIS_Y) {
        const Value *placed =
            builder_decompose(
                builder,
                "step = size / whole; start - origin + first * step, where(part == whole, size, "
                "part * step)",
                (Binding[]){{"start", cut_whole(cutter, node->operands[X + side])},
                            {"size", cut_whole(cutter, node->operands[WIDTH + side])},
                            {"origin", builder_size(builder, box->starts[axis])},
                            {"first", builder_size(builder, window.starts[axis])},
                            {"part", builder_size(builder, window.shape.lengths[axis])},
                            {"whole", builder_size(builder, source->lengths[axis])},
                            {0}})
                .items;
        operands[X + side] = placed[0].node;
        operands[WIDTH + side] = placed[1].node;
    }
    return builder_part(builder, cut_copy(cutter, node, &pixels.shape, operands), &pixels, box);
}

/* ---- Arguments ------------------------------------------------------------------------------- */

/* x, y, width and height in the source. */
static void find_rectangle(Builder *builder, const Value *given, const Image *source,
                           Node *parts[4])
{
    Node *all = value_is_given(given) ? value_array(builder, given) : NULL;
    if (all && (!all->shape.rank || shape_row_length(&all->shape) != 4))
        VALUE_FAIL(builder, given,
                   "source= takes [x, y, width, height], or an array of those, but its shape is %s",
                   shape_text(&all->shape).text);
    const int64_t whole[] = {0, 0, source->width, source->height};
    for (int i = 0; i < 4; i++)
        parts[i] =
            all ? DECOMPOSE(builder, text_format(builder->arena, "f32(a[..., %d])", i), {"a", all})
                : builder_size(builder, whole[i]);
}

/* A side that is left out keeps the source's proportions. */
static void find_sizes(Builder *builder, const Value *given, Node *const *rectangle,
                       Node **operands)
{
    Node *own[] = {DECOMPOSE(builder, "abs(a)", {"a", rectangle[2]}),
                   DECOMPOSE(builder, "abs(a)", {"a", rectangle[3]})};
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
        if (value_is_given(&given[SCALE]))
            size = builder_binary(builder, &operation_multiply, size,
                                  value_node(builder, &given[SCALE]));
        operands[WIDTH + side] = size;
    }
}

/* A sprite reads all of its source, and a pixel of it may have a work-item to itself. So a far
 * larger source is first reduced to between 4 and 8 times the size, which keeps all that will show.
 * A bilinear filter skips pixels past twice the size. */
static int64_t reduced_side(Builder *builder, int64_t side, Node *wanted, int64_t most)
{
    while (node_is_number(wanted) && side > most &&
           builder_holds(builder, wanted, &operation_less, (double)side / (double)most))
        side = divide_up(side, 2);
    return side;
}

static Placement placement_of(const Value *given, Node *const *operands)
{
    for (size_t i = X; i <= HEIGHT; i++) {
        if (!node_is_number(operands[i]) || operands[i]->follows_round)
            return (Placement){0};
    }
    if (value_is_given(&given[ANGLE]) || value_is_given(&given[RECTANGLE]))
        return (Placement){0};
    return (Placement){{operands[Y], operands[X]}, {operands[HEIGHT], operands[WIDTH]}};
}

/* Each of them as a vector of f32. Returns their length. */
static int64_t flatten_together(Builder *builder, Node **nodes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        nodes[i] = builder_cast(builder, nodes[i], CLAVE_F32);
    Shape sprites = builder_broadcast_together(builder, nodes, count);
    if (shape_size(&sprites) > MAX_ITEMS)
        BUILDER_FAIL(builder, "%" PRId64 " sprites are past the limit of 2^30",
                     shape_size(&sprites));
    for (size_t i = 0; i < count; i++)
        nodes[i] = builder_flatten(builder, nodes[i]);
    return shape_size(&sprites);
}

static Node *blend_upright(Builder *builder, Node **operands, Placement placement)
{
    static const Algorithm blending = {plan_blend, .skips_elements = true, .stores_rows = true,
                                       .cut = cut_blend, .works_in_place = true};
    operands[SOURCE] = read_often(builder, operands[SOURCE]);
    if (flatten_together(builder, operands + X, OPERANDS - X) == 0)
        return operands[BACKGROUND];
    return image_algorithm(builder, &blending, &placement, sizeof placement,
                           &operands[BACKGROUND]->shape, operands, OPERANDS);
}

/* As SpriteRecords, or NULL if there are none. A sprite turns about its middle, and quarter turns
 * are exact. */
static Node *turned_records(Builder *builder, Node *const *operands, Node *angle,
                            Node *const *rectangle)
{
    const Value *map =
        builder_decompose(
            builder,
            "turn = angle % 360; c = cos(radians(turn)); s = sin(radians(turn))\n"
            "c = where(turn % 90 == 0, round(c), c); s = where(turn % 90 == 0, round(s), s)\n"
            "w = maximum(w, 0); h = maximum(h, 0)\n"
            "c * w, s * h, x + (w - c * w - s * h) / 2, -s * w, c * h, y + (h + s * w - c * h) / 2",
            (Binding[]){
                {"angle", node_is_number(angle) ? angle : builder_cast(builder, angle, CLAVE_F32)},
                {"x", operands[X]},
                {"y", operands[Y]},
                {"w", operands[WIDTH]},
                {"h", operands[HEIGHT]},
                {0}})
            .items;
    Node *fields[sizeof(SpriteRecord) / sizeof(float)];
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        fields[i] = i < 6 ? map[i].node : i < 10 ? rectangle[i - 6] : operands[OPACITY];
        fields[i] = node_is_number(fields[i]) ? builder_changing(builder, fields[i]) : fields[i];
    }
    if (flatten_together(builder, fields, COUNT_OF(fields)) == 0)
        return NULL;
    return builder_stored(builder, builder_stack(builder, fields, COUNT_OF(fields), 1));
}

static size_t filter_argument(Builder *builder, const Value *given, size_t mode)
{
    static const char *const names[] = {"bicubic", "bilinear", "nearest", NULL};
    bool is_plain = !mode && !value_is_given(&given[ANGLE]) && !value_is_given(&given[RECTANGLE]);
    size_t filter = value_choice(builder, &given[FILTER], "the filter", names);
    if (!is_plain && filter == BICUBIC && value_is_given(&given[FILTER]))
        VALUE_FAIL(builder, &given[FILTER],
                   "with angle=, source= or mode=, the filter is \"bilinear\" or \"nearest\"");
    return is_plain || filter != BICUBIC ? filter : BILINEAR;
}

static Value build_blend(const Call *call)
{
    static const int64_t defaults[OPERANDS] = {[OPACITY] = 1};
    Builder *builder = call->builder;
    const Value *given = call->arguments;
    Image background = unit_image_argument(builder, &given[BACKGROUND]);
    Image source = unit_image_argument(builder, &given[SOURCE]);
    size_t mode = value_choice(builder, &given[MODE], "the mode", blend_mode_names);
    size_t filter = filter_argument(builder, given, mode);
    Node *operands[OPERANDS] = {background.pixels}, *rectangle[4];
    for (size_t i = X; i < OPERANDS; i++)
        operands[i] = value_is_given(&given[i]) ? value_node(builder, &given[i])
                                                : builder_size(builder, defaults[i]);
    Node *angle = value_is_given(&given[ANGLE]) ? value_node(builder, &given[ANGLE])
                                                : builder_size(builder, 0);
    find_rectangle(builder, &given[RECTANGLE], &source, rectangle);
    find_sizes(builder, given, rectangle, operands);
    Node *placing[] = {operands[X],      operands[Y], operands[WIDTH],
                       operands[HEIGHT], angle,       rectangle[0]};
    Shape places = builder_common_shape(builder, placing, COUNT_OF(placing));
    Node *mask = mask_argument(builder, &given[OPACITY], &places, &source), *pixels = source.pixels;
    if (mask) {
        pixels = pixels_masked(builder, pixels, mask);
        operands[OPACITY] = builder_size(builder, defaults[OPACITY]);
    }
    if (filter != NEAREST && !value_is_given(&given[RECTANGLE])) {
        int64_t most = filter == BICUBIC ? MAX_SHRINKING : MAX_LINEAR_SHRINKING;
        int64_t width = reduced_side(builder, source.width, operands[WIDTH], most),
                height = reduced_side(builder, source.height, operands[HEIGHT], most);
        if (width != source.width || height != source.height)
            pixels = resize_pixels(builder, pixels, width, height, CURVE_CUBIC);
        rectangle[2] = builder_size(builder, width);
        rectangle[3] = builder_size(builder, height);
    }
    Turning turning = {(int64_t)mode, filter == NEAREST, placement_of(given, operands)};
    operands[SOURCE] = pixels;
    if (filter == BICUBIC)
        return image_result(builder, &background,
                            blend_upright(builder, operands, turning.placement));
    Node *records = turned_records(builder, operands, angle, rectangle);
    source = pixels == source.pixels ? source : (Image){pixels};
    return image_result(builder, &background,
                        records
                            ? blend_turned(builder, background.pixels, &source, records, turning)
                            : background.pixels);
}

static const Function functions[] = {
    {"blend",
     "dst, src, x=0, y=0, width=None, height=None, opacity=1, *, scale=1, angle=0, source=None, "
     "mode=\"normal\", filter=None",
     "Lays src over dst with its top left corner at (x, y), scaled to the width and height. Arrays "
     "place a sprite for each element, which may be turned, and come from a rectangle of src.",
     "blend(zeros([1, 4]), [[1.0]], x=[0, 2.25])", "1.0,0.0,0.75,0.25", build_blend},
};

const FunctionGroup blending_functions = {"Blending", functions, COUNT_OF(functions)};
