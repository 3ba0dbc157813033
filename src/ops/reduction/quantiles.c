/* Medians and quantiles: the two values on either side of a place in the order, and a blend. */
#include "compiler/frontend/decomposition.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/view.h"
#include "ops/along.h"
#include "ops/group/segments.h"
#include "ops/groups.h"
#include "ops/order/key.h"
#include "ops/order/rank.h"
#include "ops/scatter_add/scatter_add.h"

#include <math.h>

typedef enum Method { LINEAR, MIDPOINT, LOWER, HIGHER, NEAREST } Method;

typedef struct Variant {
    bool skips_nan, takes_percent;
} Variant;

typedef struct Sample {
    Builder *builder;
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
    Builder *builder = sample->builder;
    sample->segments = segments_of(grouping, rows, true);
    sample->rows = sample->segments.values;
    sample->kept = sample->segments.shape;
    Node *counts = sample->segments.counts;
    if (sample->skips_nan) {
        Node *are_numbers = DECOMPOSE(builder, "i64(a == a)", {"a", rows});
        Sums sums = scatter_add_sums(builder, are_numbers, grouping->slots, grouping->count);
        counts = builder_flatten(builder, grouping_keep(grouping, sums.totals, NULL));
    }
    sample->last = DECOMPOSE(builder, "maximum(counts - 1, 0)[:, None]", {"counts", counts});
}

static void sample_axes(Sample *sample, Node *values, const Value *given)
{
    Builder *builder = sample->builder;
    int64_t axes = value_axes(builder, &given[AXIS], values->shape.rank);
    bool keeps_axes = value_flag(builder, &given[KEEPDIMS], "keepdims", false);
    for (int64_t i = 0; i < values->shape.rank; i++) {
        if (!(axes >> i & 1) || keeps_axes)
            builder_add_axis(builder, &sample->kept, axes >> i & 1 ? 1 : values->shape.lengths[i]);
    }
    sample->rows = along_axes(builder, values, axes);
    sample->last =
        DECOMPOSE(builder,
                  sample->skips_nan ? "maximum(count_nonzero(a == a, axis=1, keepdims=true) - 1, 0)"
                                    : "size(a, axis=1) - 1",
                  {"a", sample->rows});
}

static Sample sample_of(const Call *call, const Value *given)
{
    Builder *builder = call->builder;
    Grouping *grouping =
        grouping_of(builder, &given[BY], &given[GROUPS], &given[AXIS], &given[KEEPDIMS]);
    Node *values = grouping ? grouping_values(grouping, &call->arguments[0])
                            : value_array(builder, &call->arguments[0]);
    const Variant *variant = call->function->detail;
    Sample sample = {builder, variant->skips_nan && type_is_float(values->type), grouping != NULL};
    if (grouping)
        sample_groups(&sample, grouping, grouping_rows(grouping, values));
    else
        sample_axes(&sample, values, given);
    return sample;
}

static Node *pairs_in_rows(const Sample *sample, Node *ranks)
{
    Builder *builder = sample->builder;
    Node *rows = sample->rows;
    Node *keys = rank_keys(builder, key_reversible(builder, rows, false), ranks);
    Node *pairs = key_value(builder, keys, type_info[rows->type].computes_as, false);
    if (!type_is_float(rows->type) || sample->skips_nan)
        return pairs;
    return DECOMPOSE(builder, "where(any(a != a, axis=1)[:, None, None], nan, pairs)", {"a", rows},
                     {"pairs", pairs});
}

/* A segment with a NaN ends in one. An empty one gives NaN, or 0 if the values are whole. */
static Node *pairs_in_segments(const Sample *sample, Node *ranks)
{
    Builder *builder = sample->builder;
    const Segments *segments = &sample->segments;
    const char *answer = !type_is_float(segments->values->type) ? "pairs * (count > 0)"
                         : sample->skips_nan
                             ? "where(count > 0, pairs, nan)"
                             : "where(count > 0 and not isnan(at(count - 1)), pairs, nan)";
    const char *text =
        text_format(builder->arena,
                    "count = counts[:, None, None]\n"
                    "at(rank) = a[clip(starts[:, None, None] + rank, 0, size(a) - 1)]\n"
                    "pairs = at(ranks); %s",
                    answer);
    return DECOMPOSE(builder, text, {"a", segments->values}, {"starts", segments->starts},
                     {"counts", segments->counts}, {"ranks", ranks});
}

/* The value at each rank, and the next; in the shape (results, count). */
static void find_neighbours(const Sample *sample, Node *ranks, int64_t count, Node **neighbours)
{
    Builder *builder = sample->builder;
    ranks = DECOMPOSE(builder, "minimum(i64(ranks)[..., None] + arange(2), i64(last)[..., None])",
                      {"ranks", ranks}, {"last", sample->last});
    ranks = builder_broadcast(builder, ranks, &(Shape){3, {shape_size(&sample->kept), count, 2}});
    Node *pairs = (sample->is_grouped ? pairs_in_segments : pairs_in_rows)(sample, ranks);
    neighbours[0] = DECOMPOSE(builder, "pairs[..., 0]", {"pairs", pairs});
    neighbours[1] = DECOMPOSE(builder, "pairs[..., 1]", {"pairs", pairs});
}

static Node *as_float(const Sample *sample, Node *neighbour)
{
    Builder *builder = sample->builder;
    Node *value = builder_cast(builder, neighbour, builder_float_type(builder, neighbour));
    if (!sample->is_grouped || type_is_float(neighbour->type))
        return value;
    return DECOMPOSE(builder, "where(counts[:, None] > 0, a, nan)", {"a", value},
                     {"counts", sample->segments.counts});
}

static Value all_nan(const Sample *sample, const Shape *shape)
{
    Builder *builder = sample->builder;
    return value_of(builder_fill(builder, builder_literal(builder, number_float(NAN)),
                                 builder_float_type(builder, sample->rows), shape));
}

static Value build_median(const Call *call)
{
    Builder *builder = call->builder;
    Sample sample = sample_of(call, &call->arguments[1]);
    if (shape_size(&sample.rows->shape) == 0)
        return all_nan(&sample, &sample.kept);
    Node *middle[2];
    find_neighbours(&sample, DECOMPOSE(builder, "last // 2", {"last", sample.last}), 1, middle);
    Node *median = DECOMPOSE(
        builder, "where(last % 2 == 0, a, where(isinf(a + b), a / 2 + b / 2, (a + b) / 2))",
        {"last", sample.last}, {"a", as_float(&sample, middle[0])},
        {"b", as_float(&sample, middle[1])});
    return value_of(builder_reshape(builder, median, &sample.kept));
}

/* The place in the order that each q stands for. */
static Node *places_of(const Sample *sample, const Value *given, bool is_percent)
{
    const char *deferred_error = is_percent ? "q must be from 0 to 100" : "q must be from 0 to 1";
    Builder *builder = sample->builder;
    Node *q = value_node(builder, given), *last = sample->last;
    if (is_percent)
        q = DECOMPOSE(builder, "q / 100", {"q", q});
    Node *is_sound = DECOMPOSE(builder, "0 <= q <= 1", {"q", q});
    if (node_is_number(q)) {
        if (!builder_guard(builder, is_sound).magnitude)
            VALUE_FAIL(builder, given, "%s", deferred_error);
        return DECOMPOSE(builder, "1.0 * q * last", {"q", q}, {"last", last});
    }
    last = builder_require(builder, builder_cast(builder, last, CLAVE_I64),
                           builder_flatten(builder, is_sound), deferred_error);
    q = builder_flatten(builder, builder_cast(builder, q, builder_float_type(builder, q)));
    return DECOMPOSE(builder, "where(last > 0, q * last, 0)", {"q", q}, {"last", last});
}

static Node *blend(const Sample *sample, Node *const *neighbours, Node *places, Method method,
                   bool q_adapts)
{
    Builder *builder = sample->builder;
    clave_type type = builder_float_type(builder, sample->rows);
    Node *share = DECOMPOSE(
        builder, method == MIDPOINT ? "(at > floor(at)) * 0.5" : "at - floor(at)", {"at", places});
    /* NumPy's bits, unless the distance overflows or an end is infinite. */
    return DECOMPOSE(builder,
                     "near = where(t < 0.5, a + (b - a) * t, b - (b - a) * (1 - t))\n"
                     "where(t == 0, a, where(isfinite(b - a), near, a * (1 - t) + b * t))",
                     {"a", as_float(sample, neighbours[0])}, {"b", as_float(sample, neighbours[1])},
                     {"t", q_adapts ? builder_cast(builder, share, type) : share});
}

static Value build_quantile(const Call *call)
{
    static const char *const methods[] = {"linear", "midpoint", "lower", "higher", "nearest", NULL};
    static const char *const roundings[] = {"floor(at)", "floor(at)", "floor(at)", "ceil(at)",
                                            "round(at)"};
    Builder *builder = call->builder;
    const Value *given = call->arguments;
    Sample sample = sample_of(call, &given[2]);
    Method method = (Method)value_choice(builder, &given[6], "method", methods);
    const Variant *variant = call->function->detail;
    Node *q = value_node(builder, &given[1]);
    Node *places = places_of(&sample, &given[1], variant->takes_percent);
    Shape shape = q->shape;
    for (int64_t axis = 0; axis < sample.kept.rank; axis++)
        builder_add_axis(builder, &shape, sample.kept.lengths[axis]);
    if (shape_size(&sample.rows->shape) == 0 || shape_size(&shape) == 0)
        return all_nan(&sample, &shape);
    Node *neighbours[2];
    find_neighbours(&sample, DECOMPOSE(builder, roundings[method], {"at", places}),
                    shape_size(&q->shape), neighbours);
    Node *found = method >= LOWER ? neighbours[0]
                                  : blend(&sample, neighbours, places, method, node_is_number(q));
    return value_of(builder_reshape(builder, builder_move_axis(builder, found, 1, 0), &shape));
}

#define MEDIAN "a, *, axis=None, keepdims=false, " GROUP_PARAMETERS
#define QUANTILE "a, q, *, axis=None, keepdims=false, " GROUP_PARAMETERS ", method=\"linear\""
#define AS(build, ...) build, (&(const Variant){__VA_ARGS__})

static const Function functions[] = {
    {"median", MEDIAN, "The middle value, or the mean of the middle two.", "median([7, 1, 2, 4])",
     "3.0", AS(build_median, false)},
    {"quantile", QUANTILE,
     "The value with a share q of the others below it. Other methods: lower, higher, nearest, "
     "midpoint.",
     "quantile([0, 10, 20], [0.25, 1])", "5.0 20.0", AS(build_quantile, false)},
    {"percentile", QUANTILE, "quantile, with q from 0 to 100.",
     "percentile([0, 10, 20], [25, 100])", "5.0 20.0", AS(build_quantile, .takes_percent = true)},
    {"nanmedian", MEDIAN, "median, skipping NaNs.", "nanmedian([7, nan, 1])", "4.0",
     AS(build_median, .skips_nan = true)},
    {"nanquantile", QUANTILE, "quantile, skipping NaNs.", "nanquantile([0, nan, 10], 0.1)", "1.0",
     AS(build_quantile, .skips_nan = true)},
    {"nanpercentile", QUANTILE, "percentile, skipping NaNs.", "nanpercentile([0, nan, 10], 10)",
     "1.0", AS(build_quantile, .skips_nan = true, .takes_percent = true)},
};

const FunctionGroup quantile_functions = {"Order, search", functions, COUNT_OF(functions)};
