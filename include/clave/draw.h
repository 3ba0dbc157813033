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
/* Multiplies the colour's alpha. At first 1. */
CLAVE_API clave_status clave_batch_set_opacity(clave_batch *batch, float opacity);
/* The width of outlines and lines. At first 0, which fills shapes and makes lines 1 wide. */
CLAVE_API clave_status clave_batch_set_stroke(clave_batch *batch, float width);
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

/* Through `count` points, which are copied. A NaN leaves a gap in a polyline. */
CLAVE_API clave_status clave_batch_polyline(clave_batch *batch, size_t count, const float *x,
                                            const float *y);
CLAVE_API clave_status clave_batch_polygon(clave_batch *batch, size_t count, const float *x,
                                           const float *y);

/* UTF-8, with y on the first line's baseline. `size` is in pixels to the em. */
CLAVE_API clave_status clave_batch_text(clave_batch *batch, float x, float y, const char *words,
                                        float size);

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
