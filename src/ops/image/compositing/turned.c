#include "ops/image/compositing/turned.h"

#include "compiler/frontend/decomposition.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/view.h"
#include "compiler/partition/cut.h"
#include "core/integer.h"
#include "ops/image/compositing/sprites.h"

enum { BACKGROUND, SHEET, RECORDS };
enum { SPRITE_WORDS = 20 };

const char *const blend_mode_names[] = {
    "normal",      "add",        "multiply",   "screen",     "overlay",    "darken",    "lighten",
    "color_dodge", "color_burn", "hard_light", "soft_light", "difference", "exclusion", NULL};

/* Whether a CPU can fetch each pixel as a word, and two neighbours at once. */
static bool has_words(const Job *job, const Plain *sheet)
{
    const Layout *layout = &sheet->layout;
    return job->target->long_runs && job->target->clang_builtins && sheet->buffer &&
           layout->type == CLAVE_UNORM8 && layout->shape.lengths[AXIS_CHANNEL] == MAX_CHANNELS &&
           layout->shape.lengths[AXIS_X] > 1 && layout->strides[AXIS_CHANNEL] == 1 &&
           layout->strides[AXIS_X] == MAX_CHANNELS &&
           magnitude(layout->strides[AXIS_Y]) * layout->shape.lengths[AXIS_Y] < INT32_MAX / 2;
}

static void plan_turned(Job *job)
{
    const Turning *turning = job->node->settings;
    int64_t count = job->node->operands[RECORDS]->shape.lengths[0];
    Sprites sprites = sprites_start(job, count, SPRITE_WORDS);
    Plain words = job_plain_operand(job, SHEET);
    if (!has_words(job, &words))
        words = (Plain){sprites.placed};
    job_define(job, "HAS_WORDS", words.buffer != sprites.placed);
    job_define(job, "MODE", turning->mode);
    job_define(job, "IS_NEAREST", turning->is_nearest);
    bins_add_image_hooks(job);
    job_load_hook(job, SHEET, "load_source", HOOK_PIXEL);
    job_load_hook(job, RECORDS, "load_field", HOOK_ELEMENT);
    job_include(job, job->target->long_runs ? "ops/image/compositing/turned_runs.cl"
                                            : "ops/image/compositing/turned_groups.cl");
    sprites_place(job, &sprites);
    bins_mark(job, &sprites.bins);
    JOB_LAUNCH(job, sprites_painting(job, &sprites), WITH_SPRITES(&sprites),
               WITH_BUFFER("words", words.buffer), WITH_LONG("first_byte", words.layout.offset),
               WITH_INDEX("pitch", words.layout.strides[AXIS_Y]),
               WITH_INDEX("source_width", sprites.source_lengths[AXIS_X]));
}

static Node *cut_turned(Cutter *cutter, const Node *node, const Box *box)
{
    Builder *builder = cutter->builder;
    const Turning *turning = node->settings;
    Box pixels = box_along(*box, AXIS_CHANNEL, 0, node->shape.lengths[AXIS_CHANNEL]);
    Box window = placement_window(&turning->placement, &node->operands[SHEET]->shape, box);
    SpriteRecord *origin = ARENA_NEW(builder->arena, SpriteRecord, 1);
    *origin = (SpriteRecord){{[2] = (float)box->starts[AXIS_X], [5] = (float)box->starts[AXIS_Y]},
                             {(float)window.starts[AXIS_X], (float)window.starts[AXIS_Y]}};
    Node *shift = builder_add(
        builder,
        (Node){NODE_TABLE, CLAVE_F32, {1, {sizeof *origin / sizeof(float)}}, .elements = origin});
    Node *operands[] = {cut(cutter, node->operands[BACKGROUND], &pixels),
                        cut(cutter, node->operands[SHEET], &window),
                        builder_binary(builder, &operation_subtract,
                                       cut_whole(cutter, node->operands[RECORDS]), shift)};
    return builder_part(builder, cut_copy(cutter, node, &pixels.shape, operands), &pixels, box);
}

Node *blend_turned(Builder *builder, Node *background, const Image *sheet, Node *records,
                   Turning turning)
{
    static const Algorithm algorithm = {plan_turned, .skips_elements = true, .stores_rows = true,
                                        .cut = cut_turned, .works_in_place = true};
    bool has_bytes = sheet->stored && sheet->stored->type == CLAVE_UNORM8;
    Node *operands[] = {background, read_often(builder, has_bytes ? sheet->stored : sheet->pixels),
                        records};
    return image_algorithm(builder, &algorithm, &turning, sizeof turning, &background->shape,
                           operands, COUNT_OF(operands));
}
