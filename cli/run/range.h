/* Ranges of work-items, as in "640x480" or "n/2,4". */
#ifndef CLAVE_CLI_RUN_RANGE_H
#define CLAVE_CLI_RUN_RANGE_H

#include "../formula/inputs.h"
#include "numbers.h"

/* What --global, --local or --offset gives. Starts as all zeros. */
typedef struct RangeOption {
    Flag flag;
    char *formula; /* for all its sizes; NULL if the flag is absent */
    GivenNumbers numbers;
    ValueShape sizes; /* of rank 0 until they are settled */
} RangeOption;

/* Plain numbers are settled at once. Any other formula becomes an input with the flag's name, and
 * is settled once the range has its numbers. */
clave_status range_parse(RangeOption *range, Flag flag, Inputs *inputs);
clave_status range_settle(RangeOption *range, const Arguments *arguments);
void range_release(RangeOption *range);

typedef struct RangeText {
    char text[64];
} RangeText;

RangeText range_text(size_t dimensions, const int64_t *sizes);

#endif
