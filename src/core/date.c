#include "core/date.h"

#include "core/integer.h"

#include <string.h>

enum { DAYS_IN_AN_ERA = 146097, YEARS_IN_AN_ERA = 400, MARCH_OF_YEAR_0 = -719468 };

#define UNIT(symbol, nanoseconds)                                                                  \
    symbol, "datetime64[" symbol "]", "timedelta64[" symbol "]", nanoseconds
#define SECOND INT64_C(1000000000)

const TimeUnitInfo time_units[TIME_UNIT_COUNT] = {
    {UNIT("Y", 0)},
    {UNIT("M", 0)},
    {UNIT("W", 604800 * SECOND)},
    {UNIT("D", 86400 * SECOND)},
    {UNIT("h", 3600 * SECOND)},
    {UNIT("m", 60 * SECOND)},
    {UNIT("s", SECOND)},
    {UNIT("ms", 1000000)},
    {UNIT("us", 1000)},
    {UNIT("ns", 1)},
};

const char *time_type_name(TimeType type)
{
    const TimeUnitInfo *unit = &time_units[type.unit];
    return type.kind == DATETIME ? unit->datetime_name : type.kind ? unit->timedelta_name : NULL;
}

TimeType time_type_named(const char *name)
{
    for (TimeUnit unit = IN_YEARS; name && unit < TIME_UNIT_COUNT; unit++) {
        if (strcmp(name, time_units[unit].datetime_name) == 0)
            return (TimeType){DATETIME, unit};
        if (strcmp(name, time_units[unit].timedelta_name) == 0 && time_units[unit].nanoseconds)
            return (TimeType){TIMEDELTA, unit};
    }
    return (TimeType){0};
}

/* With months from March, a leap day comes last, and every five months have 153 days. */
int64_t date_days(int64_t year, int64_t month, int64_t day)
{
    int64_t months = (year + YEARS_IN_AN_ERA) * 12 + month - 3, years = months / 12;
    return years * 365 + years / 4 - years / 100 + years / 400 + (months % 12 * 153 + 2) / 5 + day -
           1 - DAYS_IN_AN_ERA + MARCH_OF_YEAR_0;
}

TimeUnit time_unit_needed(TimeUnit unit, const int64_t *counts, size_t count)
{
    TimeUnit needed = IN_DAYS;
    for (size_t i = 0; i < count && needed < unit; i++) {
        while (counts[i] != NOT_A_TIME && needed < unit &&
               counts[i] % time_unit_ratio(needed, unit))
            needed = time_unit_finer(IN_SECONDS, needed + 1);
    }
    return needed;
}

/* ---- Writing --------------------------------------------------------------------------------- */

static char *add_number(char *at, int64_t number, int least_digits)
{
    if (number < 0)
        *at++ = '-';
    uint64_t size = number < 0 ? -(uint64_t)number : (uint64_t)number;
    int digits = 1;
    for (uint64_t rest = size; rest >= 10; rest /= 10)
        digits++;
    digits = digits < least_digits ? least_digits : digits;
    for (int i = digits; i-- > 0; size /= 10)
        at[i] = (char)('0' + size % 10);
    return at + digits;
}

static char *add_field(char *at, char separator, int64_t number, int digits)
{
    *at = separator;
    return add_number(at + 1, number, digits);
}

static int64_t modulo(int64_t a, int64_t b)
{
    return a % b + (a % b < 0 ? b : 0);
}

static int64_t floor_divide(int64_t a, int64_t b)
{
    return a / b - (a % b < 0);
}

static char *add_day(char *at, int64_t days)
{
    int64_t shifted = modulo(days, DAYS_IN_AN_ERA) - MARCH_OF_YEAR_0;
    int64_t centuries = (4 * shifted + 3) / DAYS_IN_AN_ERA;
    int64_t quarters = (4 * shifted + 3) % DAYS_IN_AN_ERA | 3, in_year = quarters % 1461 / 4;
    int64_t month = (5 * in_year + 2) / 153;
    int64_t year = floor_divide(days, DAYS_IN_AN_ERA) * YEARS_IN_AN_ERA + 100 * centuries +
                   quarters / 1461 + (month >= 10);
    at = add_field(add_number(at, year, 4), '-', (month + 2) % 12 + 1, 2);
    return add_field(at, '-', in_year - (153 * month + 2) / 5 + 1, 2);
}

static char *add_clock(char *at, char separator, int64_t nanoseconds, TimeUnit shown)
{
    int64_t seconds = nanoseconds / SECOND;
    at = add_field(add_field(at, separator, seconds / 3600, 2), ':', seconds / 60 % 60, 2);
    at = add_field(at, ':', seconds % 60, 2);
    return shown == IN_SECONDS
               ? at
               : add_field(at, '.', nanoseconds % SECOND / time_units[shown].nanoseconds,
                           3 * (int)(shown - IN_SECONDS));
}

static char *add_words(char *at, const char *words)
{
    while (*words)
        *at++ = *words++;
    return at;
}

static char *add_time(char *at, TimeType type, int64_t count, TimeUnit shown)
{
    if (count == NOT_A_TIME)
        return add_words(at, "NaT");
    if (type.unit == IN_YEARS)
        return add_number(at, (int64_t)((uint64_t)count + 1970), 4);
    if (type.unit == IN_MONTHS)
        return add_field(add_number(at, floor_divide(count, 12) + 1970, 4), '-',
                         modulo(count, 12) + 1, 2);
    int64_t in_a_day = max_i64(1, time_unit_ratio(IN_DAYS, type.unit));
    int64_t days =
        type.unit == IN_WEEKS ? (int64_t)((uint64_t)count * 7) : floor_divide(count, in_a_day);
    int64_t rest = modulo(count, in_a_day) * time_units[type.unit].nanoseconds;
    if (type.kind == DATETIME)
        return shown == IN_DAYS ? add_day(at, days)
                                : add_clock(add_day(at, days), 'T', rest, shown);
    at = add_words(add_number(at, days, 1), " days");
    if (shown == IN_DAYS)
        return at;
    return days < 0 ? add_clock(add_words(at, " "), '+', rest, shown)
                    : add_clock(at, ' ', rest, shown);
}

size_t time_format(TimeType type, int64_t count, TimeUnit shown, char text[TIME_TEXT_CAPACITY])
{
    char *end = add_time(text, type, count, shown);
    *end = '\0';
    return (size_t)(end - text);
}
