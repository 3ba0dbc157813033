/* Ranges of work-items, as in "640x480". */
#ifndef CLAVE_CLI_RUN_RANGE_H
#define CLAVE_CLI_RUN_RANGE_H

#include "../arguments.h"
#include "numbers.h"

/* The rank is 0 if the flag is absent. */
clave_status range_parse(const Arguments *arguments, Flag flag, Shape *range);

typedef struct RangeText {
    char text[64];
} RangeText;

RangeText range_text(size_t dimensions, const int64_t *sizes);

#endif
