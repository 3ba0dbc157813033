/* The message is a FlatBuffer: tables, each of which points to a list of where its fields lie. */
#include "io/parquet/durations.h"

/* Fields and constants of Arrow's Message.fbs and Schema.fbs. */
enum {
    MESSAGE_HEADER = 2,
    SCHEMA_FIELDS = 1,
    FIELD_TYPE_TAG = 2,
    FIELD_TYPE = 3,
    DURATION_UNIT = 0
};
enum { TAG_OF_DURATION = 18, DEFAULT_UNIT = 1, UNIT_COUNT = 4 };

/* Place 0 stands for none, as does any that is out of range. */
static int64_t number_at(Bytes buffer, int64_t place, int size)
{
    int64_t number = 0;
    for (int i = size; place > 0 && place + size <= (int64_t)buffer.length && i-- > 0;)
        number = number << 8 | (uint8_t)buffer.first[place + i];
    return number;
}

static int64_t follow(Bytes buffer, int64_t place)
{
    return place ? place + number_at(buffer, place, 4) : 0;
}

static int64_t field_of(Bytes buffer, int64_t table, int64_t field)
{
    int64_t list = table - (int32_t)number_at(buffer, table, 4), entry = 4 + 2 * field;
    int64_t offset = entry < number_at(buffer, list, 2) ? number_at(buffer, list + entry, 2) : 0;
    return offset ? table + offset : 0;
}

TimeType duration_in_schema(Bytes schema, size_t column)
{
    /* Its length comes first, and in all but old files a marker before that. */
    int64_t message = follow(schema, schema.length && *schema.first == '\xff' ? 8 : 4);
    int64_t header = follow(schema, field_of(schema, message, MESSAGE_HEADER));
    int64_t fields = follow(schema, field_of(schema, header, SCHEMA_FIELDS));
    if ((int64_t)column >= number_at(schema, fields, 4))
        return (TimeType){0};
    int64_t field = follow(schema, fields + 4 + 4 * (int64_t)column);
    int64_t place =
        field_of(schema, follow(schema, field_of(schema, field, FIELD_TYPE)), DURATION_UNIT);
    int64_t unit = place ? number_at(schema, place, 2) : DEFAULT_UNIT;
    bool is_duration =
        number_at(schema, field_of(schema, field, FIELD_TYPE_TAG), 1) == TAG_OF_DURATION;
    return is_duration && unit < UNIT_COUNT ? (TimeType){TIMEDELTA, (TimeUnit)(IN_SECONDS + unit)}
                                            : (TimeType){0};
}
