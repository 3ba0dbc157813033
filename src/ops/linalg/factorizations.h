/* The algorithms of linear algebra, on stacks of matrices of floats or complex numbers. Any may be
 * empty. */
#ifndef CLAVE_OPS_LINALG_FACTORIZATIONS_H
#define CLAVE_OPS_LINALG_FACTORIZATIONS_H

#include "compiler/ir/builder/builder.h"

typedef enum SystemKind {
    SYSTEM_GENERAL,
    SYSTEM_LOWER, /* only that triangle is read */
    SYSTEM_UPPER,
    SYSTEM_UPPER_UNCHECKED, /* a singular one is no error, and gives infinities or NaNs */
} SystemKind;

Node *solution_of(Builder *builder, SystemKind kind, Node *a, Node *b);
/* A row of the pivots of LU, each negated if rows were exchanged for it. */
Node *pivots_of(Builder *builder, Node *a);
/* From the lower triangle. */
Node *cholesky_of(Builder *builder, Node *a);

typedef struct Qr {
    Node *q, *r;
} Qr;

/* If `is_complete`, q is square. */
Qr qr_of(Builder *builder, Node *a, bool is_complete);

/* a = left diag(values) right. The values are a row. */
typedef struct Spectrum {
    Node *left, *values, *right;
} Spectrum;

/* From the lower triangle. The values rise, and there is no `right`. */
Spectrum eigenvalues_of(Builder *builder, Node *a);
/* The values fall. If `is_full`, the vectors are square. */
Spectrum singular_values_of(Builder *builder, Node *a, bool is_full);

#endif
