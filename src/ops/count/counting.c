/* The functions that count values. */
#include "compiler/frontend/decomposition.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/await.h"
#include "compiler/ir/builder/view.h"
#include "core/integer.h"
#include "ops/along.h"
#include "ops/groups.h"
#include "ops/scaling/scaling.h"
#include "ops/scatter_add/scatter_add.h"

enum { MAX_LISTED_EDGES = 1 << 16, MAX_NARROW_BINS = 1 << 30 };

/* NULL if there are none. */
static Node *weights_of(Builder *builder, const Value *given, const Node *values)
{
    if (!value_is_given(given))
        return NULL;
    Node *weights = value_array(builder, given);
    if (!shape_equal(&weights->shape, &values->shape))
        VALUE_FAIL(builder, given, "the weights have shape %s, but the values %s",
                   shape_text(&weights->shape).text, shape_text(&values->shape).text);
    return builder_flatten(builder, weights);
}

static Node *as_float(Builder *builder, Node *values)
{
    return builder_cast(builder, values, builder_float_type(builder, values));
}

static Node *count_or_weigh(Builder *builder, Node *indices, Node *weights, int64_t count)
{
    return weights ? scatter_add_sums(builder, weights, indices, count).totals
                   : scatter_add_counts(builder, indices, count);
}

static Value build_bincount(const Call *call)
{
    Builder *builder = call->builder;
    const Value *given = call->arguments;
    Node *values = value_array(builder, &given[0]),
         *weights = weights_of(builder, &given[1], values);
    int64_t count = value_is_given(&given[2]) ? value_count(builder, &given[2], "minlength") : 0;
    values = builder_flatten(builder, values);
    if (shape_size(&values->shape) > 0) {
        if (type_is_float(values->type))
            VALUE_FAIL(builder, &given[0],
                       "bincount counts integers, not %s; cast them with i64(), or use histogram",
                       type_info[values->type].name);
        Node *least = DECOMPOSE(builder, "min(a) + 0", {"a", values});
        least = builder_require(builder, least, DECOMPOSE(builder, "least >= 0", {"least", least}),
                                "bincount cannot count the negative value {}");
        Node *needed = DECOMPOSE(builder, "i64(minimum(u64(maximum(least, max(a))), 2**60)) + 1",
                                 {"a", values}, {"least", least});
        count = max_i64(count, builder_await(builder, needed, NULL, 0));
    }
    values = builder_cast(builder, values, count <= MAX_NARROW_BINS ? CLAVE_I32 : CLAVE_I64);
    return value_of(
        count_or_weigh(builder, values, weights ? as_float(builder, weights) : NULL, count));
}

/* ---- Histograms ------------------------------------------------------------------------------ */

typedef struct Bins {
    Node *edges, *indices;
    int64_t count;
} Bins;

static Bins bins_between(Builder *builder, Node *values, const Value *given)
{
    Node *edges = value_array(builder, given);
    if (edges->shape.rank != 1 || edges->shape.lengths[0] < 2)
        VALUE_FAIL(builder, given, "bins must be a number, or a vector of two or more edges");
    int64_t count = edges->shape.lengths[0] - 1;
    Node *last =
        builder_require(builder, builder_cast(builder, builder_size(builder, count - 1), CLAVE_I64),
                        DECOMPOSE(builder, "all(edges[:-1] <= edges[1:])", {"edges", edges}),
                        "the edges of the bins must be in rising order");
    Node *indices = DECOMPOSE(
        builder, "where(a == edges[-1], last, searchsorted(edges, a, side=\"right\") - 1)",
        {"a", values}, {"edges", edges}, {"last", last});
    return (Bins){edges, indices, count};
}

/* NumPy works these out in f64 even for f32, which the host can do for a device without it. */
static Node *listed_edges(Builder *builder, double low, double high, int64_t count)
{
    Node **edges = ARENA_NEW(builder->arena, Node *, (size_t)count + 1);
    double step = (high - low) / (double)count;
    for (int64_t i = 0; i <= count; i++)
        edges[i] =
            builder_literal(builder, number_float(i < count ? (double)i * step + low : high));
    return builder_add(builder,
                       (Node){NODE_TABLE, CLAVE_F32, {1, {count + 1}}, edges, (size_t)count + 1});
}

static void find_range(Builder *builder, Node *values, const Value *given, Node **ends)
{
    if (!value_is_given(given)) {
        bool is_empty = shape_size(&values->shape) == 0;
        ends[0] = DECOMPOSE(builder, is_empty ? "0" : "min(a)", {"a", values});
        ends[1] = DECOMPOSE(builder, is_empty ? "1" : "max(a)", {"a", values});
        return;
    }
    Value pair = value_is_sequence(given) ? *given : (Value){0};
    for (size_t i = 0; i < 2; i++) {
        ends[i] = pair.count == 2 ? value_node(builder, &pair.items[i]) : NULL;
        if (!ends[i] || ends[i]->shape.rank > 0)
            VALUE_FAIL(builder, given, "range must be two numbers, such as [0, 10]");
    }
}

/* Moves the values and the ends together, to near 0, where floats could not otherwise tell the
 * values or the edges apart. The values become floats. */
static Node *centre(Builder *builder, Node *values, Node **ends, Node *bins)
{
    clave_type type = builder_float_type(builder, values);
    bool are_whole = loses_digits(values, type);
    for (size_t i = 0; i < 2; i++)
        are_whole &= node_is_number(ends[i]) ? type_is_integer(ends[i]->type) &&
                                                   builder_fits(builder, ends[i], values->type)
                                             : ends[i]->type == values->type;
    for (size_t i = 0; i < 2 && !are_whole; i++)
        ends[i] = node_is_number(ends[i]) ? ends[i] : builder_cast(builder, ends[i], type);
    if (!are_whole)
        values = builder_cast(builder, values, type);
    Node *origin = DECOMPOSE(
        builder,
        are_whole
            ? "near = clip(0, low, high); where(max(-1.0 * low, 1.0 * high) >= exact, near, 0)"
            : "near = clip(0, low, high); width = where(low == high, 1, high - low)\n"
              "where(width < abs(near) / exact * bins * 4, near, 0)",
        {"low", ends[0]}, {"high", ends[1]}, {"bins", bins},
        {"exact", float_limits(builder, type).exact});
    if (node_is_number(origin) && builder_holds(builder, origin, &operation_equal, 0))
        return builder_cast(builder, values, type);
    if (node_is_number(origin) && !are_whole)
        origin = builder_literal(builder, number_cast(builder_guard(builder, origin), type));
    for (size_t i = 0; i < 2; i++)
        ends[i] = builder_binary(builder, &operation_subtract, ends[i], origin);
    return builder_cast(builder, builder_binary(builder, &operation_subtract, values, origin),
                        type);
}

static Bins even_bins(Builder *builder, Node *values, int64_t count, const Value *range)
{
    const char *deferred_error =
        value_is_given(range)
            ? "the range must be finite, with its lower end first"
            : "histogram finds no range for values with NaN or infinity; give range=[low, high], "
              "or choose the values with a[isfinite(a)]";
    Node *ends[2], *bins = builder_size(builder, count);
    find_range(builder, values, range, ends);
    Node *is_sound =
        DECOMPOSE(builder, "-inf < low <= high < inf", {"low", ends[0]}, {"high", ends[1]});
    if (node_is_number(is_sound) && !builder_guard(builder, is_sound).magnitude)
        VALUE_FAIL(builder, range, "%s", deferred_error);
    Node *last = builder_cast(builder, builder_size(builder, count - 1), CLAVE_I32);
    if (!node_is_number(is_sound))
        last = builder_require(builder, last, is_sound, deferred_error);
    values = centre(builder, values, ends, bins);
    Node *low = DECOMPOSE(builder, "where(a == b, a - 0.5, a)", {"a", ends[0]}, {"b", ends[1]});
    Node *high = DECOMPOSE(builder, "where(a == b, b + 0.5, b)", {"a", ends[0]}, {"b", ends[1]});

    bool is_listed =
        values->type == CLAVE_F32 && node_is_number(is_sound) && count < MAX_LISTED_EDGES;
    Node *edges = is_listed ? listed_edges(builder, builder_guard(builder, low).real,
                                           builder_guard(builder, high).real, count)
                            : NULL;
    low = builder_cast(builder, low, values->type);
    high = builder_cast(builder, high, values->type);
    if (!is_listed)
        edges = DECOMPOSE(builder, "linspace(low, high, bins + 1)", {"bins", bins}, {"low", low},
                          {"high", high});
    /* Rounding can put a guess one bin out, so the edges have the last word. */
    Node *scale =
        scale_for(builder, DECOMPOSE(builder, "max(-low, high)", {"low", low}, {"high", high}));
    Node *guess = DECOMPOSE(
        builder, "clip(i32((a * s - low * s) * (bins / (high * s - low * s))), 0, last)",
        {"a", values}, {"low", low}, {"high", high}, {"bins", bins}, {"last", last}, {"s", scale});
    Node *next = DECOMPOSE(builder, "guess + 1", {"guess", guess});
    Node *indices = DECOMPOSE(
        builder, "where(a <= edges[-1], guess - (a < below) + (a >= above and guess < last), -1)",
        {"a", values}, {"edges", edges}, {"guess", guess}, {"last", last},
        {"below", along_take(builder, edges, guess)}, {"above", along_take(builder, edges, next)});
    return (Bins){edges, indices, count};
}

static Bins find_bins(Builder *builder, Node *values, const Value *given, const Value *range)
{
    if (value_is_given(given) && value_node(builder, given)->shape.rank > 0)
        return bins_between(builder, values, given);
    int64_t count =
        value_is_given(given) ? value_integer(builder, given, "the number of bins") : 10;
    if (count < 1 || count > MAX_NARROW_BINS)
        VALUE_FAIL(builder, given, "the number of bins must be from 1 to 2^30");
    return even_bins(builder, values, count, range);
}

/* Integers stay exact. NULL if there are none. */
static Node *summable_weights(Builder *builder, const Value *given, const Node *values)
{
    Node *weights = weights_of(builder, given, values);
    if (!weights)
        return NULL;
    return type_is_float(weights->type) ? as_float(builder, weights)
                                        : builder_cast(builder, weights, CLAVE_I64);
}

static Value build_histogram(const Call *call)
{
    enum { VALUES, BINS, RANGE, DENSITY, WEIGHTS };
    Builder *builder = call->builder;
    const Value *given = call->arguments;
    Node *values = value_array(builder, &given[VALUES]);
    Node *weights = summable_weights(builder, &given[WEIGHTS], values);
    Bins bins = find_bins(builder, builder_flatten(builder, values), &given[BINS], &given[RANGE]);
    Node *counts = count_or_weigh(builder, bins.indices, weights, bins.count);
    if (value_flag(builder, &given[DENSITY], "density", false))
        counts = DECOMPOSE(builder,
                           "heights = counts / diff(edges); all = sum(counts)\n"
                           "where(isinf(heights), counts / all / diff(edges), heights / all)",
                           {"counts", counts}, {"edges", bins.edges});
    return value_of(counts);
}

/* As in NumPy, a pair has an item for each axis, and anything else serves both. */
static Bins bins_on_axis(Builder *builder, Node *values, const Value *bins, const Value *range,
                         size_t axis)
{
    if (value_is_given(range) &&
        (!value_is_sequence(range) || range->count != 2 || range->items[axis].kind == VALUE_NODE))
        VALUE_FAIL(builder, range, "range must be a pair for each axis, such as [[0, 4], [0, 3]]");
    if (bins->kind == VALUE_NODE && bins->node->shape.rank && bins->node->shape.lengths[0] == 2)
        VALUE_FAIL(builder, bins, "write the bins of the two axes as a list, such as [4, 3]");
    bool is_pair = value_is_sequence(bins) && bins->count == 2;
    return find_bins(builder, builder_flatten(builder, values), is_pair ? &bins->items[axis] : bins,
                     value_is_given(range) ? &range->items[axis] : range);
}

static Value build_histogram2d(const Call *call)
{
    enum { X, Y, BINS, RANGE, DENSITY, WEIGHTS };
    Builder *builder = call->builder;
    const Value *given = call->arguments;
    Node *x = value_array(builder, &given[X]), *y = value_array(builder, &given[Y]);
    if (!shape_equal(&x->shape, &y->shape))
        BUILDER_FAIL(builder, "x has shape %s and y %s; they need the same",
                     shape_text(&x->shape).text, shape_text(&y->shape).text);
    Node *weights = summable_weights(builder, &given[WEIGHTS], x);
    Bins rows = bins_on_axis(builder, x, &given[BINS], &given[RANGE], X);
    Bins columns = bins_on_axis(builder, y, &given[BINS], &given[RANGE], Y);
    Shape shape = {2, {rows.count, columns.count}};
    if (shape_size(&shape) > MAX_NARROW_BINS)
        VALUE_FAIL(builder, &given[BINS], "there can be up to 2^30 bins in all");
    Node *cells = DECOMPOSE(builder, "where(0 <= i < m and 0 <= j < n, i32(i) * n + i32(j), -1)",
                            {"i", rows.indices}, {"m", builder_size(builder, rows.count)},
                            {"j", columns.indices}, {"n", builder_size(builder, columns.count)});
    Node *counts = count_or_weigh(builder, cells, weights, shape_size(&shape));
    counts = builder_reshape(builder, counts, &shape);
    if (value_flag(builder, &given[DENSITY], "density", false))
        counts = DECOMPOSE(builder, "counts / sum(counts) / diff(x)[:, None] / diff(y)",
                           {"counts", counts}, {"x", rows.edges}, {"y", columns.edges});
    return value_of(counts);
}

static const Function functions[] = {
    {"histogram", "a, bins=10, range=None, density=false, weights=None",
     "How many values fall in each bin. `bins` is their number, or their edges.",
     "histogram([1, 2, 2, 9], 2)", "3 1", build_histogram},
    {"histogram2d", "x, y, bins=10, range=None, density=false, weights=None",
     "How many points fall in each cell, with a row for each bin of x. `bins` may be a pair.",
     "histogram2d([1, 2, 9], [0, 5, 5], 2)", "1,1 0,1", build_histogram2d},
    {"bincount", "a, weights=None, minlength=0",
     "How often each of 0, 1, 2 ... occurs, or the sum of its weights.", "bincount([0, 2, 2])",
     "1 0 2", build_bincount},
};

const FunctionGroup counting_functions = {"Order, search", functions, COUNT_OF(functions)};
