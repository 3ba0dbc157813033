/* The transform of lines that are short enough to stay in fast memory, in one kernel. */
#ifndef CLAVE_OPS_FOURIER_LINES_H
#define CLAVE_OPS_FOURIER_LINES_H

#include "compiler/ir/builder/builder.h"

enum { LARGEST_RADIX = 251 };

/* Has no padding. */
typedef struct Transform {
    int64_t axis;
    int64_t length; /* lines that are shorter get zeros */
    int64_t kept;   /* of the results */
    int64_t is_inverse;
    double scale;
    /* The lines are pairs of real numbers, and the results those of a real line of twice the
     * length; or for an inverse, the other way round. */
    int64_t is_real;
    /* It is the second step of a longer transform, whose first ran along the axis before. It
     * applies the twiddle factors between, and exchanges the two axes. */
    int64_t is_second_step;
    /* Its results are multiplied by a filter, and transformed back: a circular convolution. */
    int64_t is_filtered;
} Transform;

int64_t largest_prime_factor(int64_t n);

/* The longest such line, if it has these prime factors. `is_strided` if it is not along the last
 * axis. */
int64_t lines_longest(const Builder *builder, clave_type complex, int64_t largest_prime,
                      bool is_strided);

/* Of a complex array that is not empty, and whose lines are not too long. No prime factor of the
 * length is past LARGEST_RADIX. */
Node *lines_transform(Builder *builder, Node *z, Transform transform);

/* `filter` is a complex vector, with a factor for each result, that calls no maths function. The
 * length has no prime factor past 7, and `scale` is that of the inverse. */
Node *lines_filter(Builder *builder, Node *z, Node *filter, Transform transform);

#endif
