/* The functions that must decide which singular values are only rounding errors. */
#ifndef CLAVE_OPS_LINALG_LEAST_SQUARES_H
#define CLAVE_OPS_LINALG_LEAST_SQUARES_H

#include "compiler/frontend/function.h"

Value build_lstsq(const Call *call);
Value build_pinv(const Call *call);
Value build_matrix_rank(const Call *call);

#endif
