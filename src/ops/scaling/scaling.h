/* Keeping intermediates in range, so that a result which its type can hold comes out right.
 *
 * Floats are scaled by powers of two. That is exact, so ordinary values give the bits that they
 * would without it. scaling.cl has the same for kernels. */
#ifndef CLAVE_OPS_SCALING_SCALING_H
#define CLAVE_OPS_SCALING_SCALING_H

#include "compiler/ir/builder/builder.h"

typedef struct FloatLimits {
    Node *greatest, *least_normal;
    Node *exact; /* every integer up to this one is a float */
} FloatLimits;

/* As numbers, for what a float type computes as. */
FloatLimits float_limits(Builder *builder, clave_type type);

/* The power of two that brings each float of an array to between 1 and 2, or near that. */
Node *scale_for(Builder *builder, Node *values);

/* ---- Sums ------------------------------------------------------------------------------------ */

/* A sum in two forms: as it is, and times 2^-40, where it cannot overflow. */
typedef struct WideSum {
    Node *plain;
    Node *shrunk; /* NULL for integers */
} WideSum;

/* The terms of the second. */
Node *wide_sum_shrink(Builder *builder, Node *values);
Node *wide_sum_total(Builder *builder, WideSum sum);
Node *wide_sum_mean(Builder *builder, WideSum sum, Node *count);

/* ---- Spreads --------------------------------------------------------------------------------- */

/* A spread is the sum of the squared deviations of some floats from their mean. Where that is too
 * large or too small for their type, it is instead the root of their mean square, negated. */

/* From the squares of the deviations times `scale`. All three are arrays. */
Node *spread_of(Builder *builder, Node *squares, Node *count, Node *scale);
/* The variance, or with `takes_root` the standard deviation. */
Node *spread_variance(Builder *builder, Node *spread, Node *count, Node *freedom, bool takes_root);

/* ---- Integers -------------------------------------------------------------------------------- */

/* Whether they are integers of a type with more digits than the float has. */
bool loses_digits(const Node *values, clave_type as_float);
/* values - origin as a float, rounded only once. Both are of one kind of integer. */
Node *integer_distance(Builder *builder, Node *values, Node *origin, clave_type type);

#endif
