/* Gradients. One has no size, so it is a value of its own until something is painted with it. */
#ifndef CLAVE_DRAW_GRADIENT_H
#define CLAVE_DRAW_GRADIENT_H

#include "compiler/frontend/function.h"

enum { MAX_STOPS = 64 };

/* The detail is not NULL for a radial one. */
Value build_gradient(const Call *call);

/* `places` is x0, y0, x1, y1; or x, y, radius and NULL. The colours are n x 3 or 4, at n stops. */
Value gradient_value(Builder *builder, Node *const places[4], Node *colors, Node *stops);

/* An image of this size, RGB if the colours are. `transform` is NULL, or the parts a to f. */
Node *gradient_pixels(Builder *builder, const Value *gradient, Node *const *transform,
                      int64_t height, int64_t width);

#endif
