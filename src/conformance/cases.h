/* The cases of the conformance set. The host's results must have the recorded fingerprint, and a
 * device's must agree with the host's, element by element. */
#ifndef CLAVE_CONFORMANCE_CASES_H
#define CLAVE_CONFORMANCE_CASES_H

#include <clave/unstable/conformance.h>
#include <stdbool.h>

enum { INPUT_COUNT = 10, MAX_CASE_RESULTS = 8, FIRST_USE_CASES = 5 };

typedef struct Case {
    clave_named_formula formula;
    double fingerprint; /* NaN if it rests on the machine's fonts */
    /* Of a float, as a share of the larger of its size and its array's root mean square; 0 for the
     * usual one. */
    double tolerance;
    bool is_f32; /* it has that option */
    /* What no formula reaches: replaces the first result. May be NULL. */
    clave_status (*follow)(clave_context *context, clave_array *result, clave_array **out);
} Case;

extern const clave_named_formula case_inputs[INPUT_COUNT];

/* NULL past the last. A device that is new to Clave gets the first FIRST_USE_CASES. */
const Case *case_at(size_t index);

#endif
