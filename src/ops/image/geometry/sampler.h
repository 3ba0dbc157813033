/* Reading an image between its pixels, at computed places. */
#ifndef CLAVE_OPS_IMAGE_GEOMETRY_SAMPLER_H
#define CLAVE_OPS_IMAGE_GEOMETRY_SAMPLER_H

#include "ops/image/image.h"
#include "ops/image/weights.h"

/* What lies beyond the image. */
typedef enum Edge { EDGE_CLAMP, EDGE_WRAP, EDGE_ZERO } Edge;

typedef struct Sampling {
    Curve curve;
    Edge edge;
} Sampling;

/* An image with a pixel for each element of x and y, which are f32 matrices of one shape, not
 * empty. Whole numbers are the pixels' centres. */
Node *sample_pixels(Graph *graph, Node *pixels, Node *x, Node *y, Sampling sampling);

#endif
