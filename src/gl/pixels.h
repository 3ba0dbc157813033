/* The conversions from any picture (see <clave/gl.h>) to a surface's pixels. */
#ifndef CLAVE_GL_PIXELS_H
#define CLAVE_GL_PIXELS_H

#include <clave/unstable/core.h>

clave_status pixels_with_alpha(clave_type type, size_t rank, const int64_t *shape,
                               char formula[CLAVE_CONVERSION_CAPACITY]);
clave_status pixels_over_white(clave_type type, size_t rank, const int64_t *shape,
                               char formula[CLAVE_CONVERSION_CAPACITY]);

#endif
