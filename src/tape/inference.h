/* What a formula will give, from the types and shapes of its operands alone. The compiler's own
 * checker says, so a mistake is found as the call is recorded. */
#ifndef CLAVE_TAPE_INFERENCE_H
#define CLAVE_TAPE_INFERENCE_H

#include "tape/tape.h"

typedef struct Prospect {
    clave_type type;
    Shape shape;
    double operations;
    /* It has several results, or one whose size depends on the data, or random numbers; or it may
     * find a fault. The type and shape then mean nothing. */
    bool cannot_wait;
} Prospect;

clave_status inference_find(clave_tape *tape, const char *formula, size_t count, const Term *terms,
                            size_t result_count, Prospect *out);

void inferences_free(clave_tape *tape);

#endif
