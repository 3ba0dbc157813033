/* Times: datetimes and timedeltas. The graph sees only their i64 counts; their Values keep the kind
 * and the unit. As for text, value_node refuses them.
 *
 * Text that is dates stays text, so that it keeps its spelling, and becomes times where it must. */
#ifndef CLAVE_COMPILER_FRONTEND_TEMPORAL_H
#define CLAVE_COMPILER_FRONTEND_TEMPORAL_H

#include "compiler/frontend/function.h"
#include "compiler/syntax/lexer.h"

#define TIME_OUT_OF_RANGE                                                                          \
    "a time is out of the range of its unit, which for nanoseconds is from 1678 to 2262; take a "  \
    "coarser one, as in datetime(t, \"s\")"

Value temporal_value(Builder *builder, Node *counts, TimeType type);

/* Times, or text that is dates in some order. */
bool value_is_temporal(const Value *value);

/* Times as they are, and datetimes from text or a string. `orders` may be 0 to leave those open. */
Value temporal_of(Builder *builder, const Value *value, DateOrders orders);
Instant temporal_parse(Builder *builder, const Value *string, DateOrders orders);

/* Makes them all times of one kind and one unit. For comparing, those past its range saturate. */
TimeType temporal_unify(Builder *builder, Value *const *values, size_t count,
                        bool is_for_comparing);

/* Rounded down to a unit of days or less. A count that overflows is a fault. */
Node *temporal_counts(Builder *builder, const Value *time, TimeUnit unit);
Node *temporal_are_missing(Builder *builder, Node *counts);
/* The counts, but NaT where the condition holds. */
Node *temporal_unless(Builder *builder, Node *is_missing, Node *counts);
/* Integers in the order of the times, with NaT last. */
Node *temporal_keys(Builder *builder, Node *counts);

/* As f64 in that unit, with NaN for NaT; and back, to the nearest count. */
Node *temporal_floats(Builder *builder, const Value *time, TimeUnit unit);
Value temporal_from_floats(Builder *builder, Node *floats, TimeType type);

/* Days from 1970, of months from then. */
Node *temporal_first_days(Builder *builder, Node *months);

/* temporal_operators.c. The first takes any values, and the second a time on either side. */
Value value_binary(Builder *builder, TokenKind symbol, const Value *left, const Value *right);
Node *temporal_compare(Builder *builder, TokenKind comparison, const Value *left,
                       const Value *right);

/* temporal_call.c. False if the call has no times, or its function takes none in this way. */
bool temporal_call(Call *call, Value *result);

#endif
