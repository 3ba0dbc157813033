#include "draw/batch/batch.h"

#include "core/integer.h"
#include "ops/image/compositing/bins.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Past this the glyphs go with the shapes, or text that zooms would never stop growing. */
enum { MAX_KEPT_GLYPH_BYTES = 16 << 20 };

/* ---- Passes ---------------------------------------------------------------------------------- */

void look_release(Look *look)
{
    handle_release(look->picture);
    free(look->clip);
}

void sent_release(Sent *sent)
{
    handle_release(sent->records);
    handle_release(sent->ramp);
    handle_release(sent->clip);
    *sent = (Sent){0};
}

void batch_clear(clave_batch *batch)
{
    for (size_t i = 0; i < batch->pass_count; i++) {
        look_release(&batch->passes[i].look);
        sent_release(&batch->passes[i].sent);
    }
    batch->count = batch->pass_count = 0;
    if (batch->atlas && batch->atlas->size > MAX_KEPT_GLYPH_BYTES) {
        arena_free(&batch->glyphs);
        handle_release(batch->atlas_sent);
        batch->atlas = NULL;
        batch->atlas_sent = NULL;
    }
}

clave_status batch_check_picture(const clave_batch *batch, const clave_array *picture,
                                 const char *name)
{
    TRY(handle_check(batch->context, picture, name));
    const Layout *layout = &picture->array.layout;
    if (layout->shape.rank < AXIS_CHANNEL || layout->shape.rank > IMAGE_RANK ||
        shape_size(&layout->shape) == 0 || layout->shape.lengths[AXIS_CHANNEL] > MAX_CHANNELS ||
        !type_is_float(layout->type))
        return FAIL(CLAVE_ERROR_ARGUMENT,
                    "%s must be an image of floats or unorm, not %s of shape %s", name,
                    type_info[layout->type].name, shape_text(&layout->shape).text);
    return CLAVE_OK;
}

static bool is_same_array(const clave_array *a, const clave_array *b)
{
    const Layout *one = &a->array.layout, *other = &b->array.layout;
    return a->array.storage == b->array.storage && one->type == other->type &&
           one->offset == other->offset && shape_equal(&one->shape, &other->shape) &&
           memcmp(one->strides, other->strides, sizeof one->strides) == 0;
}

/* `sheet` is NULL for shapes. */
static bool goes_on(const Look *last, const Look *own, const clave_array *sheet)
{
    if (last->ink != (sheet ? INK_SPRITES : own->ink) ||
        (last->clip && own->clip ? strcmp(last->clip, own->clip) != 0 : last->clip != own->clip))
        return false;
    if (sheet)
        return is_same_array(last->picture, sheet) && last->mode == own->mode &&
               last->is_nearest == own->is_nearest;
    if (own->ink == INK_COLOR || own->ink == INK_PICTURE)
        return own->ink == INK_COLOR || is_same_array(last->picture, own->picture);
    return last->stop_count == own->stop_count &&
           memcmp((const char *)&last->ramp, (const char *)&own->ramp, sizeof own->ramp) == 0;
}

static clave_status grow(void **items, size_t *capacity, size_t wanted, size_t size)
{
    if (wanted <= *capacity)
        return CLAVE_OK;
    size_t larger = (size_t)1 << bits_to_count((int64_t)wanted);
    void *moved = realloc(*items, larger * size);
    if (!moved)
        return FAIL_NO_MEMORY();
    *items = moved;
    *capacity = larger;
    return CLAVE_OK;
}

static clave_status start_pass(clave_batch *batch, clave_array *sheet)
{
    TRY(grow((void **)&batch->passes, &batch->pass_capacity, batch->pass_count + 1, sizeof(Pass)));
    const Look *own = &batch->pen.look;
    Pass *pass = &batch->passes[batch->pass_count];
    *pass = (Pass){*own, batch->count};
    pass->look.ink = sheet ? INK_SPRITES : own->ink;
    pass->look.picture = NULL;
    pass->look.clip = own->clip ? strdup(own->clip) : NULL;
    clave_status status = own->clip && !pass->look.clip ? FAIL_NO_MEMORY() : CLAVE_OK;
    if (status == CLAVE_OK && (sheet || own->picture))
        status = handle_share(sheet ? sheet : own->picture, &pass->look.picture);
    if (status == CLAVE_OK)
        batch->pass_count++;
    else
        look_release(&pass->look);
    return status;
}

/* Adds so many records, for the caller to fill. */
static clave_status add_records(clave_batch *batch, clave_array *sheet, size_t count, Record **out)
{
    if (count > MAX_ITEMS - batch->count)
        return FAIL(CLAVE_ERROR_ARGUMENT, "a batch holds at most 2^30 shapes, points and glyphs");
    TRY(grow((void **)&batch->records, &batch->capacity, batch->count + count + 1, sizeof(Record)));
    *out = batch->records + batch->count;
    if (count == 0)
        return CLAVE_OK;
    if (!batch->pass_count ||
        !goes_on(&batch->passes[batch->pass_count - 1].look, &batch->pen.look, sheet))
        TRY(start_pass(batch, sheet));
    batch->passes[batch->pass_count - 1].count += count;
    batch->count += count;
    return CLAVE_OK;
}

/* ---- Shapes ---------------------------------------------------------------------------------- */

static float at_most_one(float value)
{
    return value > 1 ? 1 : value;
}

/* What the pen decides of the next record. */
static ShapeRecord begin_record(const clave_batch *batch, ShapeKind filled, ShapeKind stroked)
{
    static const float white[] = {1, 1, 1, 1};
    const Pen *pen = &batch->pen;
    const float *color = pen->look.ink == INK_COLOR ? pen->color : white,
                width = (float)pen->stroke.width;
    float alpha = pen->opacity > 0 ? at_most_one(color[3]) * at_most_one(pen->opacity) : 0;
    return (ShapeRecord){.stroke = width > 0 ? width : 1,
                         .color = {color[0], color[1], color[2], alpha},
                         .kind = (int32_t)(width > 0 ? stroked : filled),
                         .path = (int32_t)batch->count};
}

static ShapeRecord placed(ShapeRecord record, float x0, float y0, float x1, float y1)
{
    record.x0 = x0;
    record.y0 = y0;
    record.x1 = x1;
    record.y1 = y1;
    return record;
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

static clave_status add_points(clave_batch *batch, const Figure *figure)
{
    const float *x = figure->x, *y = figure->y;
    size_t count = figure->point_count,
           pieces = count < 2 ? 0 : count - (figure->kind == FIGURE_POLYLINE);
    ShapeRecord record =
        begin_record(batch, pieces == count ? SHAPE_EDGE : SHAPE_SEGMENT, SHAPE_SEGMENT);
    if (record.kind == SHAPE_EDGE)
        record.detail = right_side(count, x, y);
    Record *records;
    TRY(add_records(batch, NULL, pieces, &records));
    for (size_t i = 0; i < pieces; i++) {
        size_t next = i + 1 < count ? i + 1 : 0;
        records[i].shape = placed(record, x[i], y[i], x[next], y[next]);
    }
    return CLAVE_OK;
}

/* Work that needs an arena. */
typedef struct Adding {
    clave_batch *batch;
    Figure figure;
    const char *text; /* a path's data, or with a font words */
    Lettering lettering;
    Arena arena;
} Adding;

static void require(Adding *adding, clave_status status)
{
    if (status != CLAVE_OK)
        arena_abandon(&adding->arena, status);
}

static void add_outline(void *state)
{
    Adding *adding = state;
    const Pen *pen = &adding->batch->pen;
    Figure figure = adding->figure;
    Path path = {&adding->arena};
    if (adding->text)
        require(adding, adding->lettering.font
                            ? lettering_trace(&adding->lettering, adding->text, &path)
                            : path_parse(&path, adding->text));
    figure.path = &path;
    figure.stroke = adding->lettering.font ? (Stroke){pen->stroke.width, JOIN_ROUND} : pen->stroke;
    figure.is_stroked = pen->stroke.width > 0 || figure.kind == FIGURE_LINE ||
                        figure.kind == FIGURE_ARC || figure.kind == FIGURE_POLYLINE;
    figure.stroke.width = pen->stroke.width > 0 ? pen->stroke.width : 1;
    figure.transform = pen->transform;
    Contours contours = figure_outline(&adding->arena, &figure);
    bool is_even_odd = pen->is_even_odd && !figure.is_stroked && !adding->lettering.font;
    ShapeKind kind = is_even_odd ? SHAPE_EVEN_ODD_EDGE : SHAPE_EDGE;
    ShapeRecord model = begin_record(adding->batch, kind, kind);
    Record *records = NULL;
    require(adding, add_records(adding->batch, NULL, contours_edge_count(contours), &records));
    records_of_contours(contours, model, (ShapeRecord *)records);
}

static clave_status attempt(void (*work)(void *state), Adding *adding)
{
    clave_status status = arena_attempt(&adding->arena, work, adding);
    arena_free(&adding->arena);
    return status;
}

/* Whether the kernels' own shapes can show the pen's style. */
static bool is_plain(const Pen *pen)
{
    return !(pen->is_transformed || pen->is_even_odd || pen->stroke.join || pen->stroke.cap ||
             pen->stroke.dashes.count);
}

clave_status batch_add_figure(clave_batch *batch, Figure figure)
{
    bool has_points = figure.kind == FIGURE_POLYLINE || figure.kind == FIGURE_POLYGON;
    return has_points && is_plain(&batch->pen) ? add_points(batch, &figure)
                                               : attempt(add_outline, &(Adding){batch, figure});
}

clave_status batch_add_shape(clave_batch *batch, FigureKind kind, float x0, float y0, float x1,
                             float y1)
{
    static const ShapeKind kinds[][2] = {[FIGURE_RECT] = {SHAPE_RECT, SHAPE_STROKED_RECT},
                                         [FIGURE_LINE] = {SHAPE_LINE, SHAPE_LINE},
                                         [FIGURE_ELLIPSE] = {SHAPE_ELLIPSE, SHAPE_STROKED_ELLIPSE}};
    if (!is_plain(&batch->pen))
        return batch_add_figure(batch, (Figure){kind, {x0, y0, x1, y1}});
    Record *record;
    TRY(add_records(batch, NULL, 1, &record));
    record->shape = placed(begin_record(batch, kinds[kind][0], kinds[kind][1]), x0, y0, x1, y1);
    return CLAVE_OK;
}

clave_status batch_add_path(clave_batch *batch, const char *data)
{
    return attempt(add_outline, &(Adding){batch, {FIGURE_PATH, {0, 0, 1}}, data});
}

/* ---- Text ------------------------------------------------------------------------------------ */

static void add_stamps(void *state)
{
    Adding *adding = state;
    clave_batch *batch = adding->batch;
    const double *n = adding->figure.numbers;
    float x = (float)floor(n[0] + 0.5), y = (float)floor(n[1] + 0.5),
          scale = (float)lettering_fit(&adding->lettering);
    if (scale == 0)
        return;
    if (!batch->atlas)
        batch->atlas = atlas_create(&batch->glyphs);
    Stamps stamps;
    require(adding, atlas_set_text(batch->atlas, &adding->arena, &adding->lettering, adding->text,
                                   &stamps));
    ShapeRecord record = begin_record(batch, SHAPE_GLYPH, SHAPE_GLYPH);
    record.stroke = scale;
    Record *records = NULL;
    require(adding, add_records(batch, NULL, stamps.count, &records));
    for (size_t i = 0; i < stamps.count; i++) {
        const Stamp *stamp = &stamps.items[i];
        record.detail = stamp->place;
        records[i].shape = placed(record, x + stamp->left * scale, y + stamp->top * scale,
                                  stamp->width, stamp->height);
    }
}

/* Either arena may run out of memory. */
static void add_stamps_and_glyphs(void *state)
{
    Adding *adding = state;
    adding->batch->glyphs.escape = adding->arena.escape;
    add_stamps(adding);
}

clave_status batch_add_text(clave_batch *batch, float x, float y, const char *words, float size)
{
    Pen *pen = &batch->pen;
    if (!pen->font)
        TRY(font_open(NULL, &pen->font));
    Adding adding = {batch,
                     {FIGURE_PATH, {x, y, size}},
                     words,
                     {pen->font, size, pen->stroke.width, pen->align}};
    if (pen->is_transformed)
        return size > 0 ? attempt(add_outline, &adding) : CLAVE_OK;
    batch->glyphs.status = CLAVE_OK;
    clave_status status = attempt(add_stamps_and_glyphs, &adding);
    return status == CLAVE_OK ? batch->glyphs.status : status;
}

/* ---- Sprites --------------------------------------------------------------------------------- */

static SpriteRecord record_of(const clave_sprite *given, const Pen *pen, const Shape *sheet)
{
    clave_sprite own = *given;
    if (own.source_width == 0 && own.source_height == 0) {
        own.source_width = (float)sheet->lengths[AXIS_X];
        own.source_height = (float)sheet->lengths[AXIS_Y];
    }
    double turn = fmod(own.angle, 360), c = cos(turn * M_PI / 180), s = sin(turn * M_PI / 180);
    if (fmod(turn, 90) == 0) {
        c = round(c);
        s = round(s);
    }
    double w = own.width, h = own.height;
    Affine m =
        affine_compose(pen->transform, (Affine){c * w, s * h, own.x + (w - c * w - s * h) / 2,
                                                -s * w, c * h, own.y + (h + s * w - c * h) / 2});
    bool shows = w > 0 && h > 0 && pen->opacity > 0;
    return (SpriteRecord){{(float)m.a, (float)m.b, (float)m.c, (float)m.d, (float)m.e, (float)m.f},
                          {own.source_x, own.source_y, own.source_width, own.source_height},
                          shows ? at_most_one(own.opacity) * at_most_one(pen->opacity) : 0};
}

clave_status batch_add_sprites(clave_batch *batch, clave_array *sheet, size_t count,
                               const clave_sprite *sprites)
{
    Record *records;
    TRY(add_records(batch, sheet, count, &records));
    for (size_t i = 0; i < count; i++)
        records[i].sprite = record_of(&sprites[i], &batch->pen, &sheet->array.layout.shape);
    return CLAVE_OK;
}
