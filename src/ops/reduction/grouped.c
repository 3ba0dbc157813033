/* Reductions with by=. All but the product are made of two tallies, the sum and the peak, so a
 * value that does not count is replaced by one that changes nothing. */
#include "compiler/frontend/recipe.h"
#include "compiler/ir/builder/absence.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/view.h"
#include "ops/group/segments.h"
#include "ops/order/key.h"
#include "ops/reduction/range.h"
#include "ops/scaling/scaling.h"
#include "ops/scatter_add/tally.h"

static Node *masked(const Range *range, Node *values, int64_t otherwise)
{
    Graph *graph = range->graph;
    if (!range->mask)
        return values;
    return graph_select(graph, range->mask, values,
                        graph_literal(graph, number_integer(otherwise)));
}

/* Its counts take in the rows that the mask leaves out. */
static Sums sums_of(const Range *range, Node *values, clave_type type)
{
    Graph *graph = range->graph;
    const Grouping *grouping = range->grouping;
    return tally_sums(graph, masked(range, graph_cast(graph, values, type), 0), grouping->slots,
                      grouping->count);
}

static Node *peaks_of(const Range *range, Node *values)
{
    return tally_peaks(range->graph, values, range->grouping->slots, range->grouping->count);
}

/* ---- Sums ------------------------------------------------------------------------------------ */

static Node *total_of(const Range *range, Node *values)
{
    Sums sums = sums_of(range, values, type_of_total(values->type));
    return grouping_keep(range->grouping, sums.totals, sums.counts);
}

static bool is_one_value(const Node *rows)
{
    while (rows->kind == NODE_RESHAPE || (rows->kind == NODE_VIEW && rows->operand_count == 1))
        rows = rows->operands[0];
    return rows->kind == NODE_CONSTANT;
}

Node *grouped_sum(const Range *range)
{
    Node *values = range->values;
    if (values->type != CLAVE_I64 || range->mask || !is_one_value(values) ||
        shape_size(&values->shape) == 0)
        return total_of(range, values);
    Grouping *grouping = range->grouping;
    Node *counts = grouping_keep(grouping, grouping_counts(grouping), NULL);
    return RECIPE(range->graph, "counts * values[:1]", {"values", values},
                  {"counts", grouping_column(grouping, counts, values)});
}

Node *grouped_count(const Range *range)
{
    return total_of(range, graph_truth(range->graph, range->values));
}

typedef struct Means {
    Node *means, *counts; /* of the values that count */
    Node *all_counts;
} Means;

static Means means_of(const Range *range, Node *values)
{
    Graph *graph = range->graph;
    clave_type type = graph_float_type(graph, values);
    Sums sums = sums_of(range, values, type);
    Node *counts = sums.counts;
    if (range->mask)
        counts = graph_cast(graph, sums_of(range, range->mask, CLAVE_I64).totals, type);
    return (Means){wide_sum_mean(graph, sums.wide, counts), counts, sums.counts};
}

Node *grouped_mean(const Range *range)
{
    Means found = means_of(range, range->values);
    return grouping_keep(range->grouping, found.means, found.all_counts);
}

/* Wide integers are measured from their group's greatest, so that no offset takes their digits. */
static Node *centred(const Range *range, clave_type type)
{
    Graph *graph = range->graph;
    Node *values = range->values;
    if (loses_digits(values, type)) {
        Node *keys = key_of(graph, values, false);
        Node *greatest = grouping_spread(range->grouping, peaks_of(range, masked(range, keys, 0)));
        values = graph_binary(graph, &operation_subtract, greatest, keys);
    }
    return graph_cast(graph, values, type);
}

/* For each slot. A float's key has its exponent among the upper 32 bits. */
static Node *scales_of(const Range *range, Node *values)
{
    Graph *graph = range->graph;
    Node *keys = key_reversible(graph, RECIPE(graph, "abs(a)", {"a", values}), false);
    Node *shift = graph_literal(graph, number_integer(8 * type_info[keys->type].size - 32));
    Node *upper = RECIPE(graph, "u32(keys >> shift)", {"keys", keys}, {"shift", shift});
    Node *peaks = graph_cast(graph, peaks_of(range, masked(range, upper, 0)), keys->type);
    peaks = graph_binary(graph, &operation_shift_left, peaks, shift);
    return scale_for(graph, key_value(graph, peaks, values->type, false));
}

/* The deviations would add up to 0, but for the rounding of the mean, which their sum makes good.
 * So a large common offset costs no accuracy. */
Node *grouped_variance(const Range *range)
{
    Graph *graph = range->graph;
    Grouping *grouping = range->grouping;
    clave_type type = graph_float_type(graph, range->values);
    Node *values = centred(range, type), *scales = graph_stored(graph, scales_of(range, values));
    values = graph_binary(graph, &operation_multiply, values, grouping_spread(grouping, scales));
    Means found = means_of(range, values);
    Node *gaps =
        graph_binary(graph, &operation_subtract, values, grouping_spread(grouping, found.means));
    Node *squares = graph_binary(graph, &operation_multiply, gaps, gaps);
    squares = RECIPE(graph, "maximum(squares - drift * (drift / maximum(counts, 1)), 0)",
                     {"squares", sums_of(range, squares, type).totals},
                     {"drift", sums_of(range, gaps, type).totals}, {"counts", found.counts});
    Node *spread = spread_of(graph, squares, found.counts, scales);
    return grouping_keep(grouping, range_variance(range, spread, found.counts), found.all_counts);
}

Node *grouped_product(const Range *range)
{
    Graph *graph = range->graph;
    Node *factors = graph_cast(graph, range->values, type_of_total(range->values->type));
    Segments segments = segments_of(range->grouping, masked(range, factors, 1), false);
    return segments_multiply(graph, &segments);
}

/* ---- Peaks ----------------------------------------------------------------------------------- */

Node *grouped_truth(const Range *range)
{
    Graph *graph = range->graph;
    bool wants_all = range->reduction->seeks_least;
    Node *is_decisive =
        RECIPE(graph, wants_all ? "u32(a == 0)" : "u32(a != 0)", {"a", range->values});
    Node *peaks = peaks_of(range, masked(range, is_decisive, 0));
    return grouping_keep(range->grouping,
                         RECIPE(graph, wants_all ? "peak == 0" : "peak != 0", {"peak", peaks}),
                         NULL);
}

static Node *widened(Graph *graph, Node *keys)
{
    return type_info[keys->type].size < 4 ? graph_cast(graph, keys, CLAVE_U32) : keys;
}

/* NaN has the greatest keys in either direction. A float's key moves up by one, so that a peak of 0
 * stands for no value; on the way back, that wraps round to a NaN. */
Node *grouped_extreme(const Range *range)
{
    Graph *graph = range->graph;
    bool descends = range->reduction->seeks_least, is_float = type_is_float(range->values->type);
    Node *keys = key_reversible(graph, range->values, descends), *ranks = widened(graph, keys);
    if (is_float)
        ranks = masked(range, RECIPE(graph, "maximum(k, k + 1)", {"k", keys}), 0);
    Node *peaks = peaks_of(range, ranks);
    Node *best = is_float ? RECIPE(graph, "peak - 1", {"peak", peaks})
                          : graph_cast(graph, peaks, keys->type);
    best = key_value(graph, best, type_info[range->values->type].computes_as, descends);
    return grouping_keep(range->grouping, best, is_float && !range->mask ? peaks : NULL);
}

/* Of the rows that have their group's best value, the first is the farthest from the end. */
static Node *best_rows(const Range *range)
{
    Graph *graph = range->graph;
    Grouping *grouping = range->grouping;
    const Shape *shape = &range->values->shape;
    Node *keys = widened(graph, key_of(graph, range->values, range->reduction->seeks_least));
    Node *best = grouping_spread(grouping, peaks_of(range, masked(range, keys, 0)));
    Node *length = graph_size(graph, shape->lengths[0]);
    Node *distances =
        RECIPE(graph, "where(keys == best, length - row, 0)", {"keys", keys}, {"best", best},
               {"length", length}, {"row", graph_coordinates(graph, shape, 0)});
    Node *farthest =
        peaks_of(range, graph_cast(graph, distances,
                                   shape->lengths[0] <= UINT32_MAX ? CLAVE_U32 : CLAVE_U64));
    Node *found = RECIPE(graph, "where(farthest > 0, length - i64(farthest), -1)",
                         {"farthest", farthest}, {"length", length});
    if (!range->mask)
        return grouping_keep(grouping, found, farthest);
    Node *counts = grouping_counts(grouping);
    Node *has_answer = RECIPE(graph, "found >= 0 or counts == 0", {"found", found},
                              {"counts", grouping_column(grouping, counts, found)});
    const char *complaint = text_format(
        graph->arena, "%s has no answer for a group in which every value is NaN", range->name);
    return grouping_keep(grouping, graph_require(graph, found, has_answer, complaint), counts);
}

Node *grouped_position(const Range *range)
{
    Graph *graph = range->graph;
    const char *complaint =
        text_format(graph->arena,
                    "%s gave -1 for a group with no rows, which is no index; test for it, as in "
                    "where(i >= 0, a[i], 0)",
                    range->name);
    return absence_mark(graph, best_rows(range), complaint);
}
