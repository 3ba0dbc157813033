/* What the functions of linear algebra share. */
#ifndef CLAVE_OPS_LINALG_MATRICES_H
#define CLAVE_OPS_LINALG_MATRICES_H

#include "compiler/frontend/function.h"

/* An argument as a stack of matrices of floats, or of complex numbers. */
Node *matrices_of(const Call *call, size_t argument);
Node *squares_of(const Call *call, size_t argument);

/* An argument as the right-hand sides for `a`: a vector, or a stack of matrices with a's rows. Both
 * become stacks over the same axes, of one type. Returns whether it was a vector. */
bool right_sides_of(const Call *call, size_t argument, Node **a, Node **b);

Node *matrices_transposed(Builder *builder, Node *a);
/* Transposed and conjugated. */
Node *matrices_adjoint(Builder *builder, Node *a);
Node *matrices_of_zeros(Builder *builder, const Node *like, int64_t rows, int64_t columns);
/* Of matrices that have one row or one column. */
Node *matrices_as_vectors(Builder *builder, Node *rows);

/* Results that can also be taken as attributes. The names end with NULL. */
Value named_results(Builder *builder, const char *const *names, Node *const *nodes);

#endif
