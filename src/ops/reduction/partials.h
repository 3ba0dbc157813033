/* How reductions are put together from those of chunks. */
#ifndef CLAVE_OPS_REDUCTION_PARTIALS_H
#define CLAVE_OPS_REDUCTION_PARTIALS_H

#include "compiler/partition/partition.h"

/* A variant of that reducer, less its combination. Its exponents are twice as wide as an f32. */
#define FLOAT_PRODUCT(name) name, "ops/reduction/float_product.cl", 4, 64

/* The shrunk half of a float sum's WideSum, from the same accumulator. */
Node *sum_shrunk(Builder *builder, const Node *sum);

extern const Combination reducing_again, merging_sums, merging_deviations, merging_products,
    merging_least, merging_greatest, merging_correlations;

#endif
