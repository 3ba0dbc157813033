#include "ops/image/compositing/turned.h"

#include "compiler/frontend/decomposition.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/view.h"
#include "compiler/partition/cut.h"
#include "core/integer.h"
#include "ops/image/compositing/bins.h"

#include <inttypes.h>

enum { BACKGROUND, SHEET, RECORDS };
enum { BOX_WORDS = 4, SPRITE_WORDS = 20, MIN_SPRITES_PER_RUN = 1024 };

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
    const int64_t *sheet = job->node->operands[SHEET]->shape.lengths;
    int64_t count = job->node->operands[RECORDS]->shape.lengths[0];
    Bins bins = bins_start(job, count, job_scratch(job, CLAVE_I32, count * BOX_WORDS),
                           job->target->register_bytes >= 64 ? 2 * RUN_LANES : RUN_LANES);
    PlanBuffer *sprites = job_scratch(job, CLAVE_F32, count * SPRITE_WORDS);
    Plain words = job_plain_operand(job, SHEET);
    if (!has_words(job, &words))
        words = (Plain){sprites};
    job_define(job, "SOURCE_CHANNELS", sheet[AXIS_CHANNEL]);
    job_define(job, "HAS_WORDS", words.buffer != sprites);
    job_define(job, "MODE", turning->mode);
    job_define(job, "IS_NEAREST", turning->is_nearest);
    bins_add_image_hooks(job);
    job_load_hook(job, SHEET, "load_source", HOOK_PIXEL);
    job_load_hook(job, RECORDS, "load_field", HOOK_ELEMENT);
    job_include(job, job->target->long_runs ? "ops/image/compositing/turned_runs.cl"
                                            : "ops/image/compositing/turned_groups.cl");

    int64_t group = bins.tiling.group_size,
            bytes = plan_buffer_bytes(sprites) + plan_buffer_bytes(bins.boxes);
    Step place = {"place_sprites",
                  job->target->long_runs ? job_groups(job, count, MIN_SPRITES_PER_RUN)
                                         : divide_up(count, group),
                  group, text_format(job->arena, "clips %" PRId64 " to the image", count),
                  .bytes_written = bytes};
    JOB_LAUNCH(job, place, WITH_BINS(&bins), WITH_BUFFER("sprites", sprites),
               WITH_INDEX("source_width", sheet[AXIS_X]),
               WITH_INDEX("source_height", sheet[AXIS_Y]));
    bins_mark(job, &bins);
    Step paint = {"paint_sprites",
                  bins.tiles,
                  group,
                  text_format(job->arena, "paints %" PRId64 " tiles", bins.tiles),
                  .loads = true,
                  .stores = true,
                  .bytes_read = bytes};
    JOB_LAUNCH(job, paint, WITH_BINS(&bins), WITH_BUFFER("sprites", sprites),
               WITH_BUFFER("words", words.buffer), WITH_LONG("first_byte", words.layout.offset),
               WITH_INDEX("pitch", words.layout.strides[AXIS_Y]),
               WITH_INDEX("source_width", sheet[AXIS_X]));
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
