/* Blurs. Beyond the image, its edge repeats. Each takes and gives f32 pixels with three axes. */
#ifndef CLAVE_OPS_IMAGE_FILTERS_BLUR_H
#define CLAVE_OPS_IMAGE_FILTERS_BLUR_H

#include "compiler/ir/graph.h"

/* Near the edges, a box needs weights of its own for each pixel. */
enum { LARGEST_BOX_RADIUS = 1 << 11, LONGEST_MOTION = 1 << 16 };

Node *gaussian_blur(Graph *graph, Node *pixels, double sigma);
Node *box_blur(Graph *graph, Node *pixels, double radius);
/* Along a line through each pixel, at an angle counterclockwise from the rows. */
Node *motion_blur(Graph *graph, Node *pixels, double length, double degrees);

#endif
