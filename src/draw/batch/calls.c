/* The public calls that make a batch, add to it and draw it. */
#include "draw/batch/batch.h"

#include <stdlib.h>

clave_status clave_batch_create(clave_context *context, clave_batch **out)
{
    REQUIRE(out);
    *out = NULL;
    REQUIRE(context);
    *out = calloc(1, sizeof **out);
    if (!*out)
        return FAIL_NO_MEMORY();
    (*out)->pen = (Pen){.color = {0, 0, 0, 1}, .opacity = 1};
    (*out)->context = context_retain(context);
    return clave_batch_set_transform(*out, NULL);
}

clave_status clave_batch_clear(clave_batch *batch)
{
    REQUIRE(batch);
    batch_clear(batch);
    return CLAVE_OK;
}

void clave_batch_release(clave_batch *batch)
{
    if (!batch)
        return;
    batch_clear(batch);
    look_release(&batch->pen.look);
    free(batch->records);
    free(batch->passes);
    arena_free(&batch->glyphs);
    handle_release(batch->atlas_sent);
    context_release(batch->context);
    free(batch);
}

/* ---- Shapes ---------------------------------------------------------------------------------- */

clave_status clave_batch_rounded_rect(clave_batch *batch, float x, float y, float width,
                                      float height, float radius)
{
    REQUIRE(batch);
    if (radius == 0)
        return batch_add_shape(batch, FIGURE_RECT, x, y, width, height);
    return batch_add_figure(batch, (Figure){FIGURE_RECT, {x, y, width, height, radius}});
}

clave_status clave_batch_rect(clave_batch *batch, float x, float y, float width, float height)
{
    return clave_batch_rounded_rect(batch, x, y, width, height, 0);
}

clave_status clave_batch_line(clave_batch *batch, float x0, float y0, float x1, float y1)
{
    REQUIRE(batch);
    return batch_add_shape(batch, FIGURE_LINE, x0, y0, x1, y1);
}

clave_status clave_batch_circle(clave_batch *batch, float x, float y, float radius)
{
    return clave_batch_ellipse(batch, x, y, radius, radius);
}

clave_status clave_batch_ellipse(clave_batch *batch, float x, float y, float radius_x,
                                 float radius_y)
{
    REQUIRE(batch);
    return batch_add_shape(batch, FIGURE_ELLIPSE, x, y, radius_x, radius_y);
}

clave_status clave_batch_arc(clave_batch *batch, float x, float y, float radius, float start,
                             float end)
{
    REQUIRE(batch);
    return batch_add_figure(batch, (Figure){FIGURE_ARC, {x, y, radius, start, end}});
}

clave_status clave_batch_pie(clave_batch *batch, float x, float y, float radius, float start,
                             float end)
{
    REQUIRE(batch);
    return batch_add_figure(batch, (Figure){FIGURE_PIE, {x, y, radius, start, end}});
}

static clave_status add_points(clave_batch *batch, FigureKind kind, size_t count, const float *x,
                               const float *y)
{
    if (!batch || (count && (!x || !y)))
        return FAIL(CLAVE_ERROR_ARGUMENT, "the batch, or the x or y of the points, is NULL");
    return batch_add_figure(batch, (Figure){kind, .x = x, y, count});
}

clave_status clave_batch_polyline(clave_batch *batch, size_t count, const float *x, const float *y)
{
    return add_points(batch, FIGURE_POLYLINE, count, x, y);
}

clave_status clave_batch_polygon(clave_batch *batch, size_t count, const float *x, const float *y)
{
    return add_points(batch, FIGURE_POLYGON, count, x, y);
}

clave_status clave_batch_text(clave_batch *batch, float x, float y, const char *words, float size)
{
    REQUIRE(batch);
    REQUIRE(words);
    return batch_add_text(batch, x, y, words, size);
}

clave_status clave_batch_path(clave_batch *batch, const char *data)
{
    REQUIRE(batch);
    REQUIRE(data);
    return batch_add_path(batch, data);
}

clave_status clave_batch_sprites(clave_batch *batch, clave_array *sheet, size_t count,
                                 const clave_sprite *sprites)
{
    REQUIRE(batch);
    TRY(batch_check_picture(batch, sheet, "the sheet"));
    if (count)
        REQUIRE(sprites);
    return batch_add_sprites(batch, sheet, count, sprites);
}

/* ---- Drawing --------------------------------------------------------------------------------- */

clave_status clave_batch_draw(clave_batch *batch, clave_array *image, clave_array **result)
{
    REQUIRE(result);
    *result = NULL;
    REQUIRE(batch);
    clave_array *handle = handle_create(batch->context);
    clave_status status = handle ? batch_draw(batch, image, &handle->array) : FAIL_NO_MEMORY();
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
    return batch_draw(batch, image, &output->array);
}
