/* A colour or an opacity is for each shape or sprite, or else for each pixel. It never makes more
 * shapes, which would lie on one another and hide all but the last. */
#ifndef CLAVE_OPS_IMAGE_OPACITY_H
#define CLAVE_OPS_IMAGE_OPACITY_H

#include "ops/image/image.h"

/* Whether values of one shape leave the number of the items as it is, or leave none. */
bool is_for_each_item(const Shape *values, const Shape *items);

/* Whether it is that of an image or a matrix which broadcasts to this one's height and width. */
bool is_for_each_pixel(const Shape *values, const Image *image);

/* NULL if the opacity is for each of the `items`. Otherwise it must be for each pixel of the image,
 * and this gives it all three axes. */
Node *mask_argument(Builder *builder, const Value *opacity, const Shape *items, const Image *image);

/* The pixels with an alpha channel, which the mask scales. The two broadcast together. */
Node *pixels_masked(Builder *builder, Node *pixels, Node *mask);

#endif
