/* Long convolutions by transforms, wherever those are as accurate as the sums would be. */
#ifndef CLAVE_OPS_FOURIER_OVERLAP_SAVE_H
#define CLAVE_OPS_FOURIER_OVERLAP_SAVE_H

#include "compiler/ir/builder/builder.h"

/* `sums` is the middle of the full convolution of two vectors, done directly. Returns that, or what
 * may stand for it. It waits for the device to learn which. */
Node *overlap_save(Builder *builder, Node *values, Node *weights, Node *sums);

/* The same for the sums of a picture's neighbours, by a centred matrix of weights whose total is
 * given. Beyond the picture, its edge repeats. */
Node *overlap_save_planes(Builder *builder, Node *pixels, Node *weights, Node *total, Node *sums);

#endif
