/* The median of each channel in a square window. */
#ifndef CLAVE_OPS_IMAGE_WINDOW_MEDIAN_H
#define CLAVE_OPS_IMAGE_WINDOW_MEDIAN_H

#include "ops/image/image.h"

/* The side is odd. */
Node *median_filter(Builder *builder, Node *pixels, int64_t side);

#endif
