/* The arguments that the drawing functions share. */
#ifndef CLAVE_OPS_DRAW_ARGUMENTS_H
#define CLAVE_OPS_DRAW_ARGUMENTS_H

#include "formula/value.h"
#include "ops/draw/scene.h"

/* A number or an array. */
Node *numbers_argument(Graph *graph, const Value *given, double otherwise);

/* Red, green, blue and alpha, each a number or an array. */
void color_argument(Graph *graph, const Value *given, Node *channels[4]);

/* Fills in the layer's colour and opacity. */
void paint_arguments(Graph *graph, const Value *color, const Value *opacity, Layer *layer);

/* An f32 table of the host's, with one row for each word of a text array, at its elements' codes.
 */
Node *rows_for_words(Graph *graph, const float *table, Shape shape, Node *codes);

/* Gives each array among the layer's fields, from `first` on, a last axis of length 1. */
void spread_along_last_axis(Graph *graph, Layer *layer, Field first);

#endif
