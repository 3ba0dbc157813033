#include "core/date.h"

enum { MINUTE = 60, HOUR = 60 * MINUTE, DAY = 24 * HOUR };

typedef struct Reader {
    const char *at;
    bool has_failed;
} Reader;

static bool accept(Reader *reader, char character)
{
    bool is_next = *reader->at == character;
    reader->at += is_next;
    return is_next;
}

static bool has_digit(const Reader *reader)
{
    return *reader->at >= '0' && *reader->at <= '9';
}

static int64_t field(Reader *reader, int digits, int64_t least, int64_t most)
{
    int64_t value = 0;
    for (; digits > 0 && has_digit(reader); digits--)
        value = value * 10 + (*reader->at++ - '0');
    reader->has_failed |= digits > 0 || value < least || value > most;
    return value;
}

/* With months from March, a leap day comes last, and every five months have 153 days. */
static int64_t first_day_of(int64_t year, int64_t month)
{
    int64_t months = (year + 400) * 12 + month - 3, years = months / 12;
    return years * 365 + years / 4 - years / 100 + years / 400 + (months % 12 * 153 + 2) / 5;
}

static int64_t read_zone(Reader *reader)
{
    if (accept(reader, 'Z') || !*reader->at)
        return 0;
    accept(reader, ' ');
    int64_t sign = accept(reader, '-') ? -1 : 1;
    reader->has_failed |= sign > 0 && !accept(reader, '+');
    int64_t offset = field(reader, 2, 0, 23) * HOUR;
    if (accept(reader, ':') || has_digit(reader))
        offset += field(reader, 2, 0, 59) * MINUTE;
    return sign * offset;
}

static void read_time(Reader *reader, Instant *instant)
{
    instant->seconds += field(reader, 2, 0, 24) * HOUR;
    if (accept(reader, ':'))
        instant->seconds += field(reader, 2, 0, 59) * MINUTE;
    if (accept(reader, ':'))
        instant->seconds += field(reader, 2, 0, 60);
    if (accept(reader, '.') || accept(reader, ',')) {
        for (int64_t unit = 100000000; has_digit(reader); unit /= 10)
            instant->nanoseconds += unit * (*reader->at++ - '0');
    }
    instant->seconds -= read_zone(reader);
}

bool date_parse(const char *text, Instant *out)
{
    Reader reader = {text};
    int64_t year = field(&reader, 4, 0, 9999), month = 1, day = 1;
    char separator = *reader.at == '/' ? '/' : '-';
    if (accept(&reader, separator))
        month = field(&reader, 2, 1, 12);
    bool has_day = accept(&reader, separator);
    if (has_day)
        day = field(&reader, 2, 1, first_day_of(year, month + 1) - first_day_of(year, month));
    *out = (Instant){(first_day_of(year, month) + day - 1) * DAY};
    if (has_day && (accept(&reader, 'T') || accept(&reader, ' ')))
        read_time(&reader, out);
    return !reader.has_failed && !*reader.at;
}

int instant_compare(Instant a, Instant b)
{
    if (a.seconds != b.seconds)
        return a.seconds < b.seconds ? -1 : 1;
    return (a.nanoseconds > b.nanoseconds) - (a.nanoseconds < b.nanoseconds);
}
