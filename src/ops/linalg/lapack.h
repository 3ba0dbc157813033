/* Eigenvalues and singular values of large matrices, by LAPACK's divide and conquer on the host. */
#ifndef CLAVE_OPS_LINALG_LAPACK_H
#define CLAVE_OPS_LINALG_LAPACK_H

#include "compiler/codegen/job.h"

/* For the nodes of spectrum.c, once the library has been found. */
void lapack_plan_spectrum(Job *job, bool is_symmetric);

#endif
