/* The functions of series: their arguments, their types and their declarations. */
#include "ops/series/series.h"

#include "compiler/frontend/recipe.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/view.h"
#include "ops/along.h"
#include "ops/groups.h"
#include "ops/reduction/range.h"
#include "ops/scaling/scaling.h"

#include <inttypes.h>
#include <math.h>

/* A single value counts as a vector of one. */
static Node *vector(Graph *graph, const Value *given, const char *name)
{
    Node *node = value_array(graph, given);
    if (node->shape.rank > 1)
        VALUE_FAIL(graph, given, "%s must be a vector, but its shape is %s", name,
                   shape_text(&node->shape).text);
    if (shape_size(&node->shape) == 0)
        VALUE_FAIL(graph, given, "%s is empty, and needs at least one value", name);
    return graph_flatten(graph, node);
}

static clave_type common_float(const Graph *graph, Node *const *nodes, size_t count)
{
    clave_type type = type_info[graph_common_type(graph, nodes, count)].computes_as;
    return type_is_float(type) ? type : graph->default_float;
}

/* ---- Moving windows -------------------------------------------------------------------------- */

typedef struct Statistic {
    WindowKind kind;
    bool takes_root;
} Statistic;

static Value build_moving(const Call *call)
{
    Graph *graph = call->graph;
    const Value *given = call->arguments;
    const Statistic *statistic = call->function->detail;
    Along along = along_axis(graph, &given[0], &given[2], call->is_bound[2]);
    int64_t window = value_integer(graph, &given[1], "n");
    if (window < 1)
        VALUE_FAIL(graph, &given[1],
                   "n is the number of values in a window, and must be 1 or more");
    clave_type type = graph_float_type(graph, along.rows);
    bool is_spread = statistic->kind == WINDOW_SPREAD;
    Range each_row = range_over(graph, along.rows, INT64_C(1) << (along.rows->shape.rank - 1));
    Node *rows = is_spread ? range_centred(&each_row, type) : graph_cast(graph, along.rows, type);
    Node *result = moving_windows(graph, statistic->kind, rows, window);
    if (is_spread) {
        Node *count = graph_size(graph, window);
        Node *freedom =
            RECIPE(graph, "where(n > ddof, n - ddof, nan)", {"n", count},
                   {"ddof", value_single(graph, &given[3], "ddof", graph_size(graph, 0))});
        result = spread_variance(graph, result, count, freedom, statistic->takes_root);
    }
    return value_of(along_restore(graph, &along, result));
}

/* ---- Convolution and interpolation ----------------------------------------------------------- */

static Value build_convolve(const Call *call)
{
    static const char *const modes[] = {"full", "same", "valid", NULL};
    Graph *graph = call->graph;
    const Value *given = call->arguments;
    Node *both[] = {value_node(graph, &given[0]), value_node(graph, &given[1])};
    clave_type type = type_info[graph_common_type(graph, both, 2)].computes_as;
    for (size_t i = 0; i < 2; i++) {
        Value converted = value_of(graph_convert(graph, both[i], type));
        converted.place = given[i].place;
        both[i] = vector(graph, &converted, i ? "weights" : "a");
    }
    bool swaps = shape_size(&both[1]->shape) > shape_size(&both[0]->shape);
    Node *values = both[swaps], *weights = both[!swaps];
    int64_t length = shape_size(&values->shape), overhang = shape_size(&weights->shape) - 1;
    int64_t counts[] = {length + overhang, length, length - overhang};
    return value_of(
        convolution(graph, values, weights, counts[value_choice(graph, &given[2], "mode", modes)]));
}

enum { X, XP, FP, LEFT, RIGHT, PERIOD };

/* Brings x, xp and fp into one period, with a point from the next on either side. */
static void wrap_round(Graph *graph, const Value *given, Node **nodes)
{
    static const char recipe[] =
        "p = abs(period); order = argsort(xp % p); at = (xp % p)[order]; f = fp[order]\n"
        "x % p, concat(at[-1:] - p, at, at[:1] + p), concat(f[-1:], f, f[:1])";
    Node *period = value_single(graph, given, "period", NULL);
    if (node_is_number(period) && graph_holds(graph, period, &operation_equal, 0))
        VALUE_FAIL(graph, given, "period cannot be 0");
    period = graph_cast(graph, period, nodes[X]->type);
    Ingredient ingredients[] = {
        {"x", nodes[X]}, {"xp", nodes[XP]}, {"fp", nodes[FP]}, {"period", period}, {0}};
    const Value *wrapped = graph_recipe(graph, recipe, ingredients).items;
    nodes[X] = wrapped[X].node;
    nodes[XP] = graph_stored(graph, wrapped[XP].node);
    nodes[FP] = graph_stored(graph, wrapped[FP].node);
}

/* Wide integers, such as timestamps, lose their common offset before they become floats. */
static void centre_positions(Graph *graph, Node **nodes, clave_type type)
{
    clave_type common = graph_common_type(graph, nodes, 2);
    if (!type_is_integer(common) || !loses_digits(graph_cast(graph, nodes[XP], common), type) ||
        (node_is_number(nodes[X]) && !graph_fits(graph, nodes[X], common)))
        return;
    Node *origin = RECIPE(graph, "clip(0, xp[0], xp[-1])", {"xp", nodes[XP]});
    for (size_t i = X; i <= XP; i++)
        nodes[i] = integer_distance(graph, graph_cast(graph, nodes[i], common), origin, type);
}

static Value build_interp(const Call *call)
{
    Graph *graph = call->graph;
    const Value *given = call->arguments;
    Node *nodes[] = {value_node(graph, &given[X]), vector(graph, &given[XP], "xp"),
                     vector(graph, &given[FP], "fp")};
    if (!shape_equal(&nodes[XP]->shape, &nodes[FP]->shape))
        GRAPH_FAIL(graph, "xp has %" PRId64 " values and fp %" PRId64 "; they need as many",
                   shape_size(&nodes[XP]->shape), shape_size(&nodes[FP]->shape));
    clave_type type = common_float(graph, nodes, COUNT_OF(nodes));
    if (!value_is_given(&given[PERIOD]))
        centre_positions(graph, nodes, type);
    for (size_t i = 0; i < COUNT_OF(nodes); i++)
        nodes[i] = graph_cast(graph, nodes[i], type);
    if (value_is_given(&given[PERIOD]))
        wrap_round(graph, &given[PERIOD], nodes);
    Node *ends[] = {
        value_single(graph, &given[LEFT], "left", RECIPE(graph, "f[0]", {"f", nodes[FP]})),
        value_single(graph, &given[RIGHT], "right", RECIPE(graph, "f[-1]", {"f", nodes[FP]}))};
    for (size_t i = 0; i < 2; i++)
        ends[i] = graph_cast(graph, ends[i], type);
    return value_of(
        interpolation(graph, nodes[X], nodes[XP], nodes[FP], graph_stack(graph, ends, 2, 0)));
}

/* ---- Correlation ----------------------------------------------------------------------------- */

static Value build_corr(const Call *call)
{
    static const Reducer correlation = {"correlation", "ops/series/correlation.cl", 15, 16,
                                        .may_retry = true};
    Graph *graph = call->graph;
    const Value *given = call->arguments;
    Node *pair[] = {value_node(graph, &given[0]), value_node(graph, &given[1])};
    clave_type type = common_float(graph, pair, 2);
    for (size_t i = 0; i < 2; i++)
        pair[i] = node_is_number(pair[i]) ? graph_cast(graph, pair[i], type) : pair[i];
    Shape shape = graph_broadcast_together(graph, pair, 2);
    Range range = range_over(graph, pair[0], value_axes(graph, &given[2], shape.rank));
    const Shape *wanted =
        value_flag(graph, &given[3], "keepdims", false) ? &range.kept_with_ones : &range.kept;
    if (shape_size(&shape) == 0)
        return value_of(graph_fill(graph, graph_literal(graph, number_float(NAN)), type, wanted));
    Node *counts = RECIPE(graph, call->function->detail, {"a", pair[0]}, {"b", pair[1]});
    range.mask = graph_fill(graph, counts, CLAVE_BOOL, &shape);
    for (size_t i = 0; i < 2; i++) {
        range.values = pair[i];
        pair[i] = range_centred(&range, type);
    }
    Node *operands[] = {pair[0], range.mask, pair[1]};
    Node *found = graph_add(graph, (Node){NODE_REDUCE, type, range.kept, operands, 3,
                                          .reducer = &correlation, .axes = range.axes});
    return value_of(graph_reshape(graph, found, wanted));
}

#define WINDOW "a, n, *, axis=-1"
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
    {"interp", "x, xp, fp, left=None, right=None, period=None",
     "The value at each x of the line through the points (xp, fp), where xp rises.",
     "interp([1.5, 9], [1, 2], [10, 20])", "15.0 20.0", build_interp},
    {"corr", PAIRS, "Pearson's correlation, from -1 to 1.", "corr([1, 2, 3], [6, 4, 2])", "-1.0",
     build_corr, "true"},
    {"nancorr", PAIRS, "corr, skipping the pairs that hold a NaN.",
     "nancorr([1, 2, 3, nan], [1, 2, 3, 0])", "1.0", build_corr, "a == a and b == b"},
};

const FunctionGroup series_functions = {"Series", functions, COUNT_OF(functions)};
