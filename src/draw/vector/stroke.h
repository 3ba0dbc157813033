/* From a line with a width to the outline that fills as it, under the non-zero rule. */
#ifndef CLAVE_DRAW_VECTOR_STROKE_H
#define CLAVE_DRAW_VECTOR_STROKE_H

#include "draw/vector/path.h"

enum { MAX_DASH_LENGTHS = 16 };

/* The first of each leaves the choice to the kind of shape. Their names end with NULL. */
typedef enum Join { JOIN_USUAL, JOIN_MITER, JOIN_ROUND, JOIN_BEVEL } Join;
typedef enum Cap { CAP_USUAL, CAP_BUTT, CAP_ROUND, CAP_SQUARE } Cap;
extern const char *const join_names[], *const cap_names[];

/* Lengths that are drawn and left out by turns. */
typedef struct Dashes {
    double lengths[MAX_DASH_LENGTHS], offset;
    size_t count; /* 0 for a solid line */
} Dashes;

typedef struct Stroke {
    double width;
    Join join;
    Cap cap;
    Dashes dashes;
} Stroke;

clave_status dashes_check(const Dashes *dashes);

/* Abandons the arena if there would be far too many dashes. */
Contours stroke_outline(Arena *arena, Contours lines, const Stroke *stroke, double tolerance);

#endif
