/* The factorizations of complex matrices that no real one gives, by LAPACK on the host. */
#ifndef CLAVE_OPS_LINALG_COMPLEX_LAPACK_H
#define CLAVE_OPS_LINALG_COMPLEX_LAPACK_H

#include "ops/linalg/factorizations.h"

typedef enum Factoring { FACTORING_LU, FACTORING_QR, FACTORING_EIGH, FACTORING_SVD } Factoring;

/* As in factorizations.h. The values of LU are its pivots, and QR's left and right are Q and R.
 * `is_full` is for QR and the SVD. */
Spectrum complex_factors_of(Builder *builder, Factoring factoring, Node *a, bool is_full);

#endif
