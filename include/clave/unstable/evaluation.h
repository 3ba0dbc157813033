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

/* Gives this process other random numbers than a process of another name has. The name is empty
 * at first. */
CLAVE_API void clave_random_name_process(const char *name);

#ifdef __cplusplus
}
#endif
#endif
