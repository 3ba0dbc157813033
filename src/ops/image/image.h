/* What the functions of images and of drawing share.
 *
 * An image is height x width x channels: grey, grey and alpha, RGB or RGBA. Its alpha is straight.
 * A matrix counts as a grey image, and what is made from one is a matrix again. */
#ifndef CLAVE_OPS_IMAGE_IMAGE_H
#define CLAVE_OPS_IMAGE_IMAGE_H

#include "compiler/frontend/value.h"
#include "ops/image/hooks.h"

/* Each side must leave room for a kernel's i32 arithmetic on coordinates. */
enum { LONGEST_SIDE = 1 << 24 };

typedef struct Image {
    Node *pixels; /* f32, with all three axes, and not empty */
    int64_t height, width, channels;
    bool is_matrix;
    Node *stored; /* the pixels in the type that they were given in */
} Image;

/* For work that is the same on any scale, as a blur is. Integers keep their values. */
Image image_argument(Builder *builder, const Value *given);
/* For work that takes 1 for white, and so refuses integers. */
Image unit_image_argument(Builder *builder, const Value *given);

/* A width or a height in pixels. */
int64_t image_side_argument(Builder *builder, const Value *given, const char *name);

/* `pixels`, which has three axes, as the result of a function that was given `source`. */
Value image_result(Builder *builder, const Image *source, Node *pixels);

/* The same for a matrix, which stands for one channel. */
Value image_matrix_result(Builder *builder, const Image *source, Node *matrix);

/* 1, or the greatest value of u8 or u16. */
double image_white(const Image *image);

static inline bool has_alpha(int64_t channels)
{
    return channels % 2 == 0;
}

/* Of pixels with alpha: a bool for each channel. */
Node *channel_is_color(Builder *builder, const Node *pixels);

/* The node, stored first if it takes any computing, for a kernel that reads each element often. */
Node *read_often(Builder *builder, Node *node);

/* `colors`, but with the image's own alpha if it has one. */
Node *image_with_colors(Builder *builder, const Image *image, Node *colors);

/* A number, or f32 that broadcasts to the image: a vector goes by channel, a matrix by pixel. */
Node *image_amount_argument(Builder *builder, const Value *given, const Image *image);

/* A finite number, and no less than `least`. */
double amount_argument(Builder *builder, const Value *given, const char *name, double least);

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
