/* The arguments that the drawing functions share. */
#ifndef CLAVE_DRAW_ARGUMENTS_H
#define CLAVE_DRAW_ARGUMENTS_H

#include "compiler/frontend/value.h"

/* A number or an array. */
Node *numbers_argument(Graph *graph, const Value *given, double otherwise);

/* An array, or text as the RGBA of each word. Its shape is not checked. */
Node *colors_argument(Graph *graph, const Value *given);

/* Red, green, blue and alpha, each a number or an array. */
void color_argument(Graph *graph, const Value *given, Node *channels[4]);

/* An f32 table of the host's, with one row for each word of a text array, at its elements' codes.
 */
Node *rows_for_words(Graph *graph, const float *table, Shape shape, Node *codes);

/* A number as it is, or an array with a further axis of length 1. */
Node *spread_along_last_axis(Graph *graph, Node *node);

#endif
