/* Reductions with by=. All but the product are made of two scatter-adds, the sum and the peak, so a
 * value that does not count is replaced by one that changes nothing. */
#include "compiler/frontend/decomposition.h"
#include "compiler/ir/builder/absence.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/view.h"
#include "ops/group/segments.h"
#include "ops/order/key.h"
#include "ops/reduction/range.h"
#include "ops/scaling/scaling.h"
#include "ops/scatter_add/scatter_add.h"

static Node *masked(const Range *range, Node *values, int64_t otherwise)
{
    Builder *builder = range->builder;
    if (!range->mask)
        return values;
    return builder_select(builder, range->mask, values,
                          builder_literal(builder, number_integer(otherwise)));
}

/* Its counts take in the rows that the mask leaves out. */
static Sums sums_of(const Range *range, Node *values, clave_type type)
{
    Builder *builder = range->builder;
    const Grouping *grouping = range->grouping;
    return scatter_add_sums(builder, masked(range, builder_cast(builder, values, type), 0),
                            grouping->slots, grouping->count);
}

static Node *peaks_of(const Range *range, Node *values)
{
    return scatter_add_peaks(range->builder, values, range->grouping->slots,
                             range->grouping->count);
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
    return DECOMPOSE(range->builder, "counts * values[:1]", {"values", values},
                     {"counts", grouping_column(grouping, counts, values)});
}

Node *grouped_count(const Range *range)
{
    return total_of(range, builder_truth(range->builder, range->values));
}

typedef struct Means {
    Node *means, *counts; /* of the values that count */
    Node *all_counts;
} Means;

static Means means_of(const Range *range, Node *values)
{
    Builder *builder = range->builder;
    clave_type type = builder_float_type(builder, values);
    Sums sums = sums_of(range, values, type);
    Node *counts = sums.counts;
    if (range->mask)
        counts = builder_cast(builder, sums_of(range, range->mask, CLAVE_I64).totals, type);
    return (Means){wide_sum_mean(builder, sums.wide, counts), counts, sums.counts};
}

Node *grouped_mean(const Range *range)
{
    Means found = means_of(range, range->values);
    return grouping_keep(range->grouping, found.means, found.all_counts);
}

/* Wide integers are measured from their group's greatest, so that no offset takes their digits. */
static Node *centred(const Range *range, clave_type type)
{
    Builder *builder = range->builder;
    Node *values = range->values;
    if (loses_digits(values, type)) {
        Node *keys = key_of(builder, values, false);
        Node *greatest = grouping_spread(range->grouping, peaks_of(range, masked(range, keys, 0)));
        values = builder_binary(builder, &operation_subtract, greatest, keys);
    }
    return builder_cast(builder, values, type);
}

/* For each slot. A float's key has its exponent among the upper 32 bits. */
static Node *scales_of(const Range *range, Node *values)
{
    Builder *builder = range->builder;
    Node *keys = key_reversible(builder, DECOMPOSE(builder, "abs(a)", {"a", values}), false);
    Node *shift = builder_literal(builder, number_integer(8 * type_info[keys->type].size - 32));
    Node *upper = DECOMPOSE(builder, "u32(keys >> shift)", {"keys", keys}, {"shift", shift});
    Node *peaks = builder_cast(builder, peaks_of(range, masked(range, upper, 0)), keys->type);
    peaks = builder_binary(builder, &operation_shift_left, peaks, shift);
    return scale_for(builder, key_value(builder, peaks, values->type, false));
}

/* The corrected two-pass algorithm. The deviations would add up to 0, but for the rounding of the
 * mean, which their sum makes good. So a large common offset costs no accuracy. */
Node *grouped_variance(const Range *range)
{
    Builder *builder = range->builder;
    Grouping *grouping = range->grouping;
    clave_type type = builder_float_type(builder, range->values);
    Node *values = centred(range, type),
         *scales = builder_stored(builder, scales_of(range, values));
    values =
        builder_binary(builder, &operation_multiply, values, grouping_spread(grouping, scales));
    Means found = means_of(range, values);
    Node *gaps = builder_binary(builder, &operation_subtract, values,
                                grouping_spread(grouping, found.means));
    Node *squares = builder_binary(builder, &operation_multiply, gaps, gaps);
    squares = DECOMPOSE(builder, "maximum(squares - drift * (drift / maximum(counts, 1)), 0)",
                        {"squares", sums_of(range, squares, type).totals},
                        {"drift", sums_of(range, gaps, type).totals}, {"counts", found.counts});
    Node *spread = spread_of(builder, squares, found.counts, scales);
    return grouping_keep(grouping, range_variance(range, spread, found.counts), found.all_counts);
}

Node *grouped_product(const Range *range)
{
    Builder *builder = range->builder;
    Node *factors = builder_cast(builder, range->values, type_of_total(range->values->type));
    Segments segments = segments_of(range->grouping, masked(range, factors, 1), false);
    return segments_multiply(builder, &segments);
}

/* ---- Peaks ----------------------------------------------------------------------------------- */

Node *grouped_truth(const Range *range)
{
    Builder *builder = range->builder;
    bool wants_all = range->reduction->seeks_least;
    Node *is_decisive =
        DECOMPOSE(builder, wants_all ? "u32(a == 0)" : "u32(a != 0)", {"a", range->values});
    Node *peaks = peaks_of(range, masked(range, is_decisive, 0));
    return grouping_keep(range->grouping,
                         DECOMPOSE(builder, wants_all ? "peak == 0" : "peak != 0", {"peak", peaks}),
                         NULL);
}

static Node *widened(Builder *builder, Node *keys)
{
    return type_info[keys->type].size < 4 ? builder_cast(builder, keys, CLAVE_U32) : keys;
}

/* NaN has the greatest keys in either direction. A float's key moves up by one, so that a peak of 0
 * stands for no value; on the way back, that wraps round to a NaN. */
Node *grouped_extreme(const Range *range)
{
    Builder *builder = range->builder;
    bool descends = range->reduction->seeks_least, is_float = type_is_float(range->values->type);
    Node *keys = key_reversible(builder, range->values, descends), *ranks = widened(builder, keys);
    if (is_float)
        ranks = masked(range, DECOMPOSE(builder, "maximum(k, k + 1)", {"k", keys}), 0);
    Node *peaks = peaks_of(range, ranks);
    Node *best = is_float ? DECOMPOSE(builder, "peak - 1", {"peak", peaks})
                          : builder_cast(builder, peaks, keys->type);
    best = key_value(builder, best, type_info[range->values->type].computes_as, descends);
    return grouping_keep(range->grouping, best, is_float && !range->mask ? peaks : NULL);
}

/* Of the rows that have their group's best value, the first is the farthest from the end. */
static Node *best_rows(const Range *range)
{
    Builder *builder = range->builder;
    Grouping *grouping = range->grouping;
    const Shape *shape = &range->values->shape;
    Node *keys = widened(builder, key_of(builder, range->values, range->reduction->seeks_least));
    Node *best = grouping_spread(grouping, peaks_of(range, masked(range, keys, 0)));
    Node *length = builder_size(builder, shape->lengths[0]);
    Node *distances =
        DECOMPOSE(builder, "where(keys == best, length - row, 0)", {"keys", keys}, {"best", best},
                  {"length", length}, {"row", builder_coordinates(builder, shape, 0)});
    Node *farthest =
        peaks_of(range, builder_cast(builder, distances,
                                     shape->lengths[0] <= UINT32_MAX ? CLAVE_U32 : CLAVE_U64));
    Node *found = DECOMPOSE(builder, "where(farthest > 0, length - i64(farthest), -1)",
                            {"farthest", farthest}, {"length", length});
    if (!range->mask)
        return grouping_keep(grouping, found, farthest);
    Node *counts = grouping_counts(grouping);
    Node *has_answer = DECOMPOSE(builder, "found >= 0 or counts == 0", {"found", found},
                                 {"counts", grouping_column(grouping, counts, found)});
    const char *deferred_error = text_format(
        builder->arena, "%s has no answer for a group in which every value is NaN", range->name);
    return grouping_keep(grouping, builder_require(builder, found, has_answer, deferred_error),
                         counts);
}

Node *grouped_position(const Range *range)
{
    Builder *builder = range->builder;
    const char *deferred_error =
        text_format(builder->arena,
                    "%s gave -1 for a group with no rows, which is no index; test for it, as in "
                    "where(i >= 0, a[i], 0)",
                    range->name);
    return absence_mark(builder, best_rows(range), deferred_error);
}
