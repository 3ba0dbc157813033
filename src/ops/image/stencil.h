/* Weighted sums of each pixel's neighbours, in any pattern. Beyond the image, its edge repeats. */
#ifndef CLAVE_OPS_IMAGE_STENCIL_H
#define CLAVE_OPS_IMAGE_STENCIL_H

#include "ops/image/image.h"

typedef struct Offset {
    int32_t down, right;
} Offset;

/* `weights` is f32, with an offset for each. Colours are premultiplied on their way in,
 * and left so. */
Node *stencil_sums(Graph *graph, Node *pixels, Node *weights, const Offset *offsets);

#endif
