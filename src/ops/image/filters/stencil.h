/* Weighted sums of each pixel's neighbours, in any pattern. Beyond the image, its edge repeats. */
#ifndef CLAVE_OPS_IMAGE_FILTERS_STENCIL_H
#define CLAVE_OPS_IMAGE_FILTERS_STENCIL_H

#include "ops/image/image.h"

typedef struct Offset {
    int32_t down, right;
} Offset;

/* `weights` is f32, with an offset for each: a vector, or a matrix that is centred. `total` is
 * theirs: a number, or an array with no axes. Colours are weighted by their alpha. */
Node *stencil_filter(Builder *builder, Node *pixels, Node *weights, Node *total,
                     const Offset *offsets);

#endif
