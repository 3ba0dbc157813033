#include "core/date_text.h"

#include "core/error.h"

#include <string.h>

enum { MINUTE = 60, HOUR = 60 * MINUTE, DAY = 24 * HOUR };
/* As in POSIX, a year of two digits lies in the hundred from this one. */
enum { FIRST_SHORT_YEAR = 1969 };

const char *const date_order_names[4] = {"dmy", "mdy", "ymd", NULL};

typedef struct Reader {
    const char *at;
    bool has_failed;
} Reader;

/* One of a date's numbers. */
typedef struct Field {
    int64_t value, digits; /* the name of a month has none */
} Field;

/* A date whose order is still open. */
typedef struct Spelling {
    Field fields[3];
    int count;
    char separator;
    Instant clock; /* less the zone's offset */
} Spelling;

static bool accept(Reader *reader, const char *text)
{
    size_t length = 0;
    while (text[length] && reader->at[length] == text[length])
        length++;
    reader->at += text[length] ? 0 : length;
    return !text[length];
}

static bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

static Field read_digits(Reader *reader, int most)
{
    Field field = {0};
    for (; field.digits < most && is_digit(*reader->at); field.digits++)
        field.value = field.value * 10 + (*reader->at++ - '0');
    reader->has_failed |= field.digits == 0;
    return field;
}

static int64_t read_pair(Reader *reader, int64_t greatest)
{
    Field field = read_digits(reader, 2);
    reader->has_failed |= field.digits != 2 || field.value > greatest;
    return field.value;
}

/* The place, from 1, of the name that the next word is or begins, in any case; or 0. */
static int64_t read_name(Reader *reader, const char *const *names, size_t count, size_t shortest)
{
    size_t length = 0;
    while ((reader->at[length] | ' ') >= 'a' && (reader->at[length] | ' ') <= 'z')
        length++;
    for (size_t i = 0; length >= shortest && i < count; i++) {
        size_t same = 0;
        while (same < length && (reader->at[same] | ' ') == names[i][same])
            same++;
        if (same == length) {
            reader->at += length;
            return (int64_t)i + 1;
        }
    }
    return 0;
}

/* ---- The time of day ------------------------------------------------------------------------- */

/* Newer programs put a narrow no-break space before AM. */
static void skip_space(Reader *reader)
{
    if (!accept(reader, " ") && !accept(reader, "\u202F"))
        accept(reader, "\u00A0");
}

static int64_t read_zone(Reader *reader)
{
    skip_space(reader);
    if (accept(reader, "Z") || accept(reader, "UTC") || accept(reader, "GMT") || !*reader->at)
        return 0;
    int64_t sign = accept(reader, "-") ? -1 : 1;
    reader->has_failed |= sign > 0 && !accept(reader, "+");
    int64_t offset = read_pair(reader, 23) * HOUR;
    if (accept(reader, ":") || is_digit(*reader->at))
        offset += read_pair(reader, 59) * MINUTE;
    return sign * offset;
}

static Instant read_clock(Reader *reader)
{
    static const char *const halves[] = {"am", "pm"};
    Field hour = read_digits(reader, 2);
    Instant clock = {0};
    bool has_minutes = accept(reader, ":") || is_digit(*reader->at);
    if (has_minutes)
        clock.seconds += read_pair(reader, 59) * MINUTE;
    if (accept(reader, ":") || is_digit(*reader->at)) {
        clock.seconds += read_pair(reader, 60);
        bool has_fraction = accept(reader, ".") || accept(reader, ",");
        for (int64_t unit = 100000000; has_fraction && is_digit(*reader->at); unit /= 10)
            clock.nanoseconds += unit * (*reader->at++ - '0');
    }
    skip_space(reader);
    int64_t half = read_name(reader, halves, COUNT_OF(halves), 2);
    reader->has_failed |=
        hour.value > (half ? 12 : 24) || (hour.digits < 2 && !has_minutes && !half);
    clock.seconds += (half ? hour.value % 12 + 12 * (half - 1) : hour.value) * HOUR;
    clock.seconds -= read_zone(reader);
    return clock;
}

/* ---- The day --------------------------------------------------------------------------------- */

static Field read_field(Reader *reader)
{
    static const char *const months[] = {"january",   "february", "march",    "april",
                                         "may",       "june",     "july",     "august",
                                         "september", "october",  "november", "december"};
    if (is_digit(*reader->at))
        return read_digits(reader, 4);
    int64_t month = read_name(reader, months, COUNT_OF(months), 3);
    reader->has_failed |= !month;
    return (Field){month};
}

/* Numbers alone have one separator throughout. */
static bool skip_separator(Reader *reader, Spelling *spelling)
{
    const char *start = reader->at;
    if (!*start || !strchr("-/., ", *start))
        return false;
    reader->at += 1 + (strchr(".,", *start) && start[1] == ' ');
    bool has_name = !spelling->fields[0].digits || !is_digit(*reader->at) ||
                    (spelling->count > 1 && !spelling->fields[1].digits);
    reader->has_failed |= !has_name && (strchr(", ", *start) ||
                                        (spelling->count > 1 && *start != spelling->separator));
    spelling->separator = *start;
    return true;
}

static void read_day(Reader *reader, Spelling *spelling)
{
    static const char *const weekdays[] = {"monday", "tuesday",  "wednesday", "thursday",
                                           "friday", "saturday", "sunday"};
    if (read_name(reader, weekdays, COUNT_OF(weekdays), 3)) {
        accept(reader, ",");
        skip_space(reader);
    }
    /* ISO's basic form has no separators. Without its time it would be a number. */
    bool is_basic = strspn(reader->at, "0123456789") == 8 && reader->at[8] == 'T';
    spelling->fields[spelling->count++] = read_field(reader);
    while (spelling->count < 3 && !reader->has_failed &&
           (is_basic || skip_separator(reader, spelling)))
        spelling->fields[spelling->count++] =
            is_basic ? read_digits(reader, 2) : read_field(reader);
}

static bool read_spelling(const char *text, Spelling *spelling)
{
    Reader reader = {text};
    *spelling = (Spelling){0};
    read_day(&reader, spelling);
    if (spelling->count == 3 && (accept(&reader, "T") || accept(&reader, ", ") ||
                                 accept(&reader, "  ") || accept(&reader, " ")))
        spelling->clock = read_clock(&reader);
    return !reader.has_failed && !*reader.at;
}

static bool starts_with_year(const Spelling *spelling)
{
    return spelling->fields[0].digits == 4;
}

/* Puts the year, the month and the day in that order. */
static bool arrange(const Spelling *spelling, DateOrders order, Field parts[3])
{
    static const int places[][3] = {
        [DAY_FIRST] = {2, 1, 0}, [MONTH_FIRST] = {2, 0, 1}, [YEAR_FIRST] = {0, 1, 2}};
    const Field *fields = spelling->fields, one = {1, 2};
    bool starts_with_name = !fields[0].digits;
    if (spelling->count < 3) {
        parts[0] = fields[starts_with_name];
        parts[1] = spelling->count > 1 ? fields[!starts_with_name] : one;
        parts[2] = one;
        return parts[0].digits == 4 && parts[1].digits != 1 &&
               (spelling->separator != '.' || !parts[1].digits);
    }
    if (starts_with_year(spelling))
        order = YEAR_FIRST;
    else if (starts_with_name)
        order = MONTH_FIRST;
    else if (!fields[1].digits && (order != YEAR_FIRST || fields[2].digits == 4))
        order = DAY_FIRST;
    for (size_t i = 0; i < 3; i++)
        parts[i] = fields[places[order][i]];
    /* 1.2.10 is more likely a version. */
    return parts[0].digits != 2 || spelling->separator != '.' ||
           (parts[1].digits != 1 && parts[2].digits != 1);
}

static bool settle(const Spelling *spelling, DateOrders order, Instant *out)
{
    Field parts[3];
    if (!arrange(spelling, order, parts) || (parts[0].digits != 2 && parts[0].digits != 4) ||
        parts[1].digits > 2 || parts[2].digits < 1 || parts[2].digits > 2)
        return false;
    int64_t year = parts[0].value, month = parts[1].value, day = parts[2].value;
    if (parts[0].digits == 2)
        year = FIRST_SHORT_YEAR + (year + 100 - FIRST_SHORT_YEAR % 100) % 100;
    if (month < 1 || month > 12 || day < 1)
        return false;
    int64_t days = date_days(year, month, day);
    *out = (Instant){days * DAY + spelling->clock.seconds, spelling->clock.nanoseconds};
    return day <= 28 || days < date_days(year, month + 1, 1);
}

DateOrders date_orders_of(const char *text)
{
    Spelling spelling;
    DateOrders orders = 0;
    bool is_read = read_spelling(text, &spelling);
    if (is_read && starts_with_year(&spelling))
        return settle(&spelling, YEAR_FIRST, &(Instant){0}) ? ANY_ORDER : 0;
    for (DateOrders order = DAY_FIRST; is_read && order <= YEAR_FIRST; order *= 2)
        orders |= settle(&spelling, order, &(Instant){0}) ? order : 0;
    return orders;
}

bool date_parse(const char *text, DateOrders orders, Instant *out)
{
    Spelling spelling;
    if (!read_spelling(text, &spelling))
        return false;
    if (starts_with_year(&spelling))
        return orders && settle(&spelling, YEAR_FIRST, out);
    Instant other;
    bool by_day = orders & DAY_FIRST && settle(&spelling, DAY_FIRST, out);
    if (orders & MONTH_FIRST && settle(&spelling, MONTH_FIRST, by_day ? &other : out))
        return !by_day || other.seconds == out->seconds;
    return by_day || (orders & YEAR_FIRST && settle(&spelling, YEAR_FIRST, out));
}

/* ---- Instants -------------------------------------------------------------------------------- */

int instant_compare(Instant a, Instant b)
{
    if (a.seconds != b.seconds)
        return a.seconds < b.seconds ? -1 : 1;
    return (a.nanoseconds > b.nanoseconds) - (a.nanoseconds < b.nanoseconds);
}

TimeUnit instant_unit(Instant instant)
{
    return instant.nanoseconds ? time_unit_needed(IN_NANOSECONDS, &instant.nanoseconds, 1)
                               : time_unit_needed(IN_SECONDS, &instant.seconds, 1);
}

bool instant_count(Instant instant, TimeUnit unit, int64_t *out)
{
    if (unit == IN_DAYS || unit == IN_SECONDS) {
        *out = unit == IN_DAYS ? instant.seconds / DAY : instant.seconds;
        return true;
    }
    int64_t in_a_second = time_unit_ratio(IN_SECONDS, unit), limit = INT64_MAX / in_a_second;
    if (instant.seconds >= limit || instant.seconds < -limit)
        return false;
    *out = instant.seconds * in_a_second + instant.nanoseconds / time_units[unit].nanoseconds;
    return true;
}
