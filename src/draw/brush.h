/* What a call's shapes are painted with: its arguments `color` and `opacity`. */
#ifndef CLAVE_DRAW_BRUSH_H
#define CLAVE_DRAW_BRUSH_H

#include "compiler/frontend/value.h"
#include "draw/scene.h"

/* Where either is given for each pixel, the shapes go on a clear sheet, which is then coloured,
 * masked and blended over the image. */
typedef struct Brush {
    Image image;
    Image sheet;              /* otherwise the image itself */
    Node *picture, *mask;     /* the colour and the opacity for each pixel, or NULL */
    Node *color[4], *opacity; /* for each shape */
} Brush;

/* `shapes` is what the call's other arguments broadcast to. */
Brush brush_arguments(Graph *graph, const Image *image, const Value *color, const Value *opacity,
                      const Shape *shapes);

/* The image with the layer on it. `has_parts` if that has a last axis of points or glyphs. */
Value brush_paint(Graph *graph, const Brush *brush, Layer layer, bool has_parts);

#endif
