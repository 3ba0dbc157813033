/* Turning a matrix into a picture. */
#ifndef CLAVE_OPS_IMAGE_COLORMAP_H
#define CLAVE_OPS_IMAGE_COLORMAP_H

#include "compiler/frontend/function.h"

/* The arguments are a, name, low, high and missing. */
Value build_colormap(const Call *call);

#endif
