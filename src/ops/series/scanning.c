/* The functions that run along an array: sums, products, extremes, differences and selection. */
#include "compiler/frontend/decomposition.h"
#include "compiler/frontend/temporal.h"
#include "compiler/ir/builder/absence.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/view.h"
#include "ops/along.h"
#include "ops/group/lineup.h"
#include "ops/groups.h"
#include "ops/recurrence/recurrence.h"
#include "ops/scan/scan.h"

enum { HIGHEST_DIFFERENCE = 256 };
enum { MANY_SERIES = 256, MANY_COLUMNS = 16, SHORT_ROW = 128 };

/* Many columns, or many short rows, are best each walked by a lane of its own. */
static bool has_lane_for_each(Series series)
{
    const Shape *shape = &series.values->shape;
    int64_t length = shape->lengths[series.axis];
    bool is_along_rows = series.axis == shape->rank - 1;
    return length > 0 && shape_size(shape) / length >= MANY_SERIES &&
           (length <= SHORT_ROW || (!is_along_rows && shape_row_length(shape) >= MANY_COLUMNS));
}

/* Of a call with by=, or else NULL. A `dtype` that is not NULL makes it a total. */
static Node *scan_groups(const Call *call, const Operation *operation, const Value *dtype)
{
    Builder *builder = call->builder;
    Lineup lineup;
    if (!lineup_of(call, &lineup))
        return NULL;
    Node *values = value_array(builder, &call->arguments[0]);
    clave_type type = dtype ? value_type(builder, dtype, type_of_total(values->type))
                            : type_info[values->type].computes_as;
    values = builder_cast(builder, values, type);
    /* Rounding is biased in a tree of factors near 1. */
    if (operation == &operation_multiply && type == CLAVE_F32)
        values = builder_cast(builder, values, builder->graph->default_float);
    return builder_cast(builder, lineup_scan(&lineup, operation, values), type);
}

static Value build_cumsum(const Call *call)
{
    Node *grouped = scan_groups(call, &operation_add, &call->arguments[2]);
    if (grouped)
        return value_of(grouped);
    Builder *builder = call->builder;
    const Value *given = call->arguments;
    Series series = series_of(builder, &given[0], &given[1], true);
    clave_type type = value_type(builder, &given[2], type_of_total(series.values->type));
    clave_type working = type_info[type].size < 4 ? type_of_total(type) : type;
    if (has_lane_for_each(series)) {
        series.values = builder_cast(builder, builder_cast(builder, series.values, type), working);
        return value_of(builder_cast(builder, running_sum(builder, series), type));
    }
    Along along = along_series(builder, series);
    Node *sums = builder_cast(builder, builder_cast(builder, along.rows, type), working);
    if (shape_size(&sums->shape) > 0)
        sums = scan_sums(builder, sums);
    return value_of(along_restore(builder, &along, builder_cast(builder, sums, type)));
}

static Value build_cumprod(const Call *call)
{
    Node *grouped = scan_groups(call, &operation_multiply, &call->arguments[2]);
    if (grouped)
        return value_of(grouped);
    Builder *builder = call->builder;
    const Value *given = call->arguments;
    Series series = series_of(builder, &given[0], &given[1], true);
    clave_type type = value_type(builder, &given[2], type_of_total(series.values->type));
    series.values = builder_cast(builder, series.values, type);
    return value_of(running_product(builder, series));
}

/* The Array API's form of a scan. */
typedef struct Cumulative {
    Value (*build_plain)(const Call *call);
    int initial;
} Cumulative;

static Value build_cumulative(const Call *call)
{
    Builder *builder = call->builder;
    const Value *given = call->arguments;
    const Cumulative *scan = call->function->detail;
    const Shape *shape = &value_array(builder, &given[0])->shape;
    if (shape->rank > 1 && !value_is_given(&given[1]))
        VALUE_FAIL(builder, &given[0], "%s needs axis= for an array of shape %s",
                   call->function->name, shape_text(shape).text);
    Node *results = scan->build_plain(call).node;
    if (!value_flag(builder, &given[3], "include_initial", false))
        return value_of(results);
    Shape first = results->shape;
    int64_t axis = value_is_given(&given[1]) ? value_axis(builder, &given[1], first.rank) : 0;
    first.lengths[axis] = 1;
    Node *initial = builder_fill(builder, builder_literal(builder, number_integer(scan->initial)),
                                 results->type, &first);
    return value_of(builder_concat(builder, (Node *[]){initial, results}, 2, axis));
}

static Value build_running_extreme(const Call *call)
{
    bool is_least = *(const bool *)call->function->detail;
    Node *grouped = scan_groups(call, is_least ? &operation_minimum : &operation_maximum, NULL);
    if (grouped)
        return value_of(grouped);
    Series series = series_of(call->builder, &call->arguments[0], &call->arguments[1], true);
    return value_of(running_extreme(call->builder, series, is_least));
}

/* A single value spreads over the other axes. */
static Node *end_of(Builder *builder, const Value *given, const Node *values, int64_t axis)
{
    Node *end = value_node(builder, given);
    Shape shape = values->shape;
    shape.lengths[axis] = 1;
    clave_type type = builder_common_type(builder, (Node *[]){end, (Node *)values}, 2);
    return end->shape.rank ? end : builder_fill(builder, end, type, &shape);
}

/* Integers are subtracted before a group's first row makes them floats. */
static Value diff_groups(const Call *call)
{
    for (size_t i = 1; i <= 4; i++) {
        if (call->is_bound[i])
            BUILDER_FAIL(call->builder, "with by=, diff takes nothing else; for a longer step, "
                                        "write a - shift(a, n, by=k)");
    }
    return call_decompose(
        call,
        value_is_temporal(call->arguments)
            ? "a - shift(a, by=by)"
            : "where(shift(isnan(a) or true, by=by, fill=false), a - shift(a, by=by, fill=a), nan)",
        NULL);
}

static Value build_diff(const Call *call)
{
    Builder *builder = call->builder;
    const Value *given = call->arguments;
    if (value_is_given(&given[5]))
        return diff_groups(call);
    Node *values = value_array(builder, &given[0]);
    int64_t times = value_is_given(&given[1]) ? value_integer(builder, &given[1], "n") : 1;
    int64_t rank = values->shape.rank;
    if (rank == 0)
        VALUE_FAIL(builder, &given[0], "diff needs an array with at least one axis");
    if (times < 0 || times > HIGHEST_DIFFERENCE)
        VALUE_FAIL(builder, &given[1], "n must be from 0 to %d", HIGHEST_DIFFERENCE);
    int64_t axis = value_is_given(&given[2]) ? value_axis(builder, &given[2], rank) : rank - 1;
    for (size_t side = 0; side < 2 && times > 0; side++) {
        if (!value_is_given(&given[3 + side]))
            continue;
        Node *parts[2];
        parts[side] = end_of(builder, &given[3 + side], values, axis);
        parts[1 - side] = values;
        values = DECOMPOSE(builder, "concat(a, b, axis=axis)", {"a", parts[0]}, {"b", parts[1]},
                           {"axis", builder_size(builder, axis)});
    }
    values = builder_move_axis(builder, values, axis, 0);
    for (; times > 0; times--)
        values =
            DECOMPOSE(builder, values->type == CLAVE_BOOL ? "a[1:] != a[:-1]" : "a[1:] - a[:-1]",
                      {"a", values});
    return value_of(builder_move_axis(builder, values, 0, axis));
}

static Value build_extract(const Call *call)
{
    Builder *builder = call->builder;
    Node *mask = builder_truth(builder, value_array(builder, &call->arguments[0]));
    Node *values = value_array(builder, &call->arguments[1]);
    if (shape_size(&mask->shape) != shape_size(&values->shape))
        BUILDER_FAIL(builder,
                     "the condition has shape %s and the values %s; they need as many elements",
                     shape_text(&mask->shape).text, shape_text(&values->shape).text);
    values = absence_excuse(builder, values, mask, true);
    Node *chosen = scan_select(builder, values, mask, values->type, NULL);
    return value_of(absence_mark(builder, chosen, absence_error(values)));
}

static Value build_nonzero(const Call *call)
{
    Builder *builder = call->builder;
    Node *mask = builder_truth(builder, value_array(builder, &call->arguments[0]));
    return value_of(scan_nonzero(builder, mask, NULL));
}

#define CUMULATIVE "a, *, axis=None, dtype=None, include_initial=false"

static const Function functions[] = {
    {"cumsum", "a, *, axis=None, dtype=None, by=None",
     "The running total. Integers add up in 64 bits.", "cumsum([1, 2, 3])", "1 3 6", build_cumsum},
    {"cumprod", "a, *, axis=None, dtype=None, by=None",
     "The running product. Integers multiply in 64 bits.", "cumprod([2, 3, 4])", "2 6 24",
     build_cumprod},
    {"cumulative_sum", CUMULATIVE,
     "cumsum, but a matrix needs its axis, and the result may start with 0.",
     "cumulative_sum([1, 2, 3], include_initial=true)", "0 1 3 6", build_cumulative,
     &(const Cumulative){build_cumsum, 0}},
    {"cumulative_prod", CUMULATIVE,
     "cumprod, but a matrix needs its axis, and the result may start with 1.",
     "cumulative_prod([2, 3, 4], include_initial=true)", "1 2 6 24", build_cumulative,
     &(const Cumulative){build_cumprod, 1}},
    {"cummax", "a, *, axis=None, by=None", "The greatest value so far; NaN from the first NaN on.",
     "cummax([1, 3, 2, 5])", "1 3 3 5", build_running_extreme, &(const bool){false}},
    {"cummin", "a, *, axis=None, by=None", "The least value so far; NaN from the first NaN on.",
     "cummin([4, 2, 3, 1])", "4 2 2 1", build_running_extreme, &(const bool){true}},
    {"diff", "a, n=1, *, axis=-1, prepend=None, append=None, by=None",
     "Each value less the one before it, n times over. With by=, each group starts with NaN.",
     "diff([1, 4, 9])", "3 5", build_diff, .text = TEXT_DIFFERENCES},
    {"extract", "condition, a", "The values where the condition holds, as a[condition] gives them.",
     "extract([1, 5, 7] > 3, [10, 20, 30])", "20 30", build_extract,
     .text = TEXT_SECOND | TEXT_RESULT},
    {"nonzero", "a", "The flat indices of the values that are not 0 or false.",
     "nonzero([0, 2, 3])", "1 2", build_nonzero, .alias = "flatnonzero"},
};

const FunctionGroup scanning_functions = {"Order, search", functions, COUNT_OF(functions)};
