/* Large products on tensor cores: of f64, of f16 summed in f32, and under fast-math of f32. */
#ifndef CLAVE_OPS_PRODUCT_TENSOR_H
#define CLAVE_OPS_PRODUCT_TENSOR_H

#include "ops/product/tiling.h"

bool tensor_cores_suit(const Job *job, ProductSizes sizes);
void tensor_cores_plan(Job *job, ProductSizes sizes, const char *summary);

#endif
