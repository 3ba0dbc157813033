/* Sends a batch's passes to the device, and runs them. The first goes over the whole image, and
 * each of the others over just the window of the result that it reaches. */
#include "core/integer.h"
#include "draw/batch/batch.h"
#include "runtime/run.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Counts and windows are rounded up, so that the plans for one frame serve the next. */
enum { MIN_RECORDS = 256, PADDING_STEPS = 8, SMALLEST_WINDOW = 64 };
enum { RECORD_FLOATS = sizeof(Record) / sizeof(float) };

/* ---- Windows --------------------------------------------------------------------------------- */

typedef struct Bounds {
    float low[2], high[2]; /* by AXIS_Y and AXIS_X */
} Bounds;

/* A NaN changes nothing. */
static void include(Bounds *bounds, int axis, float from, float to, float margin)
{
    float low = (from < to ? from : to) - margin, high = (from < to ? to : from) + margin;
    bounds->low[axis] = low < bounds->low[axis] ? low : bounds->low[axis];
    bounds->high[axis] = high > bounds->high[axis] ? high : bounds->high[axis];
}

static bool has_end(const ShapeRecord *shape)
{
    return shape->kind == SHAPE_LINE || shape->kind == SHAPE_SEGMENT || shape->kind >= SHAPE_EDGE;
}

static void include_record(Bounds *bounds, const Record *record, Ink ink)
{
    const ShapeRecord *shape = &record->shape;
    for (int axis = 0; axis < 2; axis++) {
        const float *row = record->sprite.map + (axis == AXIS_X ? 0 : 3);
        float start = axis == AXIS_X ? shape->x0 : shape->y0,
              other = axis == AXIS_X ? shape->x1 : shape->y1;
        if (ink == INK_SPRITES)
            include(bounds, axis, row[2], row[2], fabsf(row[0]) + fabsf(row[1]));
        else if (has_end(shape))
            include(bounds, axis, start, other, shape->stroke);
        else
            include(bounds, axis, start, start,
                    fabsf(other) * (shape->kind == SHAPE_GLYPH ? shape->stroke : 1) +
                        shape->stroke);
    }
}

static Box window_of(const clave_batch *batch, const Pass *pass)
{
    Bounds bounds = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    for (size_t i = 0; pass->first && i < pass->count; i++)
        include_record(&bounds, &batch->records[pass->first + i], pass->look.ink);
    Box window = {{2, {LONGEST_SIDE, LONGEST_SIDE}}};
    for (int axis = 0; pass->first && axis < 2; axis++) {
        int64_t start = (int64_t)fminf(fmaxf(bounds.low[axis] - 1, 0), LONGEST_SIDE) /
                        SMALLEST_WINDOW * SMALLEST_WINDOW;
        int64_t end = (int64_t)fminf(fmaxf(bounds.high[axis] + 2, 0), LONGEST_SIDE);
        window.starts[axis] = start;
        window.shape.lengths[axis] = INT64_C(1)
                                     << bits_to_count(max_i64(end - start, SMALLEST_WINDOW));
    }
    return window;
}

static void move_into(const Box *window, Record *record, Ink ink)
{
    float left = (float)window->starts[AXIS_X], top = (float)window->starts[AXIS_Y];
    ShapeRecord *shape = &record->shape;
    if (ink == INK_SPRITES) {
        record->sprite.map[2] -= left;
        record->sprite.map[5] -= top;
        return;
    }
    shape->x0 -= left;
    shape->y0 -= top;
    shape->x1 -= has_end(shape) ? left : 0;
    shape->y1 -= has_end(shape) ? top : 0;
    shape->detail -= shape->kind >= SHAPE_EDGE ? left : 0;
}

/* ---- Sending --------------------------------------------------------------------------------- */

typedef struct Sending {
    clave_batch *batch;
    Pass *pass;
    Arena arena;
} Sending;

static void send_floats(Sending *sending, size_t rank, const int64_t *shape, const void *floats,
                        clave_array **out)
{
    clave_status status =
        handle_upload(sending->batch->context, CLAVE_F32, rank, shape, floats, out);
    if (status != CLAVE_OK)
        arena_abandon(&sending->arena, status);
}

static void send_records(Sending *sending, const Record *records, size_t count, Ink ink,
                         clave_array **out)
{
    int64_t used = (int64_t)count,
            step = max_i64(MIN_RECORDS, power_of_two_within(used) / PADDING_STEPS);
    size_t padded = (size_t)(max_i64(1, divide_up(used, step)) * step);
    Record *copy = arena_reserve(&sending->arena, padded, sizeof *copy);
    memcpy(copy, records, count * sizeof *copy);
    memset(copy + count, 0, (padded - count) * sizeof *copy);
    for (size_t i = 0; sending->pass->first && i < count; i++)
        move_into(&sending->pass->sent.window, &copy[i], ink);
    send_floats(sending, 2, (int64_t[]){(int64_t)padded, RECORD_FLOATS}, copy, out);
}

static void send_clip(Sending *sending, const char *data)
{
    Path path = {&sending->arena};
    path_parse(&path, data);
    Contours contours = figure_outline(
        &sending->arena,
        &(Figure){FIGURE_PATH, {0, 0, 1}, .path = &path, .transform = AFFINE_IDENTITY});
    size_t count = contours_edge_count(contours);
    Record *edges = ARENA_NEW(&sending->arena, Record, count);
    records_of_contours(contours, (ShapeRecord){.color = {1, 1, 1, 1}, .kind = SHAPE_EDGE},
                        (ShapeRecord *)edges);
    send_records(sending, edges, count, INK_COLOR, &sending->pass->sent.clip);
}

static void send_pass(void *state)
{
    static const Record nothing;
    Sending *sending = state;
    Pass *pass = sending->pass;
    const Look *look = &pass->look;
    Sent *sent = &pass->sent;
    sent->window = window_of(sending->batch, pass);
    send_records(sending, pass->count ? sending->batch->records + pass->first : &nothing,
                 pass->count, look->ink, &sent->records);
    if (look->clip)
        send_clip(sending, look->clip);
    if (look->ink == INK_LINEAR || look->ink == INK_RADIAL) {
        Ramp ramp = look->ramp;
        ramp.transform[2] -= (float)sent->window.starts[AXIS_X];
        ramp.transform[5] -= (float)sent->window.starts[AXIS_Y];
        size_t bytes = offsetof(Ramp, stops) + look->stop_count * sizeof *ramp.stops;
        send_floats(sending, 1, &(int64_t){(int64_t)(bytes / sizeof(float))}, &ramp, &sent->ramp);
    }
    sent->count = pass->count;
}

static clave_status send_changes(clave_batch *batch, Pass *pass)
{
    if (pass->sent.records && pass->sent.count == pass->count)
        return CLAVE_OK;
    sent_release(&pass->sent);
    Sending sending = {batch, pass};
    clave_status status = arena_attempt(&sending.arena, send_pass, &sending);
    arena_free(&sending.arena);
    return status;
}

/* All its capacity, which seldom changes, since another size would need another plan. */
static clave_status send_atlas(clave_batch *batch)
{
    const Atlas *atlas = batch->atlas;
    if (!atlas || (batch->atlas_sent && batch->atlas_bytes_sent == atlas->size))
        return CLAVE_OK;
    handle_release(batch->atlas_sent);
    batch->atlas_bytes_sent = atlas->size;
    return handle_upload(batch->context, CLAVE_U8, 1, &(int64_t){(int64_t)atlas->capacity},
                         atlas->bytes, &batch->atlas_sent);
}

/* ---- Running --------------------------------------------------------------------------------- */

static Input input_of(const char *name, const clave_array *array, int64_t otherwise)
{
    return array ? (Input){name, INPUT_ARRAY, .layout = &array->array.layout,
                           .categories = array->array.storage->categories}
                 : (Input){name, INPUT_NUMBER, .number = number_integer(otherwise)};
}

static clave_status run_pass(clave_batch *batch, const Pass *pass, const Array *image,
                             Array *output)
{
    const Look *look = &pass->look;
    const Sent *sent = &pass->sent;
    bool has_sprites = look->ink == INK_SPRITES;
    Input inputs[] = {
        {"image", INPUT_ARRAY, .layout = &image->layout, .categories = image->storage->categories},
        input_of("shapes", sent->records, 0),
        input_of("glyphs", has_sprites ? NULL : batch->atlas_sent, 0),
        input_of("ink", NULL, look->ink),
        input_of("clip", sent->clip, 0),
        input_of("picture", sent->ramp ? sent->ramp : look->picture, 0),
        input_of("a", NULL, has_sprites ? (int64_t)look->mode : sent->window.starts[AXIS_X]),
        input_of("b", NULL, has_sprites ? (int64_t)look->is_nearest : sent->window.starts[AXIS_Y]),
    };
    Request request = {"draw(image, shapes, glyphs, ink, clip, picture, a, b)", inputs,
                       COUNT_OF(inputs),
                       .catalogue = batch_catalogue(batch->context->host.plans.catalogue)};
    clave_status status = run_one_result(batch->context, request, output);
    return status == CLAVE_ERROR_FORMULA ? CLAVE_ERROR_ARGUMENT : status;
}

static clave_status run_in_window(clave_batch *batch, const Pass *pass, Array part)
{
    const Box *window = &pass->sent.window;
    Layout *layout = &part.layout;
    int64_t size = shape_size(&layout->shape);
    for (int axis = 0; axis < 2; axis++) {
        int64_t *length = &layout->shape.lengths[axis];
        if (window->starts[axis] >= *length)
            return CLAVE_OK;
        *length = min_i64(window->shape.lengths[axis], *length - window->starts[axis]);
        layout->offset += window->starts[axis] * layout->strides[axis];
    }
    if (shape_size(&layout->shape) < size) {
        layout->slides = true;
        layout->alignment = (int32_t)type_info[layout->type].size;
    }
    return run_pass(batch, pass, &part, &part);
}

/* Everything is sent first, since sending waits for the work that is queued. */
clave_status batch_draw(clave_batch *batch, const clave_array *image, Array *output)
{
    TRY(handle_check(batch->context, image, "image"));
    Pass empty = {0}, *passes = batch->pass_count ? batch->passes : &empty;
    clave_status status = send_atlas(batch);
    for (size_t i = 0; status == CLAVE_OK && (i == 0 || i < batch->pass_count); i++)
        status = send_changes(batch, &passes[i]);
    if (status == CLAVE_OK)
        status = run_pass(batch, passes, &image->array, output);
    for (size_t i = 1; status == CLAVE_OK && i < batch->pass_count; i++)
        status = run_in_window(batch, &passes[i], *output);
    sent_release(&empty.sent);
    return status;
}
