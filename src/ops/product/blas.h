/* Large products on a CPU, by OpenBLAS. */
#ifndef CLAVE_OPS_PRODUCT_BLAS_H
#define CLAVE_OPS_PRODUCT_BLAS_H

#include "ops/product/tiling.h"

bool blas_suits(const Job *job, ProductSizes sizes);
/* False too if it has no buffer. */
bool blas_can_read(Stack stack);
/* c = a b, or c -= a b. The summary is as for a Step. */
void blas_multiply(Job *job, Stack a, Stack b, Stack c, bool subtracts, const char *summary);

#endif
