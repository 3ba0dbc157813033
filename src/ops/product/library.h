/* BLAS and LAPACK on the host: OpenBLAS, or whatever NumPy has, loaded when first asked for. */
#ifndef CLAVE_OPS_PRODUCT_LIBRARY_H
#define CLAVE_OPS_PRODUCT_LIBRARY_H

#include "core/system.h"

#include <stdint.h>

#define LAPACK_PACKAGE "OpenBLAS (libopenblas0-pthread)"

/* Fortran's routines, for f32 and then f64. An integer argument is an int64_t: a library that has
 * narrower ones uses its low half. */
typedef struct Library {
    AnyFunction gemm[2], syevd[2], gesdd[2];
    bool is_openblas; /* any other may be the slow reference, or have threads of its own */
} Library;

/* NULL if there is none. */
const Library *library_find(void);

/* OpenBLAS's threads spin for a tenth of a second after their work, on the cores that a CPU's
 * kernels need next. So from the first call until the second, it works on the threads that call it.
 */
void library_hold_threads(void);
void library_release_threads(void);

#endif
