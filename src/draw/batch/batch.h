/* Shapes and sprites that are collected on the host, for <clave/draw.h>. Neighbours that are
 * painted alike make one pass over the image. */
#ifndef CLAVE_DRAW_BATCH_BATCH_H
#define CLAVE_DRAW_BATCH_BATCH_H

#include "draw/font/atlas.h"
#include "draw/gradient.h"
#include "draw/shape.h"
#include "ops/image/compositing/turned.h"
#include "runtime/handle.h"

#include <clave/draw.h>

typedef enum Ink { INK_COLOR, INK_LINEAR, INK_RADIAL, INK_PICTURE, INK_SPRITES } Ink;

/* A gradient, as the f32 that the device gets. Only `count` of its stops are sent. */
typedef struct Ramp {
    float places[4], transform[6];
    float stops[MAX_STOPS][5]; /* the place, and then RGBA */
} Ramp;

/* What is the same for all of a pass. It owns its picture and its clip. */
typedef struct Look {
    Ink ink;
    clave_array *picture; /* or the sheet of sprites */
    char *clip;           /* a path, or NULL */
    size_t mode, is_nearest;
    size_t stop_count;
    Ramp ramp;
} Look;

typedef struct Pen {
    float color[4], opacity;
    Stroke stroke; /* with a width of 0 to fill */
    bool is_even_odd, is_transformed;
    Affine transform;
    Font *font; /* NULL for the system's own */
    double align;
    Look look;
} Pen;

typedef union Record {
    ShapeRecord shape;
    SpriteRecord sprite;
} Record;

/* What the device has of a pass. Each may be NULL. */
typedef struct Sent {
    clave_array *records, *ramp, *clip;
    size_t count;
    Box window; /* that they are placed in; it may reach past the image */
} Sent;

typedef struct Pass {
    Look look;
    size_t first, count; /* among the records */
    Sent sent;
} Pass;

/* It must not move once it has text. */
struct clave_batch {
    clave_context *context;
    Pen pen;
    Record *records;
    Pass *passes;
    size_t count, capacity, pass_count, pass_capacity;
    Arena glyphs;
    Atlas *atlas; /* NULL until there is text */
    clave_array *atlas_sent;
    size_t atlas_bytes_sent;
};

void look_release(Look *look);
void sent_release(Sent *sent);
void batch_clear(clave_batch *batch);

/* Fails unless it is an image of the batch's context, with values from 0 to 1. */
clave_status batch_check_picture(const clave_batch *batch, const clave_array *picture,
                                 const char *name);

/* The figure has only its kind, its numbers and its points. */
clave_status batch_add_figure(clave_batch *batch, Figure figure);
/* A rectangle with square corners, a line or an ellipse, by its first four numbers. Filling in a
 * Figure would take longer than adding one of these. */
clave_status batch_add_shape(clave_batch *batch, FigureKind kind, float x0, float y0, float x1,
                             float y1);
clave_status batch_add_path(clave_batch *batch, const char *data);
clave_status batch_add_text(clave_batch *batch, float x, float y, const char *words, float size);
clave_status batch_add_sprites(clave_batch *batch, clave_array *sheet, size_t count,
                               const clave_sprite *sprites);

/* Into `output` if that has storage, and otherwise into a new array there. */
clave_status batch_draw(clave_batch *batch, const clave_array *image, Array *output);

/* The language, and also draw(...), which trusts its arguments and so is not for formulas. */
Catalogue batch_catalogue(Catalogue language);

#endif
