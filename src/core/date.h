/* Datetimes and timedeltas as NumPy has them: 64-bit counts of a unit. Datetimes count from 1970 in
 * the proleptic Gregorian calendar, with no zone and no leap seconds. */
#ifndef CLAVE_CORE_DATE_H
#define CLAVE_CORE_DATE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define NOT_A_TIME INT64_MIN

/* From the coarsest to the finest. */
typedef enum TimeUnit {
    IN_YEARS,
    IN_MONTHS,
    IN_WEEKS,
    IN_DAYS,
    IN_HOURS,
    IN_MINUTES,
    IN_SECONDS,
    IN_MILLISECONDS,
    IN_MICROSECONDS,
    IN_NANOSECONDS,
    TIME_UNIT_COUNT
} TimeUnit;

typedef struct TimeUnitInfo {
    const char *symbol, *datetime_name, *timedelta_name;
    int64_t nanoseconds; /* 0 for years and months, which no timedelta has */
} TimeUnitInfo;

extern const TimeUnitInfo time_units[TIME_UNIT_COUNT];

static inline TimeUnit time_unit_finer(TimeUnit a, TimeUnit b)
{
    return a > b ? a : b;
}

/* How many of the second make one of the first. Both have a fixed length. */
static inline int64_t time_unit_ratio(TimeUnit coarse, TimeUnit fine)
{
    return time_units[coarse].nanoseconds / time_units[fine].nanoseconds;
}

typedef enum TimeKind { NO_TIME, DATETIME, TIMEDELTA } TimeKind;

/* What an array of i64 stands for. All zeros for plain numbers. */
typedef struct TimeType {
    TimeKind kind;
    TimeUnit unit;
} TimeType;

/* NumPy's name, such as "datetime64[ns]"; NULL for plain numbers. */
const char *time_type_name(TimeType type);
/* Plain numbers for any other name, and for NULL. */
TimeType time_type_named(const char *name);

/* The day counts from 1, and so does the month, which may be 13. The year is not negative. */
int64_t date_days(int64_t year, int64_t month, int64_t day);

/* The coarsest of days, seconds and their fractions that holds all these counts exactly. */
TimeUnit time_unit_needed(TimeUnit unit, const int64_t *counts, size_t count);

/* As ISO 8601 writes a datetime and pandas a timedelta, down to a unit from time_unit_needed. */
enum { TIME_TEXT_CAPACITY = 56 };
size_t time_format(TimeType type, int64_t count, TimeUnit shown, char text[TIME_TEXT_CAPACITY]);

#endif
