/* Dates and times as ISO 8601 writes them. */
#ifndef CLAVE_CORE_DATE_H
#define CLAVE_CORE_DATE_H

#include <stdbool.h>
#include <stdint.h>

/* Only for comparing: the seconds count from no particular day. */
typedef struct Instant {
    int64_t seconds;
    int64_t nanoseconds;
} Instant;

/* From "2012", "2012-03" or "2012-03-04" (or with slashes), up to "2012-03-04T05:06:07.89+01:00".
 * What is left out is at its start, and a time with no zone counts as UTC. */
bool date_parse(const char *text, Instant *out);

/* Negative, 0 or positive, as strcmp. */
int instant_compare(Instant a, Instant b);

#endif
