/* One scene, drawn by Cairo or collected into Clave's batch, with no Python in the loop. */
#include "cairo.h"

#include <clave/draw.h>

enum { RECT, LINE, CIRCLE, ELLIPSE, POLYLINE, POLYGON, TEXT };

/* SHAPE of drawing_works.py. A path is `count` of the scene's points, and text the word, at
 * `first`. */
typedef struct NativeShape {
    int32_t kind, first, count;
    float x, y, a, b, stroke, color[4];
} NativeShape;

typedef struct NativeScene {
    const NativeShape *shapes;
    size_t count;
    const float *x, *y;
    const char *const *words;
} NativeScene;

void draw_with_cairo(const NativeScene *scene, uint8_t *pixels, int width, int height);
clave_status collect_in_batch(const NativeScene *scene, clave_batch *batch);

/* ---- Cairo ----------------------------------------------------------------------------------- */

static void trace(Cairo *cairo, const NativeScene *scene, const NativeShape *shape)
{
    if (shape->kind == RECT) {
        cairo_rectangle(cairo, shape->x, shape->y, shape->a, shape->b);
    } else if (shape->kind == LINE) {
        cairo_move_to(cairo, shape->x, shape->y);
        cairo_line_to(cairo, shape->a, shape->b);
    } else if (shape->kind == CIRCLE) {
        cairo_arc(cairo, shape->x, shape->y, shape->a, 0, turn);
    } else if (shape->kind == ELLIPSE) {
        cairo_translate(cairo, shape->x, shape->y);
        cairo_scale(cairo, shape->a, shape->b);
        cairo_arc(cairo, 0, 0, 1, 0, turn);
        cairo_identity_matrix(cairo);
    }
    for (int32_t i = shape->first; i < shape->first + shape->count; i++)
        cairo_line_to(cairo, scene->x[i], scene->y[i]);
    if (shape->kind != LINE && shape->kind != POLYLINE)
        cairo_close_path(cairo);
}

static void draw_shape(Cairo *cairo, const NativeScene *scene, const NativeShape *shape)
{
    const float *color = shape->color;
    cairo_set_source_rgba(cairo, color[0], color[1], color[2], color[3]);
    if (shape->kind == TEXT) {
        cairo_set_font_size(cairo, shape->a);
        cairo_move_to(cairo, shape->x, shape->y);
        cairo_show_text(cairo, scene->words[shape->first]);
        cairo_new_path(cairo);
        return;
    }
    trace(cairo, scene, shape);
    if (shape->stroke == 0) {
        cairo_fill(cairo);
        return;
    }
    cairo_set_line_width(cairo, shape->stroke);
    cairo_set_line_cap(cairo, shape->kind == POLYLINE ? ROUND : BUTT);
    cairo_set_line_join(cairo, shape->count ? ROUND : MITER);
    cairo_stroke(cairo);
}

/* On white, into pixels of 4 bytes. */
void draw_with_cairo(const NativeScene *scene, uint8_t *pixels, int width, int height)
{
    Cairo *cairo = cairo_open(pixels, width, height);
    for (size_t i = 0; i < scene->count; i++)
        draw_shape(cairo, scene, &scene->shapes[i]);
    cairo_destroy(cairo);
}

/* ---- Clave ----------------------------------------------------------------------------------- */

static clave_status collect_shape(clave_batch *batch, const NativeScene *scene,
                                  const NativeShape *shape)
{
    const float *color = shape->color;
    clave_batch_set_rgba(batch, color[0], color[1], color[2], color[3]);
    clave_batch_set_stroke(batch, shape->stroke);
    switch (shape->kind) {
    case RECT:
        return clave_batch_rect(batch, shape->x, shape->y, shape->a, shape->b);
    case LINE:
        return clave_batch_line(batch, shape->x, shape->y, shape->a, shape->b);
    case CIRCLE:
        return clave_batch_circle(batch, shape->x, shape->y, shape->a);
    case ELLIPSE:
        return clave_batch_ellipse(batch, shape->x, shape->y, shape->a, shape->b);
    case TEXT:
        return clave_batch_text(batch, shape->x, shape->y, scene->words[shape->first], shape->a);
    default:
        return (shape->kind == POLYLINE ? clave_batch_polyline : clave_batch_polygon)(
            batch, (size_t)shape->count, scene->x + shape->first, scene->y + shape->first);
    }
}

clave_status collect_in_batch(const NativeScene *scene, clave_batch *batch)
{
    clave_status status = clave_batch_clear(batch);
    for (size_t i = 0; i < scene->count && status == CLAVE_OK; i++)
        status = collect_shape(batch, scene, &scene->shapes[i]);
    return status;
}
