/* Fourier transforms of any length along one axis. */
#ifndef CLAVE_OPS_FOURIER_TRANSFORM_H
#define CLAVE_OPS_FOURIER_TRANSFORM_H

#include "compiler/ir/builder/builder.h"

enum { LONGEST_TRANSFORM = 1 << 30 };

/* Each cuts its lines or pads them with zeros, for a transform of `length`, and multiplies the
 * results by `scale`. The array is complex, but for transform_real's. */
Node *transform_complex(Builder *builder, Node *z, int64_t axis, int64_t length, bool is_inverse,
                        double scale);
/* Gives the first length / 2 + 1 results, */
Node *transform_real(Builder *builder, Node *x, int64_t axis, int64_t length, double scale);
/* and takes them. */
Node *transform_to_real(Builder *builder, Node *z, int64_t axis, int64_t length, double scale);

/* The first `kept` of irfft(rfft(x) * filter), for a vector as the filter. It is computed in the
 * filter's precision, and has x's. The rows' length is a power of two from 2, and `kept` is even.
 */
Node *transform_filter_rows(Builder *builder, Node *x, Node *filter, int64_t kept);

#endif
