/* Einstein's notation, and the order in which to contract several factors. */
#ifndef CLAVE_OPS_PRODUCT_EINSUM_H
#define CLAVE_OPS_PRODUCT_EINSUM_H

#include "compiler/frontend/function.h"

Value build_einsum(const Call *call);

#endif
