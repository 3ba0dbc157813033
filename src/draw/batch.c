#include "draw/batch.h"

#include "core/integer.h"
#include "draw/paint.h"
#include "ops/image/compositing/bins.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MIN_RECORDS = 256,
    PADDING_STEPS = 8, /* between one power of two and the next */
    /* Past this the glyphs go with the shapes, or text that zooms would never stop growing. */
    MAX_KEPT_GLYPH_BYTES = 16 << 20,
};

void batch_clear(Batch *batch)
{
    batch->count = 0;
    if (batch->atlas && batch->atlas->size > MAX_KEPT_GLYPH_BYTES) {
        arena_free(&batch->glyphs);
        batch->atlas = NULL;
    }
}

void batch_free(Batch *batch)
{
    free(batch->records);
    arena_free(&batch->glyphs);
}

static clave_status make_room(Batch *batch, size_t more)
{
    if (more <= batch->capacity - batch->count)
        return CLAVE_OK;
    if (more > MAX_ITEMS - batch->count)
        return FAIL(CLAVE_ERROR_ARGUMENT, "a batch holds at most 2^30 shapes, points and glyphs");
    size_t capacity = (size_t)1 << bits_to_count((int64_t)(batch->count + more));
    ShapeRecord *records = realloc(batch->records, capacity * sizeof *records);
    if (!records)
        return FAIL_NO_MEMORY();
    batch->records = records;
    batch->capacity = capacity;
    return CLAVE_OK;
}

clave_status batch_pad(Batch *batch, size_t *count)
{
    int64_t used = (int64_t)batch->count;
    int64_t step = max_i64(MIN_RECORDS, power_of_two_within(used) / PADDING_STEPS);
    *count = (size_t)(max_i64(1, divide_up(used, step)) * step);
    TRY(make_room(batch, *count - batch->count));
    memset(batch->records + batch->count, 0, (*count - batch->count) * sizeof(ShapeRecord));
    return CLAVE_OK;
}

/* ---- Shapes ---------------------------------------------------------------------------------- */

static float at_most_one(float value)
{
    return value > 1 ? 1 : value;
}

/* What the pen decides of the next record. */
static ShapeRecord begin_record(const Batch *batch, ShapeKind filled, ShapeKind stroked)
{
    const Pen *pen = &batch->pen;
    const float *color = pen->color;
    float alpha = pen->opacity > 0 ? at_most_one(color[3]) * at_most_one(pen->opacity) : 0;
    return (ShapeRecord){.stroke = pen->stroke > 0 ? pen->stroke : 1,
                         .color = {color[0], color[1], color[2], alpha},
                         .kind = (int32_t)(pen->stroke > 0 ? stroked : filled),
                         .path = (int32_t)batch->count};
}

static void add_record(Batch *batch, ShapeRecord record, const float numbers[4])
{
    record.x0 = numbers[0];
    record.y0 = numbers[1];
    record.x1 = numbers[2];
    record.y1 = numbers[3];
    batch->records[batch->count++] = record;
}

clave_status batch_add_shape(Batch *batch, ShapeKind filled, ShapeKind stroked,
                             const float numbers[4])
{
    TRY(make_room(batch, 1));
    add_record(batch, begin_record(batch, filled, stroked), numbers);
    return CLAVE_OK;
}

/* NaN if any coordinate is. */
static float right_side(size_t count, const float *x, const float *y)
{
    float right = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        if (isnan(x[i]) || isnan(y[i]))
            return NAN;
        right = x[i] > right ? x[i] : right;
    }
    return right;
}

clave_status batch_add_path(Batch *batch, bool is_closed, size_t count, const float *x,
                            const float *y)
{
    if (count < 2)
        return CLAVE_OK;
    TRY(make_room(batch, count));
    ShapeRecord record = begin_record(batch, is_closed ? SHAPE_EDGE : SHAPE_SEGMENT, SHAPE_SEGMENT);
    if (record.kind == SHAPE_EDGE)
        record.detail = right_side(count, x, y);
    for (size_t i = 0; i + 1 < count; i++)
        add_record(batch, record, (float[]){x[i], y[i], x[i + 1], y[i + 1]});
    if (is_closed)
        add_record(batch, record, (float[]){x[count - 1], y[count - 1], x[0], y[0]});
    return CLAVE_OK;
}

/* ---- Text ------------------------------------------------------------------------------------ */

typedef struct Setting {
    Batch *batch;
    Lettering lettering;
    const char *words;
    Arena arena;
    Stamps stamps;
} Setting;

static void set_text(void *state)
{
    Setting *setting = state;
    Batch *batch = setting->batch;
    if (!batch->atlas)
        batch->atlas = atlas_create(&batch->glyphs);
    clave_status status = atlas_set_text(batch->atlas, &setting->arena, &setting->lettering,
                                         setting->words, &setting->stamps);
    if (status != CLAVE_OK)
        arena_abandon(&setting->arena, status);
}

/* Either arena may run out of memory. */
static void set_text_in_atlas(void *state)
{
    Setting *setting = state;
    clave_status status = arena_attempt(&setting->arena, set_text, setting);
    if (status != CLAVE_OK)
        arena_abandon(&setting->batch->glyphs, status);
}

static clave_status add_stamps(Batch *batch, float x, float y, float scale, const Stamps *stamps)
{
    TRY(make_room(batch, stamps->count));
    ShapeRecord record = begin_record(batch, SHAPE_GLYPH, SHAPE_GLYPH);
    record.stroke = scale;
    for (size_t i = 0; i < stamps->count; i++) {
        const Stamp *stamp = &stamps->items[i];
        record.detail = stamp->place;
        add_record(batch, record,
                   (float[]){floorf(x + 0.5f) + stamp->left * scale,
                             floorf(y + 0.5f) + stamp->top * scale, stamp->width, stamp->height});
    }
    return CLAVE_OK;
}

clave_status batch_add_text(Batch *batch, float x, float y, const char *words, float size)
{
    Pen *pen = &batch->pen;
    if (!pen->font)
        TRY(font_open(NULL, &pen->font));
    Setting setting = {batch, {pen->font, size, pen->stroke, pen->align}, words};
    double scale = lettering_fit(&setting.lettering);
    if (scale == 0)
        return CLAVE_OK;
    clave_status status = arena_attempt(&batch->glyphs, set_text_in_atlas, &setting);
    if (status == CLAVE_OK)
        status = add_stamps(batch, x, y, (float)scale, &setting.stamps);
    arena_free(&setting.arena);
    return status;
}

/* ---- Drawing --------------------------------------------------------------------------------- */

static Value build_draw(const Call *call)
{
    Builder *builder = call->builder;
    const Value *given = call->arguments;
    Image image = unit_image_argument(builder, &given[0]);
    return image_result(builder, &image,
                        builder_paint_records(builder, image.pixels, given[1].node, given[2].node));
}

static const Function draw = {"draw", "image, records, atlas", .build = build_draw};
static const FunctionGroup group = {"Batches", &draw, 1};
const FunctionGroup *const batch_catalogue[] = {&group, NULL};
