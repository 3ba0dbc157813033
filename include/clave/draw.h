/* Drawing by plain calls. A batch collects shapes on the host, and draws them all, in the order
 * that they were added, in a few launches. The conventions of <clave/clave.h> hold, and shapes look
 * as those of the formula language do; see docs/reference/drawing.md.
 *
 * Lengths are in pixels, with y downwards, and pixel (0, 0) covers 0 to 1. Shapes are clipped to
 * the image, and one with a NaN is skipped. A batch belongs to one thread at a time, and keeps its
 * context alive. A call that fails adds and changes nothing.
 */
#ifndef CLAVE_DRAW_H
#define CLAVE_DRAW_H

#include <clave/clave.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct clave_batch clave_batch;

CLAVE_API clave_status clave_batch_create(clave_context *context, clave_batch **out);
/* Removes the shapes. The settings stay, and so do the glyphs that the device has. */
CLAVE_API clave_status clave_batch_clear(clave_batch *batch);
CLAVE_API void clave_batch_release(clave_batch *batch);

/* ---- Settings, for the shapes that are added afterwards -------------------------------------- */

/* A CSS name, or hex such as "#c33" or "#cc333380". At first "black". */
CLAVE_API clave_status clave_batch_set_color(clave_batch *batch, const char *color);
/* The same from values of 0 to 1, with straight alpha. */
CLAVE_API clave_status clave_batch_set_rgba(clave_batch *batch, float red, float green, float blue,
                                            float alpha);
/* In the place of a colour: one that runs through `count` of them, from 2 to 64. `stops` has their
 * places from 0 to 1, or is NULL to spread them evenly. It moves with the transform. */
CLAVE_API clave_status clave_batch_set_linear_gradient(clave_batch *batch, float x0, float y0,
                                                       float x1, float y1, size_t count,
                                                       const char *const *colors,
                                                       const float *stops);
CLAVE_API clave_status clave_batch_set_radial_gradient(clave_batch *batch, float x, float y,
                                                       float radius, size_t count,
                                                       const char *const *colors,
                                                       const float *stops);
/* Or an image, which repeats from the top left corner. The batch keeps it, and reads it as it
 * draws. */
CLAVE_API clave_status clave_batch_set_picture(clave_batch *batch, clave_array *picture);
/* Multiplies the colour's alpha. At first 1. */
CLAVE_API clave_status clave_batch_set_opacity(clave_batch *batch, float opacity);
/* The width of outlines and lines. At first 0, which fills shapes and makes lines 1 wide. */
CLAVE_API clave_status clave_batch_set_stroke(clave_batch *batch, float width);
/* "miter", "round" or "bevel"; and "butt", "round" or "square". NULL leaves it to the shape. */
CLAVE_API clave_status clave_batch_set_ends(clave_batch *batch, const char *join, const char *cap);
/* Up to 16 lengths, drawn and left out by turns, starting so far in. With none, lines are solid. */
CLAVE_API clave_status clave_batch_set_dash(clave_batch *batch, size_t count, const float *lengths,
                                            float offset);
/* How shapes are filled: "nonzero", as at first, or "evenodd". */
CLAVE_API clave_status clave_batch_set_rule(clave_batch *batch, const char *rule);
/* Six numbers, a to f, that move (x, y) to (a*x + b*y + c, d*x + e*y + f); or NULL for none. */
CLAVE_API clave_status clave_batch_set_transform(clave_batch *batch, const float *matrix);
/* A path in the image's own pixels, outside which nothing is painted; or NULL for none. */
CLAVE_API clave_status clave_batch_set_clip(clave_batch *batch, const char *path);
/* For sprites: a blend mode such as "multiply", and "nearest" or "bilinear". NULL gives the first
 * settings, which are "normal" and "bilinear". */
CLAVE_API clave_status clave_batch_set_blending(clave_batch *batch, const char *mode,
                                                const char *filter);
/* A file, or a family with an optional style, such as "serif:bold". NULL is the system's own. */
CLAVE_API clave_status clave_batch_set_font(clave_batch *batch, const char *font);
/* The part of a line of text that lies at its x: "left", as at first, "center" or "right". */
CLAVE_API clave_status clave_batch_set_align(clave_batch *batch, const char *align);

/* ---- Shapes ---------------------------------------------------------------------------------- */

CLAVE_API clave_status clave_batch_rect(clave_batch *batch, float x, float y, float width,
                                        float height);
CLAVE_API clave_status clave_batch_line(clave_batch *batch, float x0, float y0, float x1, float y1);
CLAVE_API clave_status clave_batch_circle(clave_batch *batch, float x, float y, float radius);
CLAVE_API clave_status clave_batch_ellipse(clave_batch *batch, float x, float y, float radius_x,
                                           float radius_y);

CLAVE_API clave_status clave_batch_rounded_rect(clave_batch *batch, float x, float y, float width,
                                                float height, float radius);

/* Between two angles, in degrees counterclockwise: a line, or a slice that reaches the centre. */
CLAVE_API clave_status clave_batch_arc(clave_batch *batch, float x, float y, float radius,
                                       float start, float end);
CLAVE_API clave_status clave_batch_pie(clave_batch *batch, float x, float y, float radius,
                                       float start, float end);

/* In SVG's syntax, such as "M 10 10 C 20 0 40 0 50 10 Z". */
CLAVE_API clave_status clave_batch_path(clave_batch *batch, const char *data);

/* Through `count` points, which are copied. A NaN leaves a gap in a polyline. */
CLAVE_API clave_status clave_batch_polyline(clave_batch *batch, size_t count, const float *x,
                                            const float *y);
CLAVE_API clave_status clave_batch_polygon(clave_batch *batch, size_t count, const float *x,
                                           const float *y);

/* UTF-8, with y on the first line's baseline. `size` is in pixels to the em. */
CLAVE_API clave_status clave_batch_text(clave_batch *batch, float x, float y, const char *words,
                                        float size);

typedef struct clave_sprite {
    float x, y, width, height; /* in the image, before it turns */
    float angle;               /* about its middle, in degrees counterclockwise */
    float opacity;
    float source_x, source_y, source_width, source_height; /* all zeros for the whole sheet */
} clave_sprite;

/* The sprites are copied. The batch keeps the sheet, and reads it as it draws. */
CLAVE_API clave_status clave_batch_sprites(clave_batch *batch, clave_array *sheet, size_t count,
                                           const clave_sprite *sprites);

/* ---- Drawing --------------------------------------------------------------------------------- */

/* The shapes over `image`, as a new f32 array. The image is height x width x 1 to 4 channels, or a
 * matrix, of a float or unorm type. The batch keeps its shapes, and sends them to the device again
 * only once they have changed. It may be changed or released while the work is queued. */
CLAVE_API clave_status clave_batch_draw(clave_batch *batch, clave_array *image,
                                        clave_array **result);

/* The same into an existing array, as clave_eval_into does. That may be `image` itself. */
CLAVE_API clave_status clave_batch_draw_into(clave_batch *batch, clave_array *image,
                                             clave_array *output);

#ifdef __cplusplus
}
#endif
#endif
