/* The two algorithms of a drawing: one makes items of shapes, and the other bins and paints those.
 * They are apart so that the second, which is slow to build, serves every scene. */
#ifndef CLAVE_DRAW_PAINT_H
#define CLAVE_DRAW_PAINT_H

#include "ops/image/image.h"

/* `items` comes from graph_items. `atlas` has the bytes of an Atlas, or is NULL with no glyphs. */
Node *graph_paint(Graph *graph, Node *background, Node *items, Node *atlas);

/* What graph_paint was given, if it made these pixels. */
bool paint_parts(const Node *pixels, Node **background, Node **items);

/* The result of an algorithm whose kernels end in prepare.cl's store_shape. */
Node *graph_items(Graph *graph, const Algorithm *algorithm, const void *source, int64_t count,
                  Node *const *operands, size_t operand_count);
int64_t items_count(const Node *items);

/* For such an algorithm: job_start, and all that prepare.cl needs. */
void items_start(Job *job);
/* A launch of one of its kernels, for so many shapes. */
Step items_step(const Job *job, const char *kernel, int64_t count);

/* Paints the ShapeRecords that `records`, an input, holds. */
Node *graph_paint_records(Graph *graph, const Image *image, Node *records, Node *atlas);

#endif
