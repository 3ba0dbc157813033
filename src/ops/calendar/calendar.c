/* The functions of dates. Days become years and months by the method of Neri and Schneider, in 32
 * bits, which is good for a million years either way. */
#include "compiler/frontend/decomposition.h"
#include "compiler/frontend/temporal.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/await.h"
#include "ops/groups.h"

/* Of `d`, days from 1970. Its years begin in March. */
#define CIVIL                                                                                      \
    "n = u32(d + (3670 * 146097 + 719468)) * 4 + 3; century = n // 146097\n"                       \
    "p = u64(n - century * 146097 | 3) * 2939745; in_year = u32(p) // (4 * 2939745)\n"             \
    "y = i32(century * 100 + u32(p >> 32)) - 3670 * 400\n"                                         \
    "q = in_year * 2141 + 197913; m = i32(q >> 16)\n"

static Value datetimes_of(Builder *builder, const Value *given)
{
    Value time = temporal_of(builder, given, 0);
    if (time.time.kind != DATETIME)
        VALUE_FAIL(builder, given, "expected dates, not timedeltas; write days(d) or seconds(d)");
    return time;
}

/* Only counts of seconds or more can leave the calendar. */
static Node *days_of(Builder *builder, const Value *time)
{
    Node *days = temporal_counts(builder, time, IN_DAYS);
    if (time->time.unit >= IN_MICROSECONDS)
        return days;
    Node *is_sound = DECOMPOSE(builder, "abs(d) < 5 * 10^8 or is_missing", {"d", days},
                               {"is_missing", temporal_are_missing(builder, time->node)});
    return builder_require(builder, days, is_sound, "a date is over a million years from now");
}

static Node *months_of(Builder *builder, const Value *time)
{
    return DECOMPOSE(builder, CIVIL "(y - 1970) * 12 + m - 1", {"d", days_of(builder, time)});
}

/* ---- Fields ---------------------------------------------------------------------------------- */

typedef struct Field {
    TimeUnit unit;
    const char *text; /* of `d`, the count of that unit */
} Field;

static bool has_missing(Builder *builder, const Value *given, const Value *time)
{
    if (given->categories && given->categories->present_count == given->categories->count &&
        !given->categories->not_a_date)
        return false;
    Node *any = DECOMPOSE(builder, "i64(any(is_missing))",
                          {"is_missing", temporal_are_missing(builder, time->node)});
    return builder_await(builder, any, NULL, 0);
}

/* Integers, unless some are missing, as a table's column would be. */
static Value build_field(const Call *call)
{
    Builder *builder = call->builder;
    const Field *field = call->function->detail;
    Value time = datetimes_of(builder, &call->arguments[0]);
    Node *counts = field->unit == IN_DAYS ? days_of(builder, &time)
                                          : temporal_counts(builder, &time, field->unit);
    Node *values = builder_cast(builder, DECOMPOSE(builder, field->text, {"d", counts}), CLAVE_I64);
    if (!has_missing(builder, &call->arguments[0], &time))
        return value_of(values);
    return value_of(DECOMPOSE(builder, "where(is_missing, nan, values)", {"values", values},
                              {"is_missing", temporal_are_missing(builder, time.node)}));
}

/* ---- Rounding -------------------------------------------------------------------------------- */

typedef enum Period { YEAR, QUARTER, MONTH, WEEK, DAY, HOUR, MINUTE, SECOND } Period;

static Value floor_to(Builder *builder, const Value *time, Period period)
{
    static const int64_t lengths[] = {12, 3, 1, 7, 1, 3600, 60, 1};
    static const TimeUnit units[] = {[HOUR] = IN_HOURS, IN_MINUTES, IN_SECONDS};
    Node *length = builder_literal(builder, number_integer(lengths[period]));
    Node *ordinals =
        period >= HOUR  ? temporal_counts(builder, time, units[period])
        : period == DAY ? temporal_counts(builder, time, IN_DAYS)
        : period == WEEK
            ? DECOMPOSE(builder, "(i32(d) + 3) // 7", {"d", days_of(builder, time)})
            : builder_binary(builder, &operation_floor_divide, months_of(builder, time), length);
    Node *counts = DECOMPOSE(builder, period == WEEK ? "i64(n) * length - 3" : "i64(n) * length",
                             {"n", ordinals}, {"length", length});
    if (period <= MONTH)
        counts = temporal_first_days(builder, counts);
    Node *is_missing = temporal_are_missing(builder, time->node);
    Value floors = temporal_value(builder, temporal_unless(builder, is_missing, counts),
                                  (TimeType){DATETIME, period >= HOUR ? IN_SECONDS : IN_DAYS});
    floors.ordinals = temporal_unless(builder, is_missing, ordinals);
    return floors;
}

static Value build_floor(const Call *call)
{
    static const char *const periods[] = {"year", "quarter", "month",  "week", "day",
                                          "hour", "minute",  "second", NULL};
    Value time = datetimes_of(call->builder, &call->arguments[0]);
    size_t period = value_choice(call->builder, &call->arguments[1], "the period", periods);
    return floor_to(call->builder, &time, (Period)period);
}

/* ---- Making ---------------------------------------------------------------------------------- */

static Value from_parts(const Call *call)
{
    Builder *builder = call->builder;
    const Value *parts =
        call_decompose(call,
                       "y = asarray(a); is_whole(x) = x == floor(x)\n"
                       "(i64(y) - 1970) * 12 + i64(month) - 1, i64(day) - 1, "
                       "isnan(y) or isnan(month) or isnan(day), abs(y) < 10^6 and 1 <= month <= 12 "
                       "and day >= 1 and is_whole(y) and is_whole(month) and is_whole(day)",
                       NULL)
            .items;
    Node *months = parts[0].node, *is_missing = parts[2].node;
    Node *days = builder_binary(builder, &operation_add, temporal_first_days(builder, months),
                                parts[1].node);
    Node *end = temporal_first_days(builder, DECOMPOSE(builder, "m + 1", {"m", months}));
    Node *is_sound =
        DECOMPOSE(builder, "is_missing or is_whole and d < end", {"d", days}, {"end", end},
                  {"is_missing", is_missing}, {"is_whole", parts[3].node});
    days = builder_require(builder, temporal_unless(builder, is_missing, days), is_sound,
                           "a year, month and day make no date; for a number such as 20120304, "
                           "write date(n // 10000, n // 100 % 100, n % 100)");
    return temporal_value(builder, days, (TimeType){DATETIME, IN_DAYS});
}

static bool holds_numbers(const Value *value)
{
    return value->kind == VALUE_NODE || value_is_sequence(value) || value_has_numerals(value);
}

static Value build_date(const Call *call)
{
    Builder *builder = call->builder;
    const Value *given = call->arguments;
    if (holds_numbers(given))
        return from_parts(call);
    if (value_is_given(&given[1]) || value_is_given(&given[2]))
        VALUE_FAIL(builder, given, "with a month or a day, this must be the number of a year");
    DateOrders orders = value_is_given(&given[3])
                            ? 1U << value_choice(builder, &given[3], "order", date_order_names)
                            : 0;
    Value time = temporal_of(builder, given, orders);
    return datetimes_of(builder, &time);
}

static TimeUnit unit_of(Builder *builder, const Value *given)
{
    const char *symbols[TIME_UNIT_COUNT - IN_DAYS + 1] = {0};
    for (TimeUnit unit = IN_DAYS; unit < TIME_UNIT_COUNT; unit++)
        symbols[unit - IN_DAYS] = time_units[unit].symbol;
    return (TimeUnit)(IN_DAYS + value_choice(builder, given, "the unit", symbols));
}

/* Fractions get microseconds. */
static Value from_counts(Builder *builder, const Value *given, TimeType type)
{
    Node *counts = value_node(builder, given);
    if (type_info[counts->type].kind < KIND_FLOAT)
        return temporal_value(builder, counts, type);
    TimeUnit fine = time_unit_finer(type.unit, IN_MICROSECONDS);
    Node *ratio = builder_literal(builder, number_integer(time_unit_ratio(type.unit, fine)));
    return temporal_from_floats(
        builder, DECOMPOSE(builder, "f64(n) * ratio", {"n", counts}, {"ratio", ratio}),
        (TimeType){type.kind, fine});
}

static Value build_cast(const Call *call)
{
    Builder *builder = call->builder;
    const Value *given = call->arguments;
    TimeType type = {*(const TimeKind *)call->function->detail, unit_of(builder, &given[1])};
    if (holds_numbers(given) && !value_is_given(&given[1]))
        VALUE_FAIL(builder, given, "numbers need their unit, as in %s(n, \"s\")",
                   call->function->name);
    if (holds_numbers(given))
        return from_counts(builder, given, type);
    Value time = temporal_of(builder, given, 0);
    if (time.time.kind != type.kind)
        VALUE_FAIL(
            builder, given,
            "a timedelta is the difference of two dates, and no cast turns one into the other");
    return value_is_given(&given[1])
               ? temporal_value(builder, temporal_counts(builder, &time, type.unit), type)
               : time;
}

static Value build_length(const Call *call)
{
    Builder *builder = call->builder;
    const Value *given = call->arguments;
    TimeUnit unit = *(const TimeUnit *)call->function->detail;
    if (holds_numbers(given))
        return from_counts(builder, given, (TimeType){TIMEDELTA, unit});
    if (given->time.kind != TIMEDELTA)
        VALUE_FAIL(
            builder, given,
            "expected timedeltas, as in %s(t - min(t)), or numbers; the day of the month is day(t)",
            call->function->name);
    return value_of(builder_cast(builder, temporal_floats(builder, given, unit),
                                 builder->graph->default_float));
}

#define FIELD(name, help, prints, ...)                                                             \
    name, "t", help, name "(\"2024-02-29 13:05:09\")", prints, build_field,                        \
        (&(const Field){__VA_ARGS__})
#define LENGTH(name, prints, unit)                                                                 \
    name, "d", "How many " name " a timedelta is; or, of a number, the timedelta of so many.",     \
        name "(days(1.5))", prints, build_length, (&(const TimeUnit){unit})

static const Function functions[] = {
    {"date", "a, month=1, day=1, *, order=None",
     "Dates from text, in the order \"dmy\", \"mdy\" or \"ymd\" if that is open; or from a year, a "
     "month and a day.",
     "date(\"1/3/24\", order=\"dmy\") - date(2024, 2)", "29 days", build_date},
    {"datetime", "a, unit=None",
     "Dates in the unit \"D\", \"h\", \"m\", \"s\", \"ms\", \"us\" or \"ns\". Numbers count it "
     "from 1970.",
     "datetime(1e9, \"s\")", "2001-09-09T01:46:40", build_cast, &(const TimeKind){DATETIME}},
    {"timedelta", "a, unit=None", "Timedeltas in such a unit. Numbers count it.",
     "timedelta(36, \"h\")", "1 days 12:00:00", build_cast, &(const TimeKind){TIMEDELTA}},
    {FIELD("year",
           "The year. Each field is an integer, or a float with NaN if any date is missing.",
           "2024", IN_DAYS, CIVIL "y + (m > 12)")},
    {FIELD("month", "The month, from 1.", "2", IN_DAYS, CIVIL "where(m > 12, m - 12, m)")},
    {FIELD("day", "The day of the month, from 1.", "29", IN_DAYS, CIVIL "(q & 65535) // 2141 + 1")},
    {FIELD("weekday", "From 0 for Monday to 6 for Sunday.", "3", IN_DAYS, "(i32(d) + 3) % 7")},
    {FIELD("hour", "The hour, from 0 to 23.", "13", IN_HOURS, "d % 24")},
    {FIELD("minute", "The minute, from 0 to 59.", "5", IN_MINUTES, "d % 60")},
    {FIELD("second", "The whole second, from 0 to 59.", "9", IN_SECONDS, "d % 60")},
    {"floor_date", "t, period",
     "The start of the \"year\", \"quarter\", \"month\", \"week\", \"day\", \"hour\", \"minute\" "
     "or "
     "\"second\". Weeks start on Monday.",
     "floor_date(\"2024-02-29\", \"month\")", "2024-02-01", build_floor},
    {LENGTH("days", "1.5", IN_DAYS)},
    {LENGTH("hours", "36.0", IN_HOURS)},
    {LENGTH("minutes", "2160.0", IN_MINUTES)},
    {LENGTH("seconds", "129600.0", IN_SECONDS)},
};

const FunctionGroup calendar_functions = {"Dates", functions, COUNT_OF(functions)};
