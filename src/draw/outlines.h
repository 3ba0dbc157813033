/* The figures of a call in a formula, as the edges of a layer. The host makes those once, while it
 * plans, if all of their numbers are written out. Otherwise it does so in each run, and waits for
 * the numbers first. */
#ifndef CLAVE_DRAW_OUTLINES_H
#define CLAVE_DRAW_OUTLINES_H

#include "compiler/frontend/function.h"
#include "draw/scene.h"

/* Numbers, or arrays that broadcast together: a figure for each element. NULL stands for 0. */
typedef struct Figures {
    FigureKind kind;
    Node *numbers[FIGURE_NUMBERS];
    Node *x, *y;  /* of points, which lie along a further axis */
    Node *stroke; /* NULL to fill */
    Join join;    /* unless the call has its own */
    const Path *paths;
    Node *path_index;
} Figures;

/* Whether the call has an argument that the kernels' own shapes do not. */
bool call_needs_outlines(const Call *call);

/* With the call's style and transform. Gives what all of their arrays broadcast to. */
Layer outlines_layer(const Call *call, const Figures *figures, Shape *shapes);

/* The parts a to f of the matrices that are given as transform=. */
void transform_argument(Builder *builder, const Value *given, Node *parts[6]);

#endif
