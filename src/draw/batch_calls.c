/* The public calls on batches of shapes. */
#include "draw/batch.h"
#include "ops/image/color.h"
#include "runtime/handle.h"
#include "runtime/run.h"

#include <clave/draw.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

struct clave_batch {
    Batch collected;
    clave_context *context;
    /* What the device has, or NULL, and how much of the batch that is. Both only grow. */
    clave_array *records, *atlas;
    size_t records_sent, atlas_sent;
};

clave_status clave_batch_create(clave_context *context, clave_batch **out)
{
    REQUIRE(out);
    *out = NULL;
    REQUIRE(context);
    *out = calloc(1, sizeof **out);
    if (!*out)
        return FAIL_NO_MEMORY();
    (*out)->collected.pen = (Pen){.color = {0, 0, 0, 1}, .opacity = 1};
    (*out)->context = context_retain(context);
    return CLAVE_OK;
}

static void forget(clave_array **sent)
{
    handle_release(*sent);
    *sent = NULL;
}

clave_status clave_batch_clear(clave_batch *batch)
{
    REQUIRE(batch);
    batch_clear(&batch->collected);
    forget(&batch->records);
    if (!batch->collected.atlas)
        forget(&batch->atlas);
    return CLAVE_OK;
}

void clave_batch_release(clave_batch *batch)
{
    if (!batch)
        return;
    batch_free(&batch->collected);
    handle_release(batch->records);
    handle_release(batch->atlas);
    context_release(batch->context);
    free(batch);
}

/* ---- Settings -------------------------------------------------------------------------------- */

clave_status clave_batch_set_color(clave_batch *batch, const char *color)
{
    REQUIRE(batch);
    REQUIRE(color);
    if (!color_parse(color, batch->collected.pen.color))
        return FAIL(CLAVE_ERROR_ARGUMENT, "%s", color_complaint(color).text);
    return CLAVE_OK;
}

clave_status clave_batch_set_rgba(clave_batch *batch, float red, float green, float blue,
                                  float alpha)
{
    REQUIRE(batch);
    const float color[] = {red, green, blue, alpha};
    memcpy(batch->collected.pen.color, color, sizeof color);
    return CLAVE_OK;
}

clave_status clave_batch_set_opacity(clave_batch *batch, float opacity)
{
    REQUIRE(batch);
    batch->collected.pen.opacity = opacity;
    return CLAVE_OK;
}

clave_status clave_batch_set_stroke(clave_batch *batch, float width)
{
    REQUIRE(batch);
    if (width < 0 || isnan(width))
        return FAIL(CLAVE_ERROR_ARGUMENT, "a stroke's width must be positive, or 0 to fill");
    batch->collected.pen.stroke = width;
    return CLAVE_OK;
}

clave_status clave_batch_set_font(clave_batch *batch, const char *font)
{
    REQUIRE(batch);
    Font *opened;
    TRY(font_open(font, &opened));
    batch->collected.pen.font = opened;
    return CLAVE_OK;
}

clave_status clave_batch_set_align(clave_batch *batch, const char *align)
{
    REQUIRE(batch);
    REQUIRE(align);
    for (size_t choice = 0; align_names[choice]; choice++) {
        if (strcmp(align, align_names[choice]) == 0) {
            batch->collected.pen.align = align_share(choice);
            return CLAVE_OK;
        }
    }
    return FAIL(CLAVE_ERROR_ARGUMENT, "align must be \"left\", \"center\" or \"right\"");
}

/* ---- Shapes ---------------------------------------------------------------------------------- */

clave_status clave_batch_rect(clave_batch *batch, float x, float y, float width, float height)
{
    REQUIRE(batch);
    return batch_add_shape(&batch->collected, SHAPE_RECT, SHAPE_STROKED_RECT,
                           (float[]){x, y, width, height});
}

clave_status clave_batch_line(clave_batch *batch, float x0, float y0, float x1, float y1)
{
    REQUIRE(batch);
    return batch_add_shape(&batch->collected, SHAPE_LINE, SHAPE_LINE, (float[]){x0, y0, x1, y1});
}

clave_status clave_batch_circle(clave_batch *batch, float x, float y, float radius)
{
    REQUIRE(batch);
    return clave_batch_ellipse(batch, x, y, radius, radius);
}

clave_status clave_batch_ellipse(clave_batch *batch, float x, float y, float radius_x,
                                 float radius_y)
{
    REQUIRE(batch);
    return batch_add_shape(&batch->collected, SHAPE_ELLIPSE, SHAPE_STROKED_ELLIPSE,
                           (float[]){x, y, radius_x, radius_y});
}

static clave_status add_path(clave_batch *batch, bool is_closed, size_t count, const float *x,
                             const float *y)
{
    if (!batch || (count && (!x || !y)))
        return FAIL(CLAVE_ERROR_ARGUMENT, "the batch, or the x or y of the points, is NULL");
    return batch_add_path(&batch->collected, is_closed, count, x, y);
}

clave_status clave_batch_polyline(clave_batch *batch, size_t count, const float *x, const float *y)
{
    return add_path(batch, false, count, x, y);
}

clave_status clave_batch_polygon(clave_batch *batch, size_t count, const float *x, const float *y)
{
    return add_path(batch, true, count, x, y);
}

clave_status clave_batch_text(clave_batch *batch, float x, float y, const char *words, float size)
{
    REQUIRE(batch);
    REQUIRE(words);
    return batch_add_text(&batch->collected, x, y, words, size);
}

/* ---- Drawing --------------------------------------------------------------------------------- */

static clave_status send_bytes(clave_context *context, const void *bytes, size_t size,
                               clave_array **sent)
{
    forget(sent);
    return handle_upload(context, CLAVE_U8, 1, &(int64_t){(int64_t)size}, bytes, sent);
}

static clave_status send_changes(clave_batch *batch)
{
    Batch *collected = &batch->collected;
    if (!batch->records || batch->records_sent != collected->count) {
        size_t count;
        TRY(batch_pad(collected, &count));
        TRY(send_bytes(batch->context, collected->records, count * sizeof(ShapeRecord),
                       &batch->records));
        batch->records_sent = collected->count;
    }
    /* All its capacity, which seldom changes, since another size would need another plan. */
    const Atlas *atlas = collected->atlas;
    if (atlas && (!batch->atlas || batch->atlas_sent != atlas->size)) {
        TRY(send_bytes(batch->context, atlas->bytes, atlas->capacity, &batch->atlas));
        batch->atlas_sent = atlas->size;
    }
    return CLAVE_OK;
}

/* Into `output` if that has storage, and otherwise into a new array there. */
static clave_status draw(clave_batch *batch, const clave_array *image, Array *output)
{
    clave_context *context = batch->context;
    TRY(handle_check(context, image, "image"));
    TRY(send_changes(batch));
    const clave_array *atlas = batch->atlas ? batch->atlas : batch->records;
    Input inputs[] = {
        {"image", INPUT_ARRAY, .layout = &image->array.layout,
         .categories = image->array.storage->categories},
        {"shapes", INPUT_ARRAY, .layout = &batch->records->array.layout},
        {"glyphs", INPUT_ARRAY, .layout = &atlas->array.layout},
    };
    Request request = {"draw(image, shapes, glyphs)", inputs, COUNT_OF(inputs),
                       .catalogue = batch_catalogue};
    clave_status status = run_one_result(context, request, output);
    return status == CLAVE_ERROR_FORMULA ? CLAVE_ERROR_ARGUMENT : status;
}

clave_status clave_batch_draw(clave_batch *batch, clave_array *image, clave_array **result)
{
    REQUIRE(result);
    *result = NULL;
    REQUIRE(batch);
    clave_array *handle = handle_create(batch->context);
    clave_status status = handle ? draw(batch, image, &handle->array) : FAIL_NO_MEMORY();
    if (status == CLAVE_OK)
        *result = handle;
    else
        handle_release(handle);
    return status;
}

clave_status clave_batch_draw_into(clave_batch *batch, clave_array *image, clave_array *output)
{
    REQUIRE(batch);
    TRY(handle_check(batch->context, output, "the output"));
    return draw(batch, image, &output->array);
}
