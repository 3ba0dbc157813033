/* The passes of a transform within one kernel, and the roots of unity that they read. */
#ifndef CLAVE_OPS_FOURIER_TABLES_H
#define CLAVE_OPS_FOURIER_TABLES_H

#include "compiler/codegen/job.h"
#include "ops/fourier/radices.h"
#include "ops/fourier/roots.h"

/* As passes.cl has it. */
typedef struct Pass {
    int32_t radix, stride;
    int32_t twiddles, roots; /* where they start in the table */
} Pass;

typedef struct Tables {
    LIST(Pass) passes;
    RootTable roots;
    int64_t radix_roots;      /* how many the table starts with */
    int64_t extra, fine_bits; /* where the roots of a real transform or a second step start */
} Tables;

/* `lanes` is the number of lines that lie side by side in a vector, and differ in their twiddle
 * factors. */
Tables tables_for(const Job *job, const Transform *transform, int64_t lanes);
/* Where the passes leave each result, and after those the first again. */
int32_t *tables_places(const Tables *tables, int64_t length);

#endif
