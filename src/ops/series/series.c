/* The functions of series: their arguments, their types and their declarations. */
#include "ops/series/series.h"

#include "compiler/frontend/decomposition.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/view.h"
#include "ops/along.h"
#include "ops/fourier/overlap_save.h"
#include "ops/group/lineup.h"
#include "ops/groups.h"
#include "ops/recurrence/recurrence.h"
#include "ops/reduction/partials.h"
#include "ops/reduction/range.h"
#include "ops/scaling/scaling.h"

#include <inttypes.h>
#include <math.h>

/* A single value counts as a vector of one. */
static Node *vector(Builder *builder, const Value *given, const char *name)
{
    Node *node = value_array(builder, given);
    if (node->shape.rank > 1)
        VALUE_FAIL(builder, given, "%s must be a vector, but its shape is %s", name,
                   shape_text(&node->shape).text);
    if (shape_size(&node->shape) == 0)
        VALUE_FAIL(builder, given, "%s is empty, and needs at least one value", name);
    return builder_flatten(builder, node);
}

static clave_type common_float(const Builder *builder, Node *const *nodes, size_t count)
{
    clave_type type = type_info[builder_common_type(builder, nodes, count)].computes_as;
    return type_is_float(type) ? type : builder->graph->default_float;
}

/* ---- Moving windows -------------------------------------------------------------------------- */

typedef struct Statistic {
    WindowKind kind;
    bool takes_root;
} Statistic;

static Value build_moving(const Call *call)
{
    Builder *builder = call->builder;
    const Value *given = call->arguments;
    const Statistic *statistic = call->function->detail;
    Lineup lineup;
    bool has_groups = lineup_of(call, &lineup);
    Along along =
        has_groups
            ? (Along){builder_stored(builder, lineup_gather(&lineup, value_array(builder, given)))}
            : along_axis(builder, &given[0], &given[2], call->is_bound[2]);
    int64_t window = value_integer(builder, &given[1], "n");
    if (window < 1)
        VALUE_FAIL(builder, &given[1],
                   "n is the number of values in a window, and must be 1 or more");
    clave_type type = builder_float_type(builder, along.rows);
    bool is_spread = statistic->kind == WINDOW_SPREAD;
    Range each_row = range_over(builder, along.rows, INT64_C(1) << (along.rows->shape.rank - 1));
    Node *rows =
        is_spread ? range_centred(&each_row, type) : builder_cast(builder, along.rows, type);
    Node *result = moving_windows(builder, statistic->kind, rows, window);
    if (is_spread) {
        Node *count = builder_size(builder, window);
        Node *freedom =
            DECOMPOSE(builder, "where(n > ddof, n - ddof, nan)", {"n", count},
                      {"ddof", value_single(builder, &given[4], "ddof", builder_size(builder, 0))});
        result = spread_variance(builder, result, count, freedom, statistic->takes_root);
    }
    if (!has_groups)
        return value_of(along_restore(builder, &along, result));
    result = DECOMPOSE(builder, "where(i64(places) < n - 1, nan, a)", {"places", lineup.places},
                       {"n", builder_size(builder, window)}, {"a", result});
    return value_of(lineup_restore(&lineup, result));
}

/* ---- Convolution and interpolation ----------------------------------------------------------- */

static Value build_convolve(const Call *call)
{
    static const char *const modes[] = {"full", "same", "valid", NULL};
    Builder *builder = call->builder;
    const Value *given = call->arguments;
    Node *both[] = {value_node(builder, &given[0]), value_node(builder, &given[1])};
    clave_type type = type_info[builder_common_type(builder, both, 2)].computes_as;
    for (size_t i = 0; i < 2; i++) {
        Value converted = value_of(builder_convert(builder, both[i], type));
        converted.span = given[i].span;
        both[i] = vector(builder, &converted, i ? "weights" : "a");
    }
    bool swaps = shape_size(&both[1]->shape) > shape_size(&both[0]->shape);
    Node *values = both[swaps], *weights = both[!swaps];
    int64_t length = shape_size(&values->shape), overhang = shape_size(&weights->shape) - 1;
    int64_t counts[] = {length + overhang, length, length - overhang};
    Node *sums = convolution(builder, values, weights,
                             counts[value_choice(builder, &given[2], "mode", modes)]);
    return value_of(overlap_save(builder, values, weights, sums));
}

enum { X, XP, FP, LEFT, RIGHT, PERIOD };

/* Brings x, xp and fp into one period, with a point from the next on either side. */
static void wrap_round(Builder *builder, const Value *given, Node **nodes)
{
    static const char decomposition[] =
        "p = abs(period); order = argsort(xp % p); at = (xp % p)[order]; f = fp[order]\n"
        "x % p, concat(at[-1:] - p, at, at[:1] + p), concat(f[-1:], f, f[:1])";
    Node *period = value_single(builder, given, "period", NULL);
    if (node_is_number(period) && builder_holds(builder, period, &operation_equal, 0))
        VALUE_FAIL(builder, given, "period cannot be 0");
    period = builder_cast(builder, period, nodes[X]->type);
    Binding bindings[] = {
        {"x", nodes[X]}, {"xp", nodes[XP]}, {"fp", nodes[FP]}, {"period", period}, {0}};
    const Value *wrapped = builder_decompose(builder, decomposition, bindings).items;
    nodes[X] = wrapped[X].node;
    nodes[XP] = builder_stored(builder, wrapped[XP].node);
    nodes[FP] = builder_stored(builder, wrapped[FP].node);
}

/* Wide integers, such as timestamps, lose their common offset before they become floats. */
static void centre_positions(Builder *builder, Node **nodes, clave_type type)
{
    clave_type common = builder_common_type(builder, nodes, 2);
    if (!type_is_integer(common) || !loses_digits(builder_cast(builder, nodes[XP], common), type) ||
        (node_is_number(nodes[X]) && !builder_fits(builder, nodes[X], common)))
        return;
    Node *origin = DECOMPOSE(builder, "clip(0, xp[0], xp[-1])", {"xp", nodes[XP]});
    for (size_t i = X; i <= XP; i++)
        nodes[i] = integer_distance(builder, builder_cast(builder, nodes[i], common), origin, type);
}

static Value build_interp(const Call *call)
{
    Builder *builder = call->builder;
    const Value *given = call->arguments;
    Node *nodes[] = {value_node(builder, &given[X]), vector(builder, &given[XP], "xp"),
                     vector(builder, &given[FP], "fp")};
    if (!shape_equal(&nodes[XP]->shape, &nodes[FP]->shape))
        BUILDER_FAIL(builder, "xp has %" PRId64 " values and fp %" PRId64 "; they need as many",
                     shape_size(&nodes[XP]->shape), shape_size(&nodes[FP]->shape));
    clave_type type = common_float(builder, nodes, COUNT_OF(nodes));
    if (!value_is_given(&given[PERIOD]))
        centre_positions(builder, nodes, type);
    for (size_t i = 0; i < COUNT_OF(nodes); i++)
        nodes[i] = builder_cast(builder, nodes[i], type);
    if (value_is_given(&given[PERIOD]))
        wrap_round(builder, &given[PERIOD], nodes);
    Node *ends[] = {
        value_single(builder, &given[LEFT], "left", DECOMPOSE(builder, "f[0]", {"f", nodes[FP]})),
        value_single(builder, &given[RIGHT], "right",
                     DECOMPOSE(builder, "f[-1]", {"f", nodes[FP]}))};
    for (size_t i = 0; i < 2; i++)
        ends[i] = builder_cast(builder, ends[i], type);
    return value_of(
        interpolation(builder, nodes[X], nodes[XP], nodes[FP], builder_stack(builder, ends, 2, 0)));
}

/* ---- Filters --------------------------------------------------------------------------------- */

/* Past this many, the terms of b are faster as a convolution than as part of a filter's state. */
enum { LONGEST_CARRIED_NUMERATOR = 17 };

/* The first of a vector, which must be sound. A number is checked at once, and otherwise the device
 * checks it. */
static Node *checked_first(Builder *builder, const Value *given, Node *values, const char *is_sound,
                           const char *message)
{
    size_t count;
    Node *written = value_node(builder, value_items(given, &count));
    Node *first = DECOMPOSE(builder, "values[0]", {"values", values});
    if (node_is_number(written)) {
        if (!builder_guard(builder, DECOMPOSE(builder, is_sound, {"value", written})).magnitude)
            VALUE_FAIL(builder, given, "%s", message);
        return first;
    }
    Node *holds = DECOMPOSE(builder, is_sound, {"value", first});
    return builder_stored(builder, builder_require(builder, first, holds, message));
}

/* A number takes the type as it is, with no f64 on the way. */
static Node *vector_as(Builder *builder, const Value *given, const char *name, clave_type type)
{
    Value converted = value_of(builder_cast(builder, value_node(builder, given), type));
    converted.span = given->span;
    return vector(builder, &converted, name);
}

static Node *finite_response(Builder *builder, Series series, Node *b)
{
    if (shape_size(&series.values->shape) == 0)
        return series.values;
    Along along = along_series(builder, series);
    return along_restore(builder, &along, causal_convolution(builder, along.rows, b));
}

static Value build_lfilter(const Call *call)
{
    Builder *builder = call->builder;
    const Value *given = call->arguments;
    Series series = series_of(builder, &given[2], &given[3], call->is_bound[3]);
    Node *all[] = {value_node(builder, &given[0]), value_node(builder, &given[1]), series.values};
    clave_type type = common_float(builder, all, COUNT_OF(all));
    Node *b = vector_as(builder, &given[0], "b", type),
         *a = vector_as(builder, &given[1], "a", type);
    int64_t b_count = shape_size(&b->shape), a_count = shape_size(&a->shape);
    if (a_count > HIGHEST_FILTER_ORDER + 1)
        VALUE_FAIL(builder, &given[1],
                   "a has %" PRId64 " coefficients, and the limit is %d; apply its factors in turn",
                   a_count, HIGHEST_FILTER_ORDER + 1);
    Node *first = checked_first(builder, &given[1], a, "value != 0", "a[0] cannot be 0");
    b = builder_binary(builder, &operation_divide, b, first);
    a = builder_binary(builder, &operation_divide, a, first);
    series.values = builder_cast(builder, series.values, type);
    if (a_count == 1)
        return value_of(finite_response(builder, series, b));
    if (b_count > a_count && b_count > LONGEST_CARRIED_NUMERATOR) {
        series.values = finite_response(builder, series, b);
        b = builder_fill(builder, builder_literal(builder, number_integer(1)), type,
                         &(Shape){1, {1}});
    }
    return value_of(recursive_filter(builder, series, b, a));
}

static Value build_ewma(const Call *call)
{
    Builder *builder = call->builder;
    const Value *given = call->arguments;
    Series series = series_of(builder, &given[0], &given[2], call->is_bound[2]);
    clave_type type = builder_float_type(builder, series.values);
    series.values = builder_cast(builder, series.values, type);
    if (!value_is_given(&given[1]))
        VALUE_FAIL(builder, &given[1], "alpha must be a number");
    Node *alpha = builder_cast(builder, value_single(builder, &given[1], "alpha", NULL), type);
    alpha = checked_first(builder, &given[1], builder_flatten(builder, alpha), "0 < value <= 1",
                          "alpha must be more than 0 and at most 1");
    return value_of(exponential_average(builder, series, builder_flatten(builder, alpha)));
}

/* ---- Correlation ----------------------------------------------------------------------------- */

static Value build_corr(const Call *call)
{
    static const Reducer correlation = {
        "correlation",    "ops/series/correlation.cl", 15, 16, &merging_correlations,
        .may_retry = true};
    Builder *builder = call->builder;
    const Value *given = call->arguments;
    Node *pair[] = {value_node(builder, &given[0]), value_node(builder, &given[1])};
    clave_type type = common_float(builder, pair, 2);
    for (size_t i = 0; i < 2; i++)
        pair[i] = node_is_number(pair[i]) ? builder_cast(builder, pair[i], type) : pair[i];
    Shape shape = builder_broadcast_together(builder, pair, 2);
    Range range = range_over(builder, pair[0], value_axes(builder, &given[2], shape.rank));
    const Shape *wanted =
        value_flag(builder, &given[3], "keepdims", false) ? &range.kept_with_ones : &range.kept;
    if (shape_size(&shape) == 0)
        return value_of(
            builder_fill(builder, builder_literal(builder, number_float(NAN)), type, wanted));
    Node *counts = DECOMPOSE(builder, call->function->detail, {"a", pair[0]}, {"b", pair[1]});
    range.mask = builder_fill(builder, counts, CLAVE_BOOL, &shape);
    for (size_t i = 0; i < 2; i++) {
        range.values = pair[i];
        pair[i] = range_centred(&range, type);
    }
    Node *operands[] = {pair[0], range.mask, pair[1]};
    Node *found = builder_add(builder, (Node){NODE_REDUCE, type, range.kept, operands, 3,
                                              .reducer = &correlation, .axes = range.axes});
    return value_of(builder_reshape(builder, found, wanted));
}

#define WINDOW "a, n, *, axis=-1, by=None"
#define PAIRS "a, b, *, axis=None, keepdims=false"
#define MOVING(...) build_moving, (&(const Statistic){__VA_ARGS__})

static const Function functions[] = {
    {"moving_sum", WINDOW, "The total of the n values that end at each place; NaN before the nth.",
     "moving_sum([1, 2, 3, 4], 2)", "nan 3.0 5.0 7.0", MOVING(WINDOW_SUM)},
    {"moving_mean", WINDOW, "The average of each such window.", "moving_mean([1, 2, 6, nan], 3)",
     "nan nan 3.0 nan", MOVING(WINDOW_MEAN)},
    {"moving_min", WINDOW, "The least value of each such window.", "moving_min([3, 1, 4, 5], 2)",
     "nan 1.0 1.0 4.0", MOVING(WINDOW_LEAST)},
    {"moving_max", WINDOW, "The greatest value of each such window.", "moving_max([3, 1, 4, 5], 2)",
     "nan 3.0 4.0 5.0", MOVING(WINDOW_GREATEST)},
    {"moving_var", WINDOW ", ddof=0", "The variance of each such window; ddof=1 gives pandas'.",
     "moving_var([1, 3, 7], 2)", "nan 1.0 4.0", MOVING(WINDOW_SPREAD)},
    {"moving_std", WINDOW ", ddof=0",
     "The standard deviation of each such window; ddof=1 gives pandas'.",
     "moving_std([1, 3, 7, 7], 2)", "nan 1.0 2.0 0.0", MOVING(WINDOW_SPREAD, .takes_root = true)},
    {"convolve", "a, weights, mode=\"full\"",
     "The convolution of two vectors. \"same\" keeps the longer one's length, and \"valid\" only "
     "where they overlap wholly.",
     "convolve([1, 2, 3], [1, 10])", "1 12 23 30", build_convolve},
    {"lfilter", "b, a, x, *, axis=-1",
     "The linear filter a[0] y[n] = b[0] x[n] + b[1] x[n-1] + ... - a[1] y[n-1] - ..., from rest.",
     "lfilter([1], [1, -0.5], [4, 0, 0, 8])", "4.0 2.0 1.0 8.5", build_lfilter},
    {"ewma", "x, alpha, *, axis=-1",
     "The exponential moving average, in which each new value has the share alpha. NaNs are "
     "skipped.",
     "ewma([4, 8, nan], 0.25)", "4.0 5.0 5.0", build_ewma},
    {"interp", "x, xp, fp, left=None, right=None, period=None",
     "The value at each x of the line through the points (xp, fp), where xp rises.",
     "interp([1.5, 9], [1, 2], [10, 20])", "15.0 20.0", build_interp},
    {"corr", PAIRS, "Pearson's correlation, from -1 to 1.", "corr([1, 2, 3], [6, 4, 2])", "-1.0",
     build_corr, "true"},
    {"nancorr", PAIRS, "corr, skipping the pairs that hold a NaN.",
     "nancorr([1, 2, 3, nan], [1, 2, 3, 0])", "1.0", build_corr, "a == a and b == b"},
};

const FunctionGroup series_functions = {"Series", functions, COUNT_OF(functions)};
