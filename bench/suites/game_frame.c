/* A game's frame, drawn by Cairo or collected into Clave's batch, with no Python in the loop. */
#include "cairo.h"

#include <clave/draw.h>

enum { CURVES = 4, SHEET_SIDE = 512, CELL = 64, CELLS_ACROSS = SHEET_SIDE / CELL };

/* PATH of game.py: a closed one, of cubic Béziers. */
typedef struct GamePath {
    float points[3 * CURVES][2], stroke, color[4];
} GamePath;

typedef struct Frame {
    const clave_sprite *sprites;
    const GamePath *paths;
    const char *const *path_data, *const *lines;
    size_t sprite_count, path_count, line_count;
} Frame;

void draw_with_cairo(const Frame *frame, uint8_t *sheet, uint8_t *pixels, int width, int height);
clave_status collect_in_batch(const Frame *frame, clave_array *sheet, clave_batch *batch);

/* A surface for each cell needs no clip, and is Cairo's quickest way. */
static void draw_sprite(Cairo *cairo, const clave_sprite *sprite, Surface *const *cells)
{
    cairo_translate(cairo, sprite->x + sprite->width / 2, sprite->y + sprite->height / 2);
    cairo_rotate(cairo, -sprite->angle / 360 * turn);
    cairo_scale(cairo, sprite->width / CELL, sprite->height / CELL);
    int cell = (int)sprite->source_y / CELL * CELLS_ACROSS + (int)sprite->source_x / CELL;
    cairo_set_source_surface(cairo, cells[cell], -CELL / 2.0, -CELL / 2.0);
    cairo_pattern_set_filter(cairo_get_source(cairo), BILINEAR);
    cairo_paint_with_alpha(cairo, sprite->opacity);
    cairo_identity_matrix(cairo);
}

static void draw_path(Cairo *cairo, const GamePath *path)
{
    cairo_move_to(cairo, path->points[3 * CURVES - 1][0], path->points[3 * CURVES - 1][1]);
    for (const float(*p)[2] = path->points; p < path->points + (size_t)3 * CURVES; p += 3)
        cairo_curve_to(cairo, p[0][0], p[0][1], p[1][0], p[1][1], p[2][0], p[2][1]);
    cairo_close_path(cairo);
    cairo_set_source_rgba(cairo, path->color[0], path->color[1], path->color[2], path->color[3]);
    cairo_set_line_width(cairo, path->stroke);
    (path->stroke > 0 ? cairo_stroke : cairo_fill)(cairo);
}

/* The sheet is premultiplied BGRA. */
void draw_with_cairo(const Frame *frame, uint8_t *sheet, uint8_t *pixels, int width, int height)
{
    Surface *cells[CELLS_ACROSS * CELLS_ACROSS];
    for (size_t i = 0; i < sizeof cells / sizeof *cells; i++)
        cells[i] = cairo_image_surface_create_for_data(
            sheet + (i / CELLS_ACROSS * SHEET_SIDE + i % CELLS_ACROSS) * 4 * CELL, FORMAT_ARGB32,
            CELL, CELL, 4 * SHEET_SIDE);
    Cairo *cairo = cairo_open(pixels, width, height);
    for (size_t i = 0; i < frame->sprite_count; i++)
        draw_sprite(cairo, &frame->sprites[i], cells);
    for (size_t i = 0; i < frame->path_count; i++)
        draw_path(cairo, &frame->paths[i]);
    cairo_set_source_rgba(cairo, 0, 0, 0, 1);
    cairo_set_font_size(cairo, 24);
    for (size_t i = 0; i < frame->line_count; i++) {
        cairo_move_to(cairo, 20, 40 + 30 * (double)i);
        cairo_show_text(cairo, frame->lines[i]);
    }
    cairo_destroy(cairo);
    for (size_t i = 0; i < sizeof cells / sizeof *cells; i++)
        cairo_surface_destroy(cells[i]);
}

clave_status collect_in_batch(const Frame *frame, clave_array *sheet, clave_batch *batch)
{
    clave_batch_clear(batch);
    clave_status status = clave_batch_sprites(batch, sheet, frame->sprite_count, frame->sprites);
    for (size_t i = 0; i < frame->path_count && status == CLAVE_OK; i++) {
        const float *color = frame->paths[i].color;
        clave_batch_set_rgba(batch, color[0], color[1], color[2], color[3]);
        clave_batch_set_stroke(batch, frame->paths[i].stroke);
        status = clave_batch_path(batch, frame->path_data[i]);
    }
    clave_batch_set_color(batch, "black");
    clave_batch_set_stroke(batch, 0);
    for (size_t i = 0; i < frame->line_count && status == CLAVE_OK; i++)
        status = clave_batch_text(batch, 20, 40 + 30 * (float)i, frame->lines[i], 24);
    return status;
}
