/* The two algorithms of a drawing: one makes items of shapes, and the other bins and paints those.
 * They are apart so that the second, which is slow to build, serves every scene. */
#ifndef CLAVE_DRAW_PAINT_H
#define CLAVE_DRAW_PAINT_H

#include "compiler/partition/box.h"
#include "ops/image/image.h"

/* The settings of an algorithm that makes items. */
typedef struct Framing {
    const void *source;
    Box frame; /* the part of the image that they are for */
} Framing;

/* The arguments for FRAME, in its kernel's parameters. */
#define WITH_FRAME(framing)                                                                        \
    WITH_INDEX("left", (framing)->frame.starts[AXIS_X]),                                           \
        WITH_INDEX("top", (framing)->frame.starts[AXIS_Y]),                                        \
        WITH_INDEX("width", (framing)->frame.shape.lengths[AXIS_X]),                               \
        WITH_INDEX("height", (framing)->frame.shape.lengths[AXIS_Y])

/* `items` comes from builder_items. `atlas` has the bytes of an Atlas, or is NULL with no
 * glyphs. */
Node *builder_paint(Builder *builder, Node *background, Node *items, Node *atlas);

/* What builder_paint was given, if it made these pixels. */
bool paint_parts(const Node *pixels, Node **background, Node **items);

/* The result of an algorithm whose kernels end in prepare.cl's store_shape. */
Node *builder_items(Builder *builder, const Algorithm *algorithm, Framing framing, int64_t count,
                    Node *const *operands, size_t operand_count);
int64_t items_count(const Node *items);

/* For such an algorithm: job_start, and all that prepare.cl needs. */
void items_start(Job *job);
/* A launch of one of its kernels, for so many shapes. */
Step items_step(const Job *job, const char *kernel, int64_t count);

/* Paints the ShapeRecords that `records`, an input, holds. */
Node *builder_paint_records(Builder *builder, Node *background, Node *records, Node *atlas);

#endif
