/* Filters that work along the rows and along the columns, both in one pass over the image. */
#ifndef CLAVE_OPS_IMAGE_SEPARABLE_SEPARABLE_H
#define CLAVE_OPS_IMAGE_SEPARABLE_SEPARABLE_H

#include "ops/image/image.h"
#include "ops/image/weights.h"

typedef struct Separable {
    AxisFilter down, across;
} Separable;

Node *filter_separably(Builder *builder, Node *pixels, Separable filter);
Node *resize_pixels(Builder *builder, Node *pixels, int64_t width, int64_t height, Curve curve);

#endif
