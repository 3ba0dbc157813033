/* Shapes that are collected on the host, for <clave/draw.h>. */
#ifndef CLAVE_DRAW_BATCH_H
#define CLAVE_DRAW_BATCH_H

#include "compiler/frontend/function.h"
#include "draw/font/atlas.h"
#include "draw/shape.h"

typedef struct Pen {
    float color[4], opacity;
    float stroke; /* 0 to fill */
    Font *font;   /* NULL for the system's own */
    double align;
} Pen;

/* Starts as zeros, but for its pen. It must not move once it has text. */
typedef struct Batch {
    Pen pen;
    ShapeRecord *records;
    size_t count, capacity;
    Arena glyphs;
    Atlas *atlas; /* NULL until there is text */
} Batch;

void batch_clear(Batch *batch);
void batch_free(Batch *batch);

/* `filled` is the kind with no stroke, and `stroked` the kind with one. */
clave_status batch_add_shape(Batch *batch, ShapeKind filled, ShapeKind stroked,
                             const float numbers[4]);
clave_status batch_add_path(Batch *batch, bool is_closed, size_t count, const float *x,
                            const float *y);
clave_status batch_add_text(Batch *batch, float x, float y, const char *words, float size);

/* Follows the records with empty ones, up to a round number, so that the plan for one frame serves
 * the next. Sets `*count` to that number. */
clave_status batch_pad(Batch *batch, size_t *count);

/* Has just draw(image, records, atlas), whose last two arguments are the bytes of those. It trusts
 * them, which is why formulas cannot call it. */
extern const FunctionGroup *const batch_catalogue[];

#endif
