/* BLAS and LAPACK on the host: OpenBLAS, or whatever NumPy has, loaded when first asked for. */
#ifndef CLAVE_OPS_PRODUCT_LIBRARY_H
#define CLAVE_OPS_PRODUCT_LIBRARY_H

#include "core/remedy.h"
#include "core/system.h"

#include <stdint.h>

#define LAPACK_REMEDY REMEDY("OpenBLAS (libopenblas0-pthread)", "openblas.dll")

typedef enum Routine {
    ROUTINE_GEMM,
    ROUTINE_SYEVD,
    ROUTINE_GESDD,
    COMPLEX_GETRF,
    COMPLEX_GELQF,
    COMPLEX_UNGLQ,
    COMPLEX_HEEVD,
    COMPLEX_GESDD,
    ROUTINE_COUNT
} Routine;

/* Fortran's routines, for f32 and then f64. An integer argument is an int64_t: a library that has
 * narrower ones uses its low half. */
typedef struct Library {
    AnyFunction routines[ROUTINE_COUNT][2];
    bool has_long_integers;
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
