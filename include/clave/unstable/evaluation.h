/* What the command and the Python package say about a formula's runs. No compatibility is promised.
 */
#ifndef CLAVE_UNSTABLE_EVALUATION_H
#define CLAVE_UNSTABLE_EVALUATION_H

#include <clave/clave.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Every run draws the random numbers of a program's first evaluation, and uses up none. */
CLAVE_API void clave_formula_fix_random_numbers(clave_formula *formula);

/* 1 if its last run failed at a name, a function or a colour that stands for nothing. */
CLAVE_API int32_t clave_formula_met_unknown_name(const clave_formula *formula);

/* Gives this process other random numbers than a process of another name has. The name is empty
 * at first. */
CLAVE_API void clave_random_name_process(const char *name);

/* A library that has BLAS and LAPACK or links to them, to be tried before the system's. Call this
 * before any evaluation. */
CLAVE_API void clave_suggest_lapack(const char *path);

enum { CLAVE_ERROR_INTERRUPTED = 8 };

/* Returns 1 to end a run, which then fails with that status and may leave its outputs partly
 * computed. It is called on the run's own thread, some twenty times a second once that has taken
 * so long. It may use the context, but an evaluation there fails at once, with that status. */
typedef int32_t (*clave_interrupt_check)(void *state);

/* Lets loops and work in chunks be interrupted; NULL takes that back. A run then returns only when
 * little of a long loop is left to do. */
CLAVE_API void clave_formula_set_interrupt_check(clave_formula *formula,
                                                 clave_interrupt_check check, void *state);

#ifdef __cplusplus
}
#endif
#endif
