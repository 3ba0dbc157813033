/* What a call's shapes are painted with: its arguments `color`, `opacity` and `clip`. */
#ifndef CLAVE_DRAW_BRUSH_H
#define CLAVE_DRAW_BRUSH_H

#include "compiler/frontend/function.h"
#include "draw/outlines.h"

/* Where any is given for each pixel, the shapes go on a clear sheet, which is then coloured,
 * masked and blended over the image. */
typedef struct Brush {
    Image image;
    Image sheet;              /* otherwise the image itself */
    Node *picture, *mask;     /* the colour and the opacity for each pixel, or NULL */
    Node *color[4], *opacity; /* for each shape */
    Shape shapes;
} Brush;

/* `shapes` is what the call's other arguments broadcast to. */
Brush brush_arguments(const Call *call, const Image *image, const Shape *shapes);

/* The image with the layer on it. `has_parts` if that has a last axis of points or glyphs. */
Value brush_paint(Builder *builder, const Brush *brush, Layer layer, bool has_parts);

/* Both of those, for figures that the host outlines. */
Value brush_paint_figures(const Call *call, const Image *image, const Figures *figures);

/* Clear pixels of the image's size, to draw on. */
Node *brush_sheet(Builder *builder, const Image *image);

/* The image with a sheet's paint over it, which takes the picture's colours and the mask's opacity
 * unless those are NULL. */
Node *brush_lay(Builder *builder, const Image *image, Node *sheet, Node *picture, Node *mask);

/* The picture repeated from (x, y) of it, to the image's size. */
Node *brush_tile(Builder *builder, Node *picture, Node *x, Node *y, const Image *image);

#endif
