/* What the public calls on formulas share with those on surfaces. */
#ifndef CLAVE_API_FORMULA_H
#define CLAVE_API_FORMULA_H

#include "runtime/run.h"

/* As clave_formula_run, with a spare as for run_to_new. It takes the lock itself. */
clave_status formula_run_with_spare(clave_formula *formula, const Array *spare, size_t count,
                                    clave_array **results);

#endif
