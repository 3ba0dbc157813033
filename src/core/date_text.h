/* Reading dates, as ISO 8601 and spreadsheets write them. */
#ifndef CLAVE_CORE_DATE_TEXT_H
#define CLAVE_CORE_DATE_TEXT_H

#include "core/date.h"

/* From 1970, in UTC. */
typedef struct Instant {
    int64_t seconds;
    int64_t nanoseconds;
} Instant;

/* A set of the ways to read three numbers. A date that begins with a year of four digits, or that
 * names its month, reads alike in all of them. */
typedef unsigned DateOrders;
enum { DAY_FIRST = 1, MONTH_FIRST = 2, YEAR_FIRST = 4, ANY_ORDER = 7 };

/* "dmy", "mdy" and "ymd", in the order of their bits, and then NULL. */
extern const char *const date_order_names[4];

/* Those in which the text is a date; 0 if it is none. */
DateOrders date_orders_of(const char *text);

/* False unless the text is just one instant in those orders. The year comes first only if nothing
 * else can. What is left out is at its start, and a time with no zone counts as UTC. */
bool date_parse(const char *text, DateOrders orders, Instant *out);

/* Negative, 0 or positive, as strcmp. */
int instant_compare(Instant a, Instant b);

/* The coarsest of days, seconds and their fractions that holds it. */
TimeUnit instant_unit(Instant instant);
/* In such a unit. False if it is out of that one's range. */
bool instant_count(Instant instant, TimeUnit unit, int64_t *out);

#endif
