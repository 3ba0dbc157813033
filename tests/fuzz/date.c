/* A text that is a date in some order must read in it, and again as Clave then writes it. */
#include "core/date_text.h"
#include "fuzz.h"

#include <string.h>

/* A zone may take a date out of the years of four digits, which alone are read. */
static void write_and_read(Instant instant)
{
    TimeUnit unit = instant_unit(instant);
    int64_t count;
    char text[TIME_TEXT_CAPACITY];
    if (!instant_count(instant, unit, &count))
        return;
    time_format((TimeType){DATETIME, unit}, count, unit, text);
    Instant again;
    if (text[4] == '-')
        ENSURE(date_parse(text, ANY_ORDER, &again) && instant_compare(instant, again) == 0);
}

/* Any count can come from a binary file. */
static void write_count(const uint8_t *bytes)
{
    int64_t count;
    memcpy(&count, bytes + 1, sizeof count);
    TimeUnit unit = bytes[0] % TIME_UNIT_COUNT;
    TimeKind kind = bytes[0] > INT8_MAX && time_units[unit].nanoseconds ? TIMEDELTA : DATETIME;
    char text[TIME_TEXT_CAPACITY];
    size_t length =
        time_format((TimeType){kind, unit}, count, time_unit_needed(unit, &count, 1), text);
    ENSURE(length == strlen(text));
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    char *text = text_of(bytes, size);
    DateOrders orders = date_orders_of(text);
    for (DateOrders order = DAY_FIRST; order <= YEAR_FIRST; order *= 2) {
        Instant instant;
        ENSURE(date_parse(text, order, &instant) == !!(orders & order));
        if (orders & order)
            write_and_read(instant);
    }
    free(text);
    if (size > sizeof(int64_t))
        write_count(bytes);
    return 0;
}
