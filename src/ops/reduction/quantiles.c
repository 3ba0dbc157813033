/* Medians and quantiles: the two values on either side of a place in the order, and a blend. */
#include "compiler/frontend/recipe.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/view.h"
#include "ops/along.h"
#include "ops/group/segments.h"
#include "ops/groups.h"
#include "ops/order/key.h"
#include "ops/order/rank.h"
#include "ops/scatter_add/tally.h"

#include <math.h>

typedef enum Method { LINEAR, MIDPOINT, LOWER, HIGHER, NEAREST } Method;

typedef struct Sample {
    Graph *graph;
    bool skips_nan, is_grouped;
    Node *rows; /* a matrix, with a row for each result, unless it is grouped */
    Node *last; /* the highest rank: a number, or a column */
    Shape kept;
    Segments segments;
} Sample;

/* The arguments that say what to reduce, from the first of them. */
enum { AXIS, KEEPDIMS, BY, GROUPS };

static void sample_groups(Sample *sample, Grouping *grouping, Node *rows)
{
    Graph *graph = sample->graph;
    sample->segments = segments_of(grouping, rows, true);
    sample->rows = sample->segments.values;
    sample->kept = sample->segments.shape;
    Node *counts = sample->segments.counts;
    if (sample->skips_nan) {
        Node *are_numbers = RECIPE(graph, "i64(a == a)", {"a", rows});
        Sums sums = tally_sums(graph, are_numbers, grouping->slots, grouping->count);
        counts = graph_flatten(graph, grouping_keep(grouping, sums.totals, NULL));
    }
    sample->last = RECIPE(graph, "maximum(counts - 1, 0)[:, None]", {"counts", counts});
}

static void sample_axes(Sample *sample, Node *values, const Value *given)
{
    Graph *graph = sample->graph;
    int64_t axes = value_axes(graph, &given[AXIS], values->shape.rank);
    bool keeps_axes = value_flag(graph, &given[KEEPDIMS], "keepdims", false);
    for (int64_t i = 0; i < values->shape.rank; i++) {
        if (!(axes >> i & 1) || keeps_axes)
            graph_add_axis(graph, &sample->kept, axes >> i & 1 ? 1 : values->shape.lengths[i]);
    }
    sample->rows = along_axes(graph, values, axes);
    sample->last =
        RECIPE(graph,
               sample->skips_nan ? "maximum(count_nonzero(a == a, axis=1, keepdims=true) - 1, 0)"
                                 : "size(a, axis=1) - 1",
               {"a", sample->rows});
}

static Sample sample_of(const Call *call, const Value *given)
{
    Graph *graph = call->graph;
    Grouping *grouping =
        grouping_of(graph, &given[BY], &given[GROUPS], &given[AXIS], &given[KEEPDIMS]);
    Node *values = grouping ? grouping_values(grouping, &call->arguments[0])
                            : value_array(graph, &call->arguments[0]);
    Sample sample = {graph, call->function->detail && type_is_float(values->type),
                     grouping != NULL};
    if (grouping)
        sample_groups(&sample, grouping, grouping_rows(grouping, values));
    else
        sample_axes(&sample, values, given);
    return sample;
}

static Node *pairs_in_rows(const Sample *sample, Node *ranks)
{
    Graph *graph = sample->graph;
    Node *rows = sample->rows;
    Node *keys = rank_keys(graph, key_reversible(graph, rows, false), ranks);
    Node *pairs = key_value(graph, keys, type_info[rows->type].computes_as, false);
    if (!type_is_float(rows->type) || sample->skips_nan)
        return pairs;
    return RECIPE(graph, "where(any(a != a, axis=1)[:, None, None], nan, pairs)", {"a", rows},
                  {"pairs", pairs});
}

/* A segment with a NaN ends in one. An empty one gives NaN, or 0 if the values are whole. */
static Node *pairs_in_segments(const Sample *sample, Node *ranks)
{
    Graph *graph = sample->graph;
    const Segments *segments = &sample->segments;
    const char *answer = !type_is_float(segments->values->type) ? "pairs * (count > 0)"
                         : sample->skips_nan
                             ? "where(count > 0, pairs, nan)"
                             : "where(count > 0 and not isnan(at(count - 1)), pairs, nan)";
    const char *text =
        text_format(graph->arena,
                    "count = counts[:, None, None]\n"
                    "at(rank) = a[clip(starts[:, None, None] + rank, 0, size(a) - 1)]\n"
                    "pairs = at(ranks); %s",
                    answer);
    return RECIPE(graph, text, {"a", segments->values}, {"starts", segments->starts},
                  {"counts", segments->counts}, {"ranks", ranks});
}

/* The value at each rank, and the next; in the shape (results, count). */
static void find_neighbours(const Sample *sample, Node *ranks, int64_t count, Node **neighbours)
{
    Graph *graph = sample->graph;
    ranks = RECIPE(graph, "minimum(i64(ranks)[..., None] + arange(2), i64(last)[..., None])",
                   {"ranks", ranks}, {"last", sample->last});
    ranks = graph_broadcast(graph, ranks, &(Shape){3, {shape_size(&sample->kept), count, 2}});
    Node *pairs = (sample->is_grouped ? pairs_in_segments : pairs_in_rows)(sample, ranks);
    neighbours[0] = RECIPE(graph, "pairs[..., 0]", {"pairs", pairs});
    neighbours[1] = RECIPE(graph, "pairs[..., 1]", {"pairs", pairs});
}

static Node *as_float(const Sample *sample, Node *neighbour)
{
    Graph *graph = sample->graph;
    Node *value = graph_cast(graph, neighbour, graph_float_type(graph, neighbour));
    if (!sample->is_grouped || type_is_float(neighbour->type))
        return value;
    return RECIPE(graph, "where(counts[:, None] > 0, a, nan)", {"a", value},
                  {"counts", sample->segments.counts});
}

static Value all_nan(const Sample *sample, const Shape *shape)
{
    Graph *graph = sample->graph;
    return value_of(graph_fill(graph, graph_literal(graph, number_float(NAN)),
                               graph_float_type(graph, sample->rows), shape));
}

static Value build_median(const Call *call)
{
    Graph *graph = call->graph;
    Sample sample = sample_of(call, &call->arguments[1]);
    if (shape_size(&sample.rows->shape) == 0)
        return all_nan(&sample, &sample.kept);
    Node *middle[2];
    find_neighbours(&sample, RECIPE(graph, "last // 2", {"last", sample.last}), 1, middle);
    Node *median =
        RECIPE(graph, "where(last % 2 == 0, a, where(isinf(a + b), a / 2 + b / 2, (a + b) / 2))",
               {"last", sample.last}, {"a", as_float(&sample, middle[0])},
               {"b", as_float(&sample, middle[1])});
    return value_of(graph_reshape(graph, median, &sample.kept));
}

/* The place in the order that each q stands for. */
static Node *places_of(const Sample *sample, const Value *given)
{
    static const char complaint[] = "q must be from 0 to 1";
    Graph *graph = sample->graph;
    Node *q = value_node(graph, given), *last = sample->last;
    Node *is_sound = RECIPE(graph, "0 <= q <= 1", {"q", q});
    if (node_is_number(q)) {
        if (!graph_pin(graph, is_sound).magnitude)
            VALUE_FAIL(graph, given, "%s", complaint);
        return RECIPE(graph, "1.0 * q * last", {"q", q}, {"last", last});
    }
    last = graph_require(graph, graph_cast(graph, last, CLAVE_I64), graph_flatten(graph, is_sound),
                         complaint);
    q = graph_flatten(graph, graph_cast(graph, q, graph_float_type(graph, q)));
    return RECIPE(graph, "where(last > 0, q * last, 0)", {"q", q}, {"last", last});
}

static Node *blend(const Sample *sample, Node *const *neighbours, Node *places, Method method,
                   bool q_adapts)
{
    Graph *graph = sample->graph;
    clave_type type = graph_float_type(graph, sample->rows);
    Node *share = RECIPE(graph, method == MIDPOINT ? "(at > floor(at)) * 0.5" : "at - floor(at)",
                         {"at", places});
    /* NumPy's bits, unless the distance overflows or an end is infinite. */
    return RECIPE(graph,
                  "near = where(t < 0.5, a + (b - a) * t, b - (b - a) * (1 - t))\n"
                  "where(t == 0, a, where(isfinite(b - a), near, a * (1 - t) + b * t))",
                  {"a", as_float(sample, neighbours[0])}, {"b", as_float(sample, neighbours[1])},
                  {"t", q_adapts ? graph_cast(graph, share, type) : share});
}

static Value build_quantile(const Call *call)
{
    static const char *const methods[] = {"linear", "midpoint", "lower", "higher", "nearest", NULL};
    static const char *const roundings[] = {"floor(at)", "floor(at)", "floor(at)", "ceil(at)",
                                            "round(at)"};
    Graph *graph = call->graph;
    const Value *given = call->arguments;
    Sample sample = sample_of(call, &given[2]);
    Method method = (Method)value_choice(graph, &given[6], "method", methods);
    Node *q = value_node(graph, &given[1]), *places = places_of(&sample, &given[1]);
    Shape shape = q->shape;
    for (int64_t axis = 0; axis < sample.kept.rank; axis++)
        graph_add_axis(graph, &shape, sample.kept.lengths[axis]);
    if (shape_size(&sample.rows->shape) == 0 || shape_size(&shape) == 0)
        return all_nan(&sample, &shape);
    Node *neighbours[2];
    find_neighbours(&sample, RECIPE(graph, roundings[method], {"at", places}),
                    shape_size(&q->shape), neighbours);
    Node *found = method >= LOWER ? neighbours[0]
                                  : blend(&sample, neighbours, places, method, node_is_number(q));
    return value_of(graph_reshape(graph, graph_move_axis(graph, found, 1, 0), &shape));
}

#define MEDIAN "a, *, axis=None, keepdims=false, " GROUP_PARAMETERS
#define QUANTILE "a, q, *, axis=None, keepdims=false, " GROUP_PARAMETERS ", method=\"linear\""
#define SKIPS_NAN (&(const bool){true})

static const Function functions[] = {
    {"median", MEDIAN, "The middle value, or the mean of the middle two.", "median([7, 1, 2, 4])",
     "3.0", build_median},
    {"quantile", QUANTILE,
     "The value with a share q of the others below it. Other methods: lower, higher, nearest, "
     "midpoint.",
     "quantile([0, 10, 20], [0.25, 1])", "5.0 20.0", build_quantile},
    {"nanmedian", MEDIAN, "median, skipping NaNs.", "nanmedian([7, nan, 1])", "4.0", build_median,
     SKIPS_NAN},
    {"nanquantile", QUANTILE, "quantile, skipping NaNs.", "nanquantile([0, nan, 10], 0.1)", "1.0",
     build_quantile, SKIPS_NAN},
};

const FunctionGroup quantile_functions = {"Order, search", functions, COUNT_OF(functions)};
