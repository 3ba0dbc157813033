/* What the functions of images and of drawing share.
 *
 * An image is height x width x channels: grey, grey and alpha, RGB or RGBA. Its alpha is straight.
 * A matrix counts as a grey image, and what is made from one is a matrix again. */
#ifndef CLAVE_OPS_IMAGE_IMAGE_H
#define CLAVE_OPS_IMAGE_IMAGE_H

#include "compiler/codegen/job.h"
#include "compiler/frontend/value.h"

/* Each side must leave room for a kernel's i32 arithmetic on coordinates. */
enum { LONGEST_SIDE = 1 << 24 };

typedef struct Image {
    Node *pixels; /* f32, with all three axes, and not empty */
    int64_t height, width, channels;
    bool is_matrix;
} Image;

/* For work that is the same on any scale, as a blur is. Integers keep their values. */
Image image_argument(Graph *graph, const Value *given);
/* For work that takes 1 for white, and so refuses integers. */
Image unit_image_argument(Graph *graph, const Value *given);

/* A width or a height in pixels. */
int64_t image_side_argument(Graph *graph, const Value *given, const char *name);

/* `pixels`, which has three axes, as the result of a function that was given `source`. */
Value image_result(Graph *graph, const Image *source, Node *pixels);

static inline bool has_alpha(int64_t channels)
{
    return channels % 2 == 0;
}

/* Of pixels with alpha: a bool for each channel. */
Node *channel_is_color(Graph *graph, const Node *pixels);

/* The node, stored first if it takes any computing, for a kernel that reads each element often. */
Node *read_often(Graph *graph, Node *node);

/* `colors`, but with the image's own alpha if it has one. */
Node *image_with_colors(Graph *graph, const Image *image, Node *colors);

/* A finite number, and no less than `least`. */
double amount_argument(Graph *graph, const Value *given, const char *name, double least);

/* Defines CHANNELS for pixel.cl, as those of the job's result. */
void job_define_channels(Job *job);

/* The arguments height and width, of the result; and source_height and source_width, of the first
 * operand. */
#define WITH_SIZES(job)                                                                            \
    WITH_INDEX("height", (job)->node->shape.lengths[AXIS_Y]),                                      \
        WITH_INDEX("width", (job)->node->shape.lengths[AXIS_X])
#define WITH_SOURCE_SIZES(job)                                                                     \
    WITH_INDEX("source_height", (job)->node->operands[0]->shape.lengths[AXIS_Y]),                  \
        WITH_INDEX("source_width", (job)->node->operands[0]->shape.lengths[AXIS_X])

#endif
