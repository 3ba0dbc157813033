/* The axes of an image, which to the compiler is an ordinary array. */
#ifndef CLAVE_OPS_IMAGE_AXES_H
#define CLAVE_OPS_IMAGE_AXES_H

enum { AXIS_Y, AXIS_X, AXIS_CHANNEL, IMAGE_RANK, MAX_CHANNELS = 4 };

#endif
