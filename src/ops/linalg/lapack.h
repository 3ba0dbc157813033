/* Eigenvalues and singular values of large matrices, by LAPACK's divide and conquer on the host. */
#ifndef CLAVE_OPS_LINALG_LAPACK_H
#define CLAVE_OPS_LINALG_LAPACK_H

#include "compiler/codegen/job.h"

enum { LONGEST_FOR_LAPACK = 23000 }; /* whose work must be counted in 32 bits */

/* Of floats of this size, on the host. */
static inline double real_at(int64_t size, const char *elements, int64_t index)
{
    return size == sizeof(float) ? ((const float *)elements)[index]
                                 : ((const double *)elements)[index];
}

static inline void set_real(int64_t size, char *elements, int64_t index, double value)
{
    if (size == sizeof(float))
        ((float *)elements)[index] = (float)value;
    else
        ((double *)elements)[index] = value;
}

/* For the nodes of spectrum.c, once the library has been found. */
void lapack_plan_spectrum(Job *job, bool is_symmetric);

#endif
