/* The functions that count values. */
#include "compiler/frontend/recipe.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/await.h"
#include "compiler/ir/builder/view.h"
#include "core/integer.h"
#include "ops/along.h"
#include "ops/groups.h"
#include "ops/scaling/scaling.h"
#include "ops/scatter_add/bins.h"
#include "ops/scatter_add/tally.h"

enum { MOST_LISTED_EDGES = 1 << 16, MOST_NARROW_BINS = 1 << 30 };

/* NULL if there are none. */
static Node *weights_of(Graph *graph, const Value *given, const Node *values)
{
    if (!value_is_given(given))
        return NULL;
    Node *weights = value_array(graph, given);
    if (!shape_equal(&weights->shape, &values->shape))
        VALUE_FAIL(graph, given, "the weights have shape %s, but the values %s",
                   shape_text(&weights->shape).text, shape_text(&values->shape).text);
    return graph_flatten(graph, weights);
}

static Node *as_float(Graph *graph, Node *values)
{
    return graph_cast(graph, values, graph_float_type(graph, values));
}

static Node *count_or_weigh(Graph *graph, Node *indices, Node *weights, int64_t count)
{
    return weights ? tally_sums(graph, weights, indices, count).totals
                   : bins_count(graph, indices, count);
}

static Value build_bincount(const Call *call)
{
    Graph *graph = call->graph;
    const Value *given = call->arguments;
    Node *values = value_array(graph, &given[0]), *weights = weights_of(graph, &given[1], values);
    int64_t count = value_is_given(&given[2]) ? value_integer(graph, &given[2], "minlength") : 0;
    if (count < 0)
        VALUE_FAIL(graph, &given[2], "minlength cannot be negative");
    values = graph_flatten(graph, values);
    if (shape_size(&values->shape) > 0) {
        if (type_is_float(values->type))
            VALUE_FAIL(graph, &given[0],
                       "bincount counts integers, not %s; cast them with i64(), or use histogram",
                       type_info[values->type].name);
        Node *least = RECIPE(graph, "min(a) + 0", {"a", values});
        least = graph_require(graph, least, RECIPE(graph, "least >= 0", {"least", least}),
                              "bincount cannot count the negative value {}");
        Node *needed = RECIPE(graph, "i64(minimum(u64(maximum(least, max(a))), 2**60)) + 1",
                              {"a", values}, {"least", least});
        count = greater(count, graph_await(graph, needed, NULL, 0));
    }
    values = graph_cast(graph, values, count <= MOST_NARROW_BINS ? CLAVE_I32 : CLAVE_I64);
    return value_of(
        count_or_weigh(graph, values, weights ? as_float(graph, weights) : NULL, count));
}

/* ---- Histograms ------------------------------------------------------------------------------ */

typedef struct Bins {
    Node *edges, *indices;
    int64_t count;
} Bins;

static Bins bins_between(Graph *graph, Node *values, const Value *given)
{
    Node *edges = value_array(graph, given);
    if (edges->shape.rank != 1 || edges->shape.lengths[0] < 2)
        VALUE_FAIL(graph, given, "bins must be a number, or a vector of two or more edges");
    int64_t count = edges->shape.lengths[0] - 1;
    Node *last = graph_require(graph, graph_cast(graph, graph_size(graph, count - 1), CLAVE_I64),
                               RECIPE(graph, "all(edges[:-1] <= edges[1:])", {"edges", edges}),
                               "the edges of the bins must be in rising order");
    Node *indices =
        RECIPE(graph, "where(a == edges[-1], last, searchsorted(edges, a, side=\"right\") - 1)",
               {"a", values}, {"edges", edges}, {"last", last});
    return (Bins){edges, indices, count};
}

/* NumPy works these out in f64 even for f32, which the host can do for a device without it. */
static Node *listed_edges(Graph *graph, double low, double high, int64_t count)
{
    Node **edges = ARENA_NEW(graph->arena, Node *, (size_t)count + 1);
    double step = (high - low) / (double)count;
    for (int64_t i = 0; i <= count; i++)
        edges[i] = graph_literal(graph, number_float(i < count ? (double)i * step + low : high));
    return graph_add(graph,
                     (Node){NODE_TABLE, CLAVE_F32, {1, {count + 1}}, edges, (size_t)count + 1});
}

static void find_range(Graph *graph, Node *values, const Value *given, Node **ends)
{
    if (!value_is_given(given)) {
        bool is_empty = shape_size(&values->shape) == 0;
        ends[0] = RECIPE(graph, is_empty ? "0" : "min(a)", {"a", values});
        ends[1] = RECIPE(graph, is_empty ? "1" : "max(a)", {"a", values});
        return;
    }
    Value pair = value_is_sequence(given) ? *given : (Value){0};
    for (size_t i = 0; i < 2; i++) {
        ends[i] = pair.count == 2 ? value_node(graph, &pair.items[i]) : NULL;
        if (!ends[i] || ends[i]->shape.rank > 0)
            VALUE_FAIL(graph, given, "range must be two numbers, such as [0, 10]");
    }
}

/* Moves the values and the ends together, to near 0, where floats could not otherwise tell the
 * values or the edges apart. The values become floats. */
static Node *centre(Graph *graph, Node *values, Node **ends, Node *bins)
{
    clave_type type = graph_float_type(graph, values);
    bool are_whole = loses_digits(values, type);
    for (size_t i = 0; i < 2; i++)
        are_whole &= node_is_number(ends[i]) ? type_is_integer(ends[i]->type) &&
                                                   graph_fits(graph, ends[i], values->type)
                                             : ends[i]->type == values->type;
    for (size_t i = 0; i < 2 && !are_whole; i++)
        ends[i] = node_is_number(ends[i]) ? ends[i] : graph_cast(graph, ends[i], type);
    if (!are_whole)
        values = graph_cast(graph, values, type);
    Node *origin = RECIPE(
        graph,
        are_whole
            ? "near = clip(0, low, high); where(max(-1.0 * low, 1.0 * high) >= exact, near, 0)"
            : "near = clip(0, low, high); width = where(low == high, 1, high - low)\n"
              "where(width < abs(near) / exact * bins * 4, near, 0)",
        {"low", ends[0]}, {"high", ends[1]}, {"bins", bins},
        {"exact", float_limits(graph, type).exact});
    if (node_is_number(origin) && graph_holds(graph, origin, &operation_equal, 0))
        return graph_cast(graph, values, type);
    if (node_is_number(origin) && !are_whole)
        origin = graph_literal(graph, number_cast(graph_pin(graph, origin), type));
    for (size_t i = 0; i < 2; i++)
        ends[i] = graph_binary(graph, &operation_subtract, ends[i], origin);
    return graph_cast(graph, graph_binary(graph, &operation_subtract, values, origin), type);
}

static Bins even_bins(Graph *graph, Node *values, int64_t count, const Value *range)
{
    const char *complaint =
        value_is_given(range)
            ? "the range must be finite, with its lower end first"
            : "histogram finds no range for values with NaN or infinity; give range=[low, high], "
              "or choose the values with a[isfinite(a)]";
    Node *ends[2], *bins = graph_size(graph, count);
    find_range(graph, values, range, ends);
    Node *is_sound = RECIPE(graph, "-inf < low <= high < inf", {"low", ends[0]}, {"high", ends[1]});
    if (node_is_number(is_sound) && !graph_pin(graph, is_sound).magnitude)
        VALUE_FAIL(graph, range, "%s", complaint);
    Node *last = graph_cast(graph, graph_size(graph, count - 1), CLAVE_I32);
    if (!node_is_number(is_sound))
        last = graph_require(graph, last, is_sound, complaint);
    values = centre(graph, values, ends, bins);
    Node *low = RECIPE(graph, "where(a == b, a - 0.5, a)", {"a", ends[0]}, {"b", ends[1]});
    Node *high = RECIPE(graph, "where(a == b, b + 0.5, b)", {"a", ends[0]}, {"b", ends[1]});

    bool is_listed =
        values->type == CLAVE_F32 && node_is_number(is_sound) && count < MOST_LISTED_EDGES;
    Node *edges = is_listed ? listed_edges(graph, graph_pin(graph, low).real,
                                           graph_pin(graph, high).real, count)
                            : NULL;
    low = graph_cast(graph, low, values->type);
    high = graph_cast(graph, high, values->type);
    if (!is_listed)
        edges = RECIPE(graph, "linspace(low, high, bins + 1)", {"bins", bins}, {"low", low},
                       {"high", high});
    /* Rounding can put a guess one bin out, so the edges have the last word. */
    Node *scale = scale_for(graph, RECIPE(graph, "max(-low, high)", {"low", low}, {"high", high}));
    Node *guess = RECIPE(
        graph, "clip(i32((a * s - low * s) * (bins / (high * s - low * s))), 0, last)",
        {"a", values}, {"low", low}, {"high", high}, {"bins", bins}, {"last", last}, {"s", scale});
    Node *next = RECIPE(graph, "guess + 1", {"guess", guess});
    Node *indices = RECIPE(
        graph, "where(a <= edges[-1], guess - (a < below) + (a >= above and guess < last), -1)",
        {"a", values}, {"edges", edges}, {"guess", guess}, {"last", last},
        {"below", along_take(graph, edges, guess)}, {"above", along_take(graph, edges, next)});
    return (Bins){edges, indices, count};
}

static Bins find_bins(Graph *graph, Node *values, const Value *given, const Value *range)
{
    if (value_is_given(given) && value_node(graph, given)->shape.rank > 0)
        return bins_between(graph, values, given);
    int64_t count = value_is_given(given) ? value_integer(graph, given, "the number of bins") : 10;
    if (count < 1 || count > MOST_NARROW_BINS)
        VALUE_FAIL(graph, given, "the number of bins must be from 1 to 2^30");
    return even_bins(graph, values, count, range);
}

static Value build_histogram(const Call *call)
{
    enum { VALUES, BINS, RANGE, DENSITY, WEIGHTS };
    Graph *graph = call->graph;
    const Value *given = call->arguments;
    Node *values = value_array(graph, &given[VALUES]);
    Node *weights = weights_of(graph, &given[WEIGHTS], values);
    if (weights)
        weights =
            graph_cast(graph, weights,
                       type_is_float(weights->type) ? graph_float_type(graph, weights) : CLAVE_I64);
    Bins bins = find_bins(graph, graph_flatten(graph, values), &given[BINS], &given[RANGE]);
    Node *counts = count_or_weigh(graph, bins.indices, weights, bins.count);
    if (value_flag(graph, &given[DENSITY], "density", false))
        counts = RECIPE(graph,
                        "heights = counts / diff(edges); all = sum(counts)\n"
                        "where(isinf(heights), counts / all / diff(edges), heights / all)",
                        {"counts", counts}, {"edges", bins.edges});
    return value_of(counts);
}

static const Function functions[] = {
    {"histogram", "a, bins=10, range=None, density=false, weights=None",
     "How many values fall in each bin. `bins` is their number, or their edges.",
     "histogram([1, 2, 2, 9], 2)", "3 1", build_histogram},
    {"bincount", "a, weights=None, minlength=0",
     "How often each of 0, 1, 2 ... occurs, or the sum of its weights.", "bincount([0, 2, 2])",
     "1 0 2", build_bincount},
};

const FunctionGroup counting_functions = {"Order, search", functions, COUNT_OF(functions)};
