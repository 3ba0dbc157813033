/* `prev`: the last frame's result, and the zeros that stand for it at first. */
#ifndef CLAVE_CLI_VIEW_PREVIOUS_H
#define CLAVE_CLI_VIEW_PREVIOUS_H

#include <clave/clave.h>
#include <stdbool.h>

/* Gives the formula a second result, which is the next frame's `prev`. */
clave_status previous_request(clave_formula *formula);

/* Finds the shape that the formula gives back as it got it, and makes zeros of that shape. They are
 * NULL if `previous`, which may be NULL itself, has it already. */
clave_status previous_settle(clave_formula *formula, int64_t width, int64_t height,
                             const clave_array *previous, clave_array **zeros);

#endif
