/* Calls with times. A function that takes text only moves or orders its elements, and so takes the
 * counts of times too. Those that are listed here compute with them. */
#include "compiler/frontend/categorical.h"
#include "compiler/frontend/decomposition.h"
#include "compiler/frontend/temporal.h"
#include "compiler/ir/builder/arithmetic.h"

/* These take their first argument, and give their result, as floats in a fine unit. */
static const char averages[] = "mean nanmean median nanmedian quantile nanquantile percentile "
                               "nanpercentile moving_mean";
static const char spreads[] = "std nanstd moving_std";
/* These choose among their floats, which stand for the ranks of the times. */
static const char extremes[] = "cummin cummax moving_min moving_max";
/* These are exact on the counts. Only the first takes dates. */
static const char sums[] = "diff sum nansum cumsum abs";

static Value call_on_floats(Call *call, const Value *time, TimeKind kind)
{
    TimeUnit unit = time_unit_finer(time->time.unit, IN_MICROSECONDS);
    call->arguments[0] = value_of(temporal_floats(call->builder, time, unit));
    return temporal_from_floats(call->builder, call->function->build(call).node,
                                (TimeType){kind, unit});
}

static Value call_on_ranks(Call *call, const Value *time)
{
    Builder *builder = call->builder;
    Node *sorted = DECOMPOSE(builder, "sort(ravel(t))", {"t", time->node});
    call->arguments[0] = value_of(DECOMPOSE(
        builder, "where(is_missing, nan, f64(searchsorted(sorted, t)))", {"sorted", sorted},
        {"t", time->node}, {"is_missing", temporal_are_missing(builder, time->node)}));
    Node *ranks = call->function->build(call).node;
    Node *is_missing = DECOMPOSE(builder, "isnan(r)", {"r", ranks});
    Node *chosen = DECOMPOSE(builder, "sorted[i64(where(is_missing, 0, r))]", {"sorted", sorted},
                             {"is_missing", is_missing}, {"r", ranks});
    return temporal_value(builder, temporal_unless(builder, is_missing, chosen), time->time);
}

/* A second call, on floats, shows how far each NaT reaches, and whether the counts have wrapped. */
static Value call_exactly(Call *call)
{
    static const char *const operands[] = {"a", "x", "prepend", "append"};
    Builder *builder = call->builder;
    ValueList group = {0};
    for (size_t i = 0; i < COUNT_OF(operands); i++) {
        Value *operand = (Value *)call_argument(call, operands[i]);
        if (operand && value_is_given(operand))
            LIST_PUSH(builder->arena, group, operand);
    }
    TimeUnit unit =
        time_unit_finer(temporal_unify(builder, group.items, group.count, false).unit, IN_DAYS);
    Call rough = *call;
    for (size_t i = 0; i < group.count; i++) {
        Value *time = group.items[i];
        rough.arguments[time - call->arguments] = value_of(temporal_floats(builder, time, unit));
        *time = value_of(DECOMPOSE(builder, "where(is_missing, 0, t)",
                                   {"is_missing", temporal_are_missing(builder, time->node)},
                                   {"t", temporal_counts(builder, time, unit)}));
    }
    Value estimate = temporal_from_floats(builder, call->function->build(&rough).node,
                                          (TimeType){TIMEDELTA, unit});
    Node *is_missing = temporal_are_missing(builder, estimate.node);
    estimate.node = temporal_unless(builder, is_missing, call->function->build(call).node);
    return estimate;
}

/* NaT is the least count. As missing text does, it comes last in a sort, and is skipped in seeking
 * the least or the greatest. */
static Value call_on_counts(Call *call, const ValueList *group)
{
    Builder *builder = call->builder;
    unsigned uses = call->function->text;
    TimeType type = temporal_unify(builder, group->items, group->count, !(uses & TEXT_RESULT));
    bool descends = uses & TEXT_GREATEST || call_descends(call);
    for (size_t i = 0; i < group->count; i++) {
        Value *time = group->items[i];
        *time = value_bare(time);
        time->node = descends ? time->node : temporal_keys(builder, time->node);
    }
    Value result = call->function->build(call);
    if (!(uses & TEXT_RESULT))
        return result;
    Value *first = value_first_result(builder, &result);
    *first = temporal_value(
        builder, descends ? first->node : DECOMPOSE(builder, "u64(k) + 1", {"k", first->node}),
        type);
    return result;
}

static bool computes(Call *call, Value *result)
{
    const char *name = call->function->name;
    bool is_average = text_has_word(averages, name);
    bool is_difference = call->function->text & TEXT_DIFFERENCES;
    if (is_average || text_has_word(spreads, name)) {
        Value time = temporal_of(call->builder, &call->arguments[0], 0);
        *result = call_on_floats(call, &time, is_average ? time.time.kind : TIMEDELTA);
        return true;
    }
    if (text_has_word(extremes, name)) {
        Value time = temporal_of(call->builder, &call->arguments[0], 0);
        *result = call_on_ranks(call, &time);
        return true;
    }
    /* With by=, diff is written in the language, which knows times. */
    if (is_difference && value_is_given(call_argument(call, "by"))) {
        *result = call->function->build(call);
        return true;
    }
    bool is_exact =
        text_has_word(sums, name) && (is_difference || call->arguments[0].time.kind == TIMEDELTA);
    if (is_exact)
        *result = call_exactly(call);
    return is_exact;
}

bool temporal_call(Call *call, Value *result)
{
    if (value_is_temporal(&call->arguments[0]) && computes(call, result))
        return true;
    ValueList group = categorical_arguments(call);
    for (size_t i = 0; i < group.count; i++) {
        if (group.items[i]->kind == VALUE_TIME) {
            *result = call_on_counts(call, &group);
            return true;
        }
    }
    return false;
}
