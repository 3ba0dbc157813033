/* Shapes as they are given, before prepare.cl makes items of them. */
#ifndef CLAVE_DRAW_SHAPE_H
#define CLAVE_DRAW_SHAPE_H

#include "draw/vector/figure.h"

#include <stdint.h>

/*            x0, y0    x1, y1               stroke    detail
 *   RECT     corner    width, height
 *   ELLIPSE  centre    radii
 *   LINE     start     end
 *   SEGMENT  start     end                                                  of a stroked path
 *   EDGE     start     end                            the path's greatest x   of a filled one
 *   GLYPH    corner    its bitmap's size    scale     its place in the atlas */
#define SHAPE_KINDS(EACH)                                                                          \
    EACH(SHAPE_RECT)                                                                               \
    EACH(SHAPE_STROKED_RECT)                                                                       \
    EACH(SHAPE_ELLIPSE)                                                                            \
    EACH(SHAPE_STROKED_ELLIPSE)                                                                    \
    EACH(SHAPE_LINE)                                                                               \
    EACH(SHAPE_SEGMENT)                                                                            \
    EACH(SHAPE_GLYPH)                                                                              \
    EACH(SHAPE_EDGE)                                                                               \
    EACH(SHAPE_EVEN_ODD_EDGE)

#define LIST_KIND(name) name,
typedef enum ShapeKind { SHAPE_KINDS(LIST_KIND) } ShapeKind;
#undef LIST_KIND

/* One that the host has collected. All zeros draws nothing. */
typedef struct ShapeRecord {
    float x0, y0, x1, y1, stroke, detail;
    float color[4];
    int32_t kind;
    int32_t path; /* the same for the pieces of one, and for no others */
} ShapeRecord;

/* Writes contours_edge_count of them, each like `model`. */
void records_of_contours(Contours contours, ShapeRecord model, ShapeRecord *records);

#endif
