/* Arithmetic on times, and comparisons of them. */
#include "compiler/frontend/categorical.h"
#include "compiler/frontend/decomposition.h"
#include "compiler/frontend/operators.h"
#include "compiler/frontend/temporal.h"
#include "compiler/ir/builder/arithmetic.h"

#include <string.h>

static Node *either_is_missing(Builder *builder, const Value *a, const Value *b)
{
    return builder_binary(builder, &operation_or, temporal_are_missing(builder, a->node),
                          temporal_are_missing(builder, b->node));
}

/* NaT is equal to nothing, as NaN is; but the string "NaT" finds it. */
Node *temporal_compare(Builder *builder, TokenKind comparison, const Value *left,
                       const Value *right)
{
    Value a = *left, b = *right;
    temporal_unify(builder, (Value *[]){&a, &b}, 2, true);
    Node *holds = operator_binary(builder, comparison, a.node, b.node);
    const char *word = left->string ? left->string : right->string;
    if (word && strcmp(word, "NaT") == 0 &&
        (comparison == TOKEN_EQUAL || comparison == TOKEN_NOT_EQUAL))
        return holds;
    return DECOMPOSE(builder,
                     comparison == TOKEN_NOT_EQUAL ? "holds or missing" : "holds and not missing",
                     {"holds", holds}, {"missing", either_is_missing(builder, &a, &b)});
}

static _Noreturn void refuse(Builder *builder)
{
    BUILDER_FAIL(builder, "dates can be subtracted from each other, or moved by a timedelta such "
                          "as days(1); timedeltas can also be multiplied by numbers, and divided");
}

/* `text` gives the result of the counts a and b, and whether that is sound. */
static Value checked(Builder *builder, const char *text, Node *a, Node *b, Node *is_missing,
                     TimeType type)
{
    const Value *found =
        builder_decompose(builder, text, (Binding[]){{"a", a}, {"b", b}, {0}}).items;
    Node *is_sound = builder_binary(builder, &operation_or, found[1].node, is_missing);
    Node *counts = temporal_unless(builder, is_missing, found[0].node);
    return temporal_value(builder, builder_require(builder, counts, is_sound, TIME_OUT_OF_RANGE),
                          type);
}

static bool is_plain(const Value *value)
{
    return value->kind != VALUE_TIME && value->kind != VALUE_STRING &&
           (value->kind != VALUE_CATEGORICAL || value_has_numerals(value));
}

/* Beside whole days, an integer counts them, as in NumPy. Any finer unit is the source's whim. */
static Value as_term(Builder *builder, const Value *value, const Value *other)
{
    if (!is_plain(value))
        return temporal_of(builder, value, 0);
    Node *numbers = value_node(builder, value);
    if (!type_is_integer(numbers->type) || temporal_of(builder, other, 0).time.unit != IN_DAYS)
        refuse(builder);
    return temporal_value(builder, numbers, (TimeType){TIMEDELTA, IN_DAYS});
}

static Value add(Builder *builder, bool subtracts, const Value *left, const Value *right)
{
    Value a = as_term(builder, left, right), b = as_term(builder, right, left);
    int dates = (a.time.kind == DATETIME) + (subtracts ? -1 : 1) * (b.time.kind == DATETIME);
    if (dates < 0 || dates > 1)
        refuse(builder);
    TimeUnit unit = time_unit_finer(IN_DAYS, time_unit_finer(a.time.unit, b.time.unit));
    return checked(builder,
                   subtracts ? "r = i64(u64(a) - u64(b)); r, (xor(a, b) & xor(a, r)) >= 0"
                             : "r = i64(u64(a) + u64(b)); r, (xor(r, a) & xor(r, b)) >= 0",
                   temporal_counts(builder, &a, unit), temporal_counts(builder, &b, unit),
                   either_is_missing(builder, &a, &b),
                   (TimeType){dates ? DATETIME : TIMEDELTA, unit});
}

static Value scale(Builder *builder, TokenKind symbol, const Value *timedelta, Node *factor)
{
    if (symbol == TOKEN_STAR && type_info[factor->type].kind < KIND_FLOAT)
        return checked(builder, "i64(u64(a) * u64(b)), abs(f32(a) * f32(b)) < 9.2e18",
                       timedelta->node, factor, temporal_are_missing(builder, timedelta->node),
                       timedelta->time);
    TimeUnit unit = time_unit_finer(timedelta->time.unit, IN_MICROSECONDS);
    Node *scaled =
        operator_binary(builder, symbol, temporal_floats(builder, timedelta, unit), factor);
    return temporal_from_floats(builder,
                                DECOMPOSE(builder, "where(isinf(x), nan, x)", {"x", scaled}),
                                (TimeType){TIMEDELTA, unit});
}

static Value divide(Builder *builder, TokenKind symbol, Value a, Value b)
{
    TimeType type = temporal_unify(builder, (Value *[]){&a, &b}, 2, false);
    if (symbol == TOKEN_SLASH)
        return value_of(operator_binary(builder, symbol, temporal_floats(builder, &a, type.unit),
                                        temporal_floats(builder, &b, type.unit)));
    Node *exact = operator_binary(builder, symbol, a.node, b.node);
    Node *is_missing = DECOMPOSE(builder, "missing or b == 0",
                                 {"missing", either_is_missing(builder, &a, &b)}, {"b", b.node});
    return symbol == TOKEN_PERCENT
               ? temporal_value(builder, temporal_unless(builder, is_missing, exact), type)
               : value_of(DECOMPOSE(builder, "where(missing, nan, exact)", {"missing", is_missing},
                                    {"exact", exact}));
}

Value value_binary(Builder *builder, TokenKind symbol, const Value *left, const Value *right)
{
    bool adds = symbol == TOKEN_PLUS || symbol == TOKEN_MINUS;
    if (adds && (value_is_temporal(left) || value_is_temporal(right)))
        return add(builder, symbol == TOKEN_MINUS, left, right);
    if (left->kind != VALUE_TIME && right->kind != VALUE_TIME)
        return value_of(numerals_binary(builder, symbol, left, right));
    bool is_left = left->time.kind == TIMEDELTA, is_right = right->time.kind == TIMEDELTA;
    if (is_left && is_plain(right) && (symbol == TOKEN_STAR || symbol == TOKEN_SLASH))
        return scale(builder, symbol, left, value_node(builder, right));
    if (is_right && is_plain(left) && symbol == TOKEN_STAR)
        return scale(builder, symbol, right, value_node(builder, left));
    if (is_left && is_right &&
        (symbol == TOKEN_SLASH || symbol == TOKEN_TWO_SLASHES || symbol == TOKEN_PERCENT))
        return divide(builder, symbol, *left, *right);
    refuse(builder);
}
