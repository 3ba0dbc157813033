/* `prev`: the last frame's result, and the zeros that stand for it at first. */
#ifndef CLAVE_CLI_VIEW_PREVIOUS_H
#define CLAVE_CLI_VIEW_PREVIOUS_H

#include <clave/clave.h>
#include <stdbool.h>

/* Gives the formula a second result, which is the next frame's `prev`. */
clave_status previous_request(clave_formula *formula);

/* Finds the shape that the formula gives back as it got it. Unless `*previous` has that shape, it
 * is replaced by zeros, and `*is_new` says so. */
clave_status previous_settle(clave_formula *formula, int64_t width, int64_t height,
                             clave_array **previous, bool *is_new);

#endif
