#include "draw/paint.h"

#include "compiler/partition/cut.h"
#include "core/integer.h"
#include "draw/font/atlas.h"
#include "draw/shape.h"
#include "ops/image/compositing/bins.h"

#include <inttypes.h>

enum {
    ITEM_WORDS = 16, /* with its box */
    ITEM_BYTES = 4 * ITEM_WORDS,
    MIN_SHAPES_PER_RUN = 1024,
    RUN_LANES = 8, /* many shapes are narrower than more would be */
};

/* ---- Items ----------------------------------------------------------------------------------- */

Node *builder_items(Builder *builder, const Algorithm *algorithm, Framing framing, int64_t count,
                    Node *const *operands, size_t operand_count)
{
    if (count > MAX_ITEMS)
        BUILDER_FAIL(builder, "%" PRId64 " shapes, points or glyphs are past the limit of 2^30",
                     count);
    Shape shape = {1, {count * ITEM_WORDS}};
    return builder_add(builder,
                       (Node){NODE_ALGORITHM, CLAVE_U32, shape, operands, operand_count,
                              .algorithm = algorithm,
                              .settings = builder_intern(builder, &framing, sizeof framing)});
}

int64_t items_count(const Node *items)
{
    return items->shape.lengths[0] / ITEM_WORDS;
}

void items_start(Job *job)
{
    job_start(job, 4);
    job_define(job, "GROUP", job->target->group_size);
    job_define(job, "TILE_HEIGHT", bins_tiling(job->target).height);
#define DEFINE_KIND(name) job_define(job, #name, name);
    SHAPE_KINDS(DEFINE_KIND)
    job_store_hook(job, "store", HOOK_ALIGNED_VECTOR);
}

Step items_step(const Job *job, const char *kernel, int64_t count)
{
    return (Step){kernel, job_groups(job, count, MIN_SHAPES_PER_RUN), job->target->group_size,
                  text_format(job->arena, "clips %" PRId64 " to the image", count),
                  .bytes_written = count * ITEM_BYTES};
}

static void plan_records(Job *job)
{
    const Framing *framing = job->node->settings;
    int64_t count = items_count(job->node);
    items_start(job);
    job_include(job, "draw/kernels/prepare_records.cl");
    Step step = items_step(job, "prepare_records", count);
    step.bytes_read = count * (int64_t)sizeof(ShapeRecord);
    JOB_LAUNCH(job, step, WITH_FRAME(framing), WITH_INDEX("total", count),
               WITH_BUFFER("records", job_plain_operand(job, 0).buffer));
}

Node *builder_paint_records(Builder *builder, Node *background, Node *records, Node *atlas)
{
    static const Algorithm preparing = {plan_records};
    int64_t count =
        shape_size(&records->shape) * type_info[records->type].size / (int64_t)sizeof(ShapeRecord);
    Node *items = builder_items(builder, &preparing, (Framing){NULL, {background->shape}}, count,
                                &records, 1);
    return builder_paint(builder, background, items, atlas);
}

/* ---- Painting -------------------------------------------------------------------------------- */

enum { BACKGROUND, ITEMS, ATLAS };

static void plan_paint(Job *job)
{
    int64_t count = items_count(job->node->operands[ITEMS]);
    Bins bins = bins_start(job, count, job_plain_operand(job, ITEMS).buffer, RUN_LANES);
    job_define(job, "GLYPH_ALIGNMENT", GLYPH_ALIGNMENT);
    bins_add_image_hooks(job);
    job_include(job, job->target->long_runs ? "draw/kernels/paint_runs.cl"
                                            : "draw/kernels/paint_groups.cl");
    bins_mark(job, &bins);
    Step paint = {"paint",
                  bins.tiles,
                  bins.tiling.group_size,
                  text_format(job->arena, "paints %" PRId64 " tiles", bins.tiles),
                  true,
                  true,
                  count * ITEM_BYTES + plan_buffer_bytes(bins.bits)};
    JOB_LAUNCH(job, paint, WITH_BINS(&bins),
               WITH_BUFFER("atlas", job_plain_operand(job, ATLAS).buffer));
}

/* A chunk makes all the items again, clipped to itself. */
static Node *cut_paint(Cutter *cutter, const Node *node, const Box *box)
{
    Builder *builder = cutter->builder;
    const Node *whole = node->operands[ITEMS];
    Framing framing = *(const Framing *)whole->settings;
    framing.frame = box_along(*box, AXIS_CHANNEL, 0, node->shape.lengths[AXIS_CHANNEL]);
    Node **arrays = ARENA_NEW(builder->arena, Node *, whole->operand_count);
    for (size_t i = 0; i < whole->operand_count; i++)
        arrays[i] = cut_whole(cutter, whole->operands[i]);
    Node *items = builder_items(builder, whole->algorithm, framing, items_count(whole), arrays,
                                whole->operand_count);
    Node *atlas = node->operands[ATLAS] == whole ? NULL : cut_whole(cutter, node->operands[ATLAS]);
    Node *background = cut(cutter, node->operands[BACKGROUND], &framing.frame);
    return builder_part(builder, builder_paint(builder, background, items, atlas), &framing.frame,
                        box);
}

static const Algorithm painting = {plan_paint, .stores_rows = true, .cut = cut_paint,
                                   .works_in_place = true};

Node *builder_paint(Builder *builder, Node *background, Node *items, Node *atlas)
{
    Node *operands[] = {background, items, atlas ? atlas : items};
    return image_algorithm(builder, &painting, NULL, 0, &background->shape, operands,
                           COUNT_OF(operands));
}

bool paint_parts(const Node *pixels, Node **background, Node **items)
{
    if (pixels->algorithm != &painting)
        return false;
    *background = pixels->operands[BACKGROUND];
    *items = pixels->operands[ITEMS];
    return true;
}
