/* Connected components, by union-find on the runs of a bit mask. */
#ifndef CLAVE_OPS_IMAGE_REGIONS_COMPONENTS_H
#define CLAVE_OPS_IMAGE_REGIONS_COMPONENTS_H

#include "ops/image/image.h"

/* Of a matrix of bool: i32 that number the components from 1, in the order of their first pixels.
 */
Node *components_label(Builder *builder, Node *mask, bool joins_corners);

/* Hysteresis. Of a matrix of u8, in which 1 is weak and 3 strong: whether each pixel is in a
 * component with a strong one. */
Node *components_with_seeds(Builder *builder, Node *strengths);

#endif
