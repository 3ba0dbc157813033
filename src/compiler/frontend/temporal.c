#include "compiler/frontend/temporal.h"

#include "compiler/frontend/categorical.h"
#include "compiler/frontend/decomposition.h"
#include "compiler/ir/builder/arithmetic.h"

#include <math.h>

static Node *integer(Builder *builder, int64_t value)
{
    return builder_literal(builder, number_integer(value));
}

Value temporal_value(Builder *builder, Node *counts, TimeType type)
{
    return (Value){VALUE_TIME, .node = builder_cast(builder, counts, CLAVE_I64), .time = type};
}

bool value_is_temporal(const Value *value)
{
    return value->kind == VALUE_TIME || (value->categories && value->categories->orders);
}

Node *temporal_are_missing(Builder *builder, Node *counts)
{
    return builder_binary(builder, &operation_equal, counts, integer(builder, NOT_A_TIME));
}

Node *temporal_unless(Builder *builder, Node *is_missing, Node *counts)
{
    return builder_select(builder, is_missing, integer(builder, NOT_A_TIME),
                          builder_cast(builder, counts, CLAVE_I64));
}

Node *temporal_keys(Builder *builder, Node *counts)
{
    return DECOMPOSE(builder, "i64(u64(t) - 1)", {"t", counts});
}

/* ---- From text ------------------------------------------------------------------------------- */

static Instant parse(Builder *builder, const Value *value, const char *word, DateOrders orders)
{
    Instant instant;
    if (date_parse(word, orders, &instant))
        return instant;
    if (date_orders_of(word) & orders)
        VALUE_FAIL(builder, value,
                   "'%.40s' is not a date that reads just one way; write one such as "
                   "\"2012-03-04\", or date(a, order=\"dmy\")",
                   word);
    VALUE_FAIL(builder, value, "'%.40s' is not a date%s; dates are such as \"2012-03-04\"%s%s",
               word, date_orders_of(word) ? " in the order of the others, or in the one given" : "",
               value->categories ? ", and this is text because " : "",
               value->categories ? value->categories->origin : "");
}

Instant temporal_parse(Builder *builder, const Value *string, DateOrders orders)
{
    return parse(builder, string, string->string, orders);
}

/* In the coarsest unit that loses nothing; but nanoseconds give way to years that they lack. */
static TimeType count_instants(const Instant *instants, size_t count, int64_t *counts)
{
    TimeUnit unit = IN_DAYS;
    for (size_t i = 0; i < count; i++) {
        if (unit == IN_DAYS || instants[i].nanoseconds)
            unit = time_unit_finer(unit, instant_unit(instants[i]));
    }
    for (size_t i = 0; unit == IN_NANOSECONDS && i < count; i++)
        unit = instant_count(instants[i], unit, &(int64_t){0}) ? unit : IN_MICROSECONDS;
    for (size_t i = 0; i < count; i++)
        instant_count(instants[i], unit, &counts[i]);
    return (TimeType){DATETIME, unit};
}

static TimeType count_words(Builder *builder, const Value *value, const char *const *words,
                            size_t count, DateOrders orders, int64_t *counts)
{
    Instant *instants = ARENA_NEW(builder->arena, Instant, count + 1);
    for (size_t i = 0; i < count; i++) {
        if (!categories_mean_no_date(words[i]))
            instants[i] = parse(builder, value, words[i], orders);
    }
    TimeType type = count_instants(instants, count, counts);
    for (size_t i = 0; i < count; i++)
        counts[i] = categories_mean_no_date(words[i]) ? NOT_A_TIME : counts[i];
    return type;
}

static Value from_text(Builder *builder, const Value *text, DateOrders orders)
{
    const Categories *categories = text->categories;
    if (!orders) {
        categorical_refuse_ambiguity(builder, categories);
        orders = categories->orders;
    }
    /* This names the word that is to blame, which a single order may not. */
    if (!orders)
        parse(builder, text, categories->not_a_date,
              ANY_ORDER & ~date_orders_of(categories->not_a_date));
    int64_t *counts = ARENA_NEW(builder->arena, int64_t, categories->count + 1);
    for (size_t i = categories->present_count; i < categories->count; i++)
        counts[i] = NOT_A_TIME;
    TimeType type =
        categories->instants && orders == categories->orders
            ? count_instants(categories->instants, categories->present_count, counts)
            : count_words(builder, text, categories->words, categories->count, orders, counts);
    const void *elements =
        builder_intern(builder, counts, (categories->count + 1) * sizeof *counts);
    Node *table = builder_add(
        builder,
        (Node){NODE_TABLE, CLAVE_I64, {1, {(int64_t)categories->count + 1}}, .elements = elements});
    return temporal_value(
        builder, DECOMPOSE(builder, "table[codes]", {"table", table}, {"codes", text->node}), type);
}

/* A table with no rows, or a column of nothing but missing cells, has no word to show what it is.
 */
static bool is_blank(Builder *builder, const Value *value)
{
    if (value->kind != VALUE_NODE)
        return false;
    return node_is_number(value->node)
               ? type_is_float(value->node->type) && isnan(builder_guard(builder, value->node).real)
               : shape_size(&value->node->shape) == 0;
}

Value temporal_of(Builder *builder, const Value *value, DateOrders orders)
{
    Value time = *value;
    if (value->kind == VALUE_STRING) {
        int64_t count;
        orders = orders ? orders : builder->request->date_orders;
        TimeType type =
            count_words(builder, value, &value->string, 1, orders ? orders : ANY_ORDER, &count);
        time = temporal_value(builder, builder_size(builder, count), type);
    } else if (value->kind == VALUE_CATEGORICAL && !value_has_numerals(value)) {
        time = from_text(builder, value, orders);
    } else if (is_blank(builder, value)) {
        Node *none =
            builder_fill(builder, integer(builder, NOT_A_TIME), CLAVE_I64, &value->node->shape);
        time = temporal_value(builder, none, (TimeType){DATETIME, IN_DAYS});
    } else if (value->kind != VALUE_TIME) {
        VALUE_FAIL(builder, value,
                   "expected dates or timedeltas, not numbers; write date(year, month, day), "
                   "datetime(n, \"s\") for a Unix time, date(1899, 12, 30) + days(n) for a "
                   "spreadsheet's, or days(n)");
    }
    time.span = value->span;
    return time;
}

/* ---- Units ----------------------------------------------------------------------------------- */

/* With months from March, a leap day comes last, and every five months have 153 days. */
Node *temporal_first_days(Builder *builder, Node *months)
{
    return DECOMPOSE(builder,
                     "m = u32(months + (3680 * 4800 + 1970 * 12 - 2)); y = m // 12; c = y // 100\n"
                     "d = y * 365 + (y >> 2) - c + (c >> 2) + ((m - y * 12) * 979 + 15 >> 5)\n"
                     "i64(d) - (3680 * 146097 + 719468)",
                     {"months", months});
}

static Node *convert(Builder *builder, const Value *time, TimeUnit unit, bool is_for_comparing)
{
    Node *counts = time->node, *is_missing = temporal_are_missing(builder, counts);
    TimeUnit own = time->time.unit;
    if (own == unit)
        return counts;
    if (own < IN_WEEKS) {
        Node *months = builder_binary(builder, &operation_multiply, counts,
                                      integer(builder, own == IN_YEARS ? 12 : 1));
        Node *days = temporal_unless(builder, is_missing, temporal_first_days(builder, months));
        Value in_days = temporal_value(builder, days, (TimeType){DATETIME, IN_DAYS});
        return convert(builder, &in_days, unit, is_for_comparing);
    }
    if (own > unit)
        return temporal_unless(builder, is_missing,
                               builder_binary(builder, &operation_floor_divide, counts,
                                              integer(builder, time_unit_ratio(unit, own))));
    int64_t ratio = time_unit_ratio(own, unit);
    Binding bindings[] = {{"t", counts},
                          {"ratio", integer(builder, ratio)},
                          {"limit", integer(builder, (INT64_MAX - 1) / ratio)},
                          {"is_missing", is_missing},
                          {0}};
    const Value *found =
        builder_decompose(builder,
                          "fits = -limit <= t <= limit; product = i64(u64(t) * ratio)\n"
                          "where(fits, product, sign(t) * (2^63 - 1)), fits or is_missing",
                          bindings)
            .items;
    Node *converted = temporal_unless(builder, is_missing, found[0].node);
    return is_for_comparing ? converted
                            : builder_require(builder, converted, found[1].node, TIME_OUT_OF_RANGE);
}

Node *temporal_counts(Builder *builder, const Value *time, TimeUnit unit)
{
    return convert(builder, time, unit, false);
}

/* What only says "missing" takes the type of the others. */
static bool has_no_type(Builder *builder, const Value *value)
{
    return is_blank(builder, value) ||
           (value->kind == VALUE_STRING && categories_mean_no_date(value->string));
}

TimeType temporal_unify(Builder *builder, Value *const *values, size_t count, bool is_for_comparing)
{
    TimeType type = {0};
    for (size_t i = 0; i < count; i++) {
        bool adapts = has_no_type(builder, values[i]);
        Value *time = values[i];
        *time = temporal_of(builder, time, 0);
        if (adapts) {
            time->time.kind = NO_TIME;
            continue;
        }
        if (type.kind && type.kind != time->time.kind)
            VALUE_FAIL(builder, time, "dates and timedeltas do not go together here");
        if (type.kind && type.unit != time->time.unit)
            type.unit = time_unit_finer(IN_DAYS, time_unit_finer(type.unit, time->time.unit));
        type = type.kind ? type : time->time;
    }
    type = type.kind ? type : (TimeType){DATETIME, IN_DAYS};
    for (size_t i = 0; i < count; i++) {
        if (values[i]->time.kind)
            values[i]->node = convert(builder, values[i], type.unit, is_for_comparing);
        values[i]->time = type;
    }
    return type;
}

/* ---- As floats ------------------------------------------------------------------------------- */

Node *temporal_floats(Builder *builder, const Value *time, TimeUnit unit)
{
    TimeUnit own = time_unit_finer(time->time.unit, IN_DAYS);
    int64_t ratio = own < unit ? time_unit_ratio(own, unit) : time_unit_ratio(unit, own);
    return DECOMPOSE(builder,
                     own < unit ? "where(is_missing, nan, f64(t) * ratio)"
                                : "where(is_missing, nan, f64(t) / ratio)",
                     {"t", temporal_counts(builder, time, own)}, {"ratio", integer(builder, ratio)},
                     {"is_missing", temporal_are_missing(builder, time->node)});
}

Value temporal_from_floats(Builder *builder, Node *floats, TimeType type)
{
    const Value *found = builder_decompose(builder, "i64(round(x)), isnan(x), not abs(x) >= 2.0^63",
                                           (Binding[]){{"x", builder_array(builder, floats)}, {0}})
                             .items;
    Node *counts = temporal_unless(builder, found[1].node, found[0].node);
    return temporal_value(builder,
                          builder_require(builder, counts, found[2].node, TIME_OUT_OF_RANGE), type);
}
