/* Those of factorizations.h that a real matrix of twice the side can do for a complex one. */
#ifndef CLAVE_OPS_LINALG_COMPLEX_MATRICES_H
#define CLAVE_OPS_LINALG_COMPLEX_MATRICES_H

#include "ops/linalg/factorizations.h"

Node *complex_solution_of(Builder *builder, SystemKind kind, Node *a, Node *b);
Node *complex_cholesky_of(Builder *builder, Node *a);

#endif
