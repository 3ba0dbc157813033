/* Figures: shapes in full generality, which the host turns into the edges of polygons. The kernels
 * paint only the plain ones by themselves. */
#ifndef CLAVE_DRAW_VECTOR_FIGURE_H
#define CLAVE_DRAW_VECTOR_FIGURE_H

#include "draw/vector/stroke.h"

/* With their numbers. Angles are in degrees, counterclockwise. */
typedef enum FigureKind {
    FIGURE_RECT,     /* x, y, width, height, radius */
    FIGURE_LINE,     /* x0, y0, x1, y1 */
    FIGURE_ELLIPSE,  /* x, y, radius_x, radius_y */
    FIGURE_ARC,      /* x, y, radius, start, end */
    FIGURE_PIE,      /* the same */
    FIGURE_POLYLINE, /* none, but points */
    FIGURE_POLYGON,
    FIGURE_PATH, /* x, y and a scale, for a path */
} FigureKind;

enum { FIGURE_NUMBERS = 5 };

typedef struct Figure {
    FigureKind kind;
    double numbers[FIGURE_NUMBERS];
    const float *x, *y;
    size_t point_count;
    const Path *path;
    bool is_stroked;
    Stroke stroke;
    Affine transform;
} Figure;

extern const char *const rule_names[]; /* the second is even-odd; ends with NULL */

/* Closed contours, in the image's pixels; none if a number is not finite. Under arena_attempt. */
Contours figure_outline(Arena *arena, const Figure *figure);

/* The greatest x. */
double contours_right_side(Contours contours);
size_t contours_edge_count(Contours contours);

#endif
