/* How the length of a line is split into the radices of its passes. */
#ifndef CLAVE_OPS_FOURIER_RADICES_H
#define CLAVE_OPS_FOURIER_RADICES_H

#include "ops/fourier/lines.h"

enum {
    FEWEST_NEIGHBOURS = 4, /* work-items that read a line together, to fill a sector */
    MAX_RADICES = 32,
};

typedef struct Radices {
    int count;
    int32_t each[MAX_RADICES];
} Radices;

/* Whether a radix is a large one, whose butterflies do not fit in registers. */
bool radix_is_large(const Target *target, int64_t radix);
/* A GPU does it as a matrix of so many rows, or with 1 as it is. */
int32_t radix_rows(int32_t radix);

/* `type` is that of the parts. `is_along` if the lines lie along memory. */
Radices radices_for(const Target *target, const Transform *transform, clave_type type,
                    bool is_along);

#endif
