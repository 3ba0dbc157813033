/* A result of a case, as plain numbers, and how two are compared. */
#ifndef CLAVE_CONFORMANCE_ANSWER_H
#define CLAVE_CONFORMANCE_ANSWER_H

#include <clave/clave.h>

typedef struct Answer {
    clave_type type;
    size_t count;   /* twice the elements, if they are complex */
    double *values; /* to free */
} Answer;

clave_status answer_read(clave_array *array, Answer *answer);

/* A number that any one element moves by far more than rounding does. */
double answer_fingerprint(const Answer *answer);

/* Fails with CLAVE_ERROR_DATA, naming the first element that differs. Integers must be equal, and a
 * unorm may be one level out. */
clave_status answer_compare(const Answer *found, const Answer *expected, double tolerance);

#endif
