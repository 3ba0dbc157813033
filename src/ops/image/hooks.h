/* Algorithms that make images. The result is f32, and each pixel is one of its rows in the terms of
 * codegen/job.h. So these hooks serve it, and any operand that is an image:
 *
 *   float4 name(HOOKED, y, x)                     lanes past the last channel hold no meaning
 *   void   name(HOOKED, y, x, float4 pixel)
 *   void   name(HOOKED, y, x, lanes, Tn *planes)  to load or store a vector for each channel */
#ifndef CLAVE_OPS_IMAGE_HOOKS_H
#define CLAVE_OPS_IMAGE_HOOKS_H

#include "compiler/codegen/job.h"
#include "ops/image/axes.h"

#define HOOK_PIXEL                                                                                 \
    ((HookKind){UNIT_ROW, .is_aligned = true, .jumps_about = true, .row_width = MAX_CHANNELS})
#define HOOK_PLANES ((HookKind){UNIT_COLUMNS})
/* x is a multiple of WIDTH, and none fetches ahead along the image's row. */
#define HOOK_STRIP_PLANES ((HookKind){UNIT_COLUMNS, .is_aligned = true, .jumps_about = true})

/* As builder_algorithm_with, with a result of f32. */
Node *image_algorithm(Builder *builder, const Algorithm *algorithm, const void *settings,
                      size_t bytes, const Shape *shape, Node *const *operands, size_t count);

#endif
