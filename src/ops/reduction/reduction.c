/* Reductions. A few reducers do the work, and the graph does the rest: a mean is a sum and a
 * division, and skipping NaNs is a mask. Reducers over one range then share a pass by themselves.
 */
#include "compiler/frontend/decomposition.h"
#include "compiler/ir/builder/absence.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/view.h"
#include "ops/groups.h"
#include "ops/product/contraction.h"
#include "ops/reduction/partials.h"
#include "ops/reduction/unrolled.h"
#include "ops/scaling/scaling.h"

#include <math.h>

enum { ANY_NUMBER = 1024 };

#define PLAIN(name) name, "ops/reduction/plain.cl", 1, ANY_NUMBER, &reducing_again
#define POSITION(name) name, "ops/reduction/extreme_position.cl", 2, ANY_NUMBER

static const Reducer integer_sum = {"sum", "ops/reduction/integer_sum.cl", 1, 128, &reducing_again};
static const Reducer float_sum = {
    "sum", "ops/reduction/float_sum.cl", 3, 24, &merging_sums, .may_retry = true};
static const Reducer squared_deviations = {
    "deviations", "ops/reduction/deviations.cl", 7, 16, &merging_deviations, .may_retry = true};
static const Reducer length = {"norm", "ops/reduction/length.cl", 4,
                               24,     &reducing_again,           .may_retry = true};
static const Reducer float_product = {FLOAT_PRODUCT("prod"), &merging_products};
static const Reducer product = {PLAIN("prod")}, any_true = {PLAIN("any")},
                     all_true = {PLAIN("all")};
static const Reducer least = {PLAIN("min")}, greatest = {PLAIN("max")};
static const Reducer least_number = {PLAIN("nanmin")}, greatest_number = {PLAIN("nanmax")};
static const Reducer least_position = {POSITION("argmin"), &merging_least},
                     greatest_position = {POSITION("argmax"), &merging_greatest};

static Node *integer(Builder *builder, int64_t value)
{
    return builder_literal(builder, number_integer(value));
}

/* ---- Reducers -------------------------------------------------------------------------------- */

static Node *add_reducer(const Range *range, const Reducer *reducer, clave_type type, Node *values,
                         Node *positions)
{
    Builder *builder = range->builder;
    Node *mask = range->mask
                     ? range->mask
                     : builder_fill(builder, integer(builder, 1), CLAVE_BOOL, &values->shape);
    Node *operands[] = {values, mask, positions};
    return builder_add(builder, (Node){NODE_REDUCE, type, range->kept, operands, positions ? 3 : 2,
                                       .reducer = reducer, .axes = range->axes});
}

static Node *reduce_or(const Range *range, const Reducer *reducer, clave_type type, Node *values,
                       int64_t if_empty)
{
    if (range->length == 0)
        return builder_fill(range->builder, integer(range->builder, if_empty), type, &range->kept);
    return add_reducer(range, reducer, type, values, NULL);
}

static Node *sum_of(const Range *range, Node *values)
{
    if (values->type == CLAVE_BOOL)
        values = builder_cast(range->builder, values, CLAVE_I8);
    clave_type type = type_of_total(values->type);
    if (!range_is_worth_unrolling(range, values))
        return reduce_or(range, type_is_float(type) ? &float_sum : &integer_sum, type, values, 0);
    values = builder_cast(range->builder, values, type);
    return type_is_float(type) ? unrolled_sum(range, values).plain
                               : unrolled_fold(range, &operation_add, values);
}

static Node *count_of(const Range *range)
{
    return range->mask ? sum_of(range, range->mask) : builder_size(range->builder, range->length);
}

static void refuse_empty(const Range *range)
{
    if (range->length == 0)
        BUILDER_FAIL(range->builder, "%s of an empty range has no value; the shape is %s",
                     range->name, shape_text(&range->values->shape).text);
}

/* ---- The reductions -------------------------------------------------------------------------- */

static Node *build_sum(const Range *range)
{
    Node *tiled =
        range->mask ? NULL : contraction_in_sum(range->builder, range->values, range->axes);
    return tiled ? tiled : sum_of(range, range->values);
}

static Node *build_product(const Range *range)
{
    clave_type type = type_of_total(range->values->type);
    return reduce_or(range, type_is_float(type) ? &float_product : &product, type,
                     builder_cast(range->builder, range->values, type), 1);
}

static Node *build_mean(const Range *range)
{
    Builder *builder = range->builder;
    Node *values = range->values;
    clave_type type = builder_float_type(builder, values);
    if (type_is_float(values->type) && range_is_worth_unrolling(range, values))
        return wide_sum_mean(builder, unrolled_sum(range, builder_cast(builder, values, type)),
                             count_of(range));
    Node *total = sum_of(range, values);
    if (total->reducer == &float_sum)
        return wide_sum_mean(builder, (WideSum){total, sum_shrunk(builder, total)},
                             count_of(range));
    total = builder_cast(builder, total, type);
    /* A sum in floats tells whether the exact one has wrapped, and then takes its place. */
    if (range->length > 0 && type_info[values->type].size > (range->length > INT32_MAX ? 1 : 4))
        total = DECOMPOSE(builder, "where(abs(rough) < 2^62, exact, rough)", {"exact", total},
                          {"rough", sum_of(range, builder_cast(builder, values, type))});
    return builder_binary(builder, &operation_divide, total, count_of(range));
}

Node *range_centred(const Range *range, clave_type type)
{
    Builder *builder = range->builder;
    Node *values = range->values;
    if (loses_digits(values, type) && range->length > 0) {
        Node *origin =
            DECOMPOSE(builder, "clip(0, low, high)",
                      {"low", add_reducer(range, &least, values->type, values, NULL)},
                      {"high", add_reducer(range, &greatest, values->type, values, NULL)});
        values = builder_binary(builder, &operation_subtract, values,
                                builder_reshape(builder, origin, &range->kept_with_ones));
    }
    return builder_cast(builder, values, type);
}

Node *range_variance(const Range *range, Node *spread, Node *count)
{
    Builder *builder = range->builder;
    Node *freedom = range->mask ? builder_cast(builder, count, spread->type) : count;
    Node *zero = integer(builder, 0);
    if (value_is_given(range->ddof))
        freedom = builder_binary(builder, &operation_subtract, freedom,
                                 value_single(builder, range->ddof, "ddof", NULL));
    Node *none = range->reduction->skips_nan ? builder_literal(builder, number_float(NAN)) : zero;
    freedom = builder_select(builder, builder_binary(builder, &operation_less, zero, freedom),
                             freedom, none);
    return spread_variance(builder, spread, count, freedom, range->reduction->takes_root);
}

static Node *build_variance(const Range *range)
{
    clave_type type = builder_float_type(range->builder, range->values);
    Node *spread = reduce_or(range, &squared_deviations, type, range_centred(range, type), 0);
    return range_variance(range, spread, count_of(range));
}

Node *range_length(const Range *range)
{
    return reduce_or(range, &length, range->values->type, range->values, 0);
}

static Node *build_truth(const Range *range)
{
    bool wants_all = range->reduction->seeks_least;
    Node *truths = builder_truth(range->builder, range->values);
    if (range_is_worth_unrolling(range, truths))
        return unrolled_fold(range, wants_all ? &operation_and : &operation_or, truths);
    return reduce_or(range, wants_all ? &all_true : &any_true, CLAVE_BOOL, truths, wants_all);
}

static Node *build_count(const Range *range)
{
    return sum_of(range, builder_truth(range->builder, range->values));
}

static Node *build_extreme(const Range *range)
{
    refuse_empty(range);
    bool seeks_least = range->reduction->seeks_least;
    const Reducer *reducer = seeks_least ? &least : &greatest;
    clave_type type = type_info[range->values->type].computes_as;
    if (!range->reduction->skips_nan && range_is_worth_unrolling(range, range->values))
        return unrolled_fold(range, seeks_least ? &operation_minimum : &operation_maximum,
                             builder_cast(range->builder, range->values, type));
    if (type == CLAVE_BOOL)
        reducer = seeks_least ? &all_true : &any_true;
    else if (range->reduction->skips_nan && type_is_float(type))
        reducer = seeks_least ? &least_number : &greatest_number;
    return add_reducer(range, reducer, type, range->values, NULL);
}

static Node *build_position(const Range *range)
{
    Builder *builder = range->builder;
    refuse_empty(range);
    Node *values = range->values;
    if (values->type == CLAVE_BOOL)
        values = builder_cast(builder, values, CLAVE_I8);
    Shape along = values->shape;
    for (int64_t axis = 0; axis < along.rank; axis++)
        along.lengths[axis] = range->axes >> axis & 1 ? along.lengths[axis] : 1;
    clave_type type = range->length < INT32_MAX ? CLAVE_I32 : CLAVE_I64;
    Node *positions = builder_add(builder, (Node){NODE_INDEX, type, .shape = along});
    const Reducer *reducer = range->reduction->seeks_least ? &least_position : &greatest_position;
    Node *found = add_reducer(range, reducer, type, values,
                              builder_broadcast(builder, positions, &values->shape));
    if (range->mask)
        found = builder_require(
            builder, found,
            builder_binary(builder, &operation_less, found, builder_size(builder, range->length)),
            text_format(builder->arena, "%s has no answer where every value is NaN", range->name));
    return builder_cast(builder, found, CLAVE_I64);
}

/* ---- Arguments ------------------------------------------------------------------------------- */

enum { VALUES, AXIS, KEEPDIMS, BY, GROUPS, WHERE, DDOF };

Range range_over(Builder *builder, Node *values, int64_t axes)
{
    Range range = {.builder = builder, .values = values, .axes = axes, .length = 1};
    range.kept_with_ones = values->shape;
    for (int64_t axis = 0; axis < values->shape.rank; axis++) {
        if (axes >> axis & 1) {
            range.length *= values->shape.lengths[axis];
            range.kept_with_ones.lengths[axis] = 1;
        } else {
            range.kept.lengths[range.kept.rank++] = values->shape.lengths[axis];
        }
    }
    return range;
}

static Node *mask_of(const Range *range, const Value *where)
{
    Builder *builder = range->builder;
    Node *mask = NULL;
    if (value_is_given(where))
        mask = builder_fill(builder, value_node(builder, where), CLAVE_BOOL, &range->values->shape);
    if (!range->reduction->skips_nan || !type_is_float(range->values->type))
        return mask;
    Node *is_number = builder_unary(builder, &operation_invert,
                                    builder_unary(builder, &operation_isnan, range->values));
    return mask ? builder_binary(builder, &operation_and, mask, is_number) : is_number;
}

static void take_arguments(Range *range, const Call *call, const Value *arguments)
{
    range->name = call->function->name;
    range->reduction = call->function->detail;
    if (value_is_given(&arguments[WHERE]))
        range->values = absence_excuse(range->builder, range->values,
                                       value_node(range->builder, &arguments[WHERE]), true);
    range->mask = mask_of(range, &arguments[WHERE]);
    range->ddof = &arguments[DDOF];
}

static Value reduce_groups(const Call *call, const Value *arguments, Grouping *grouping)
{
    Range range = {.builder = call->builder, .grouping = grouping};
    range.values = grouping_values(grouping, &arguments[VALUES]);
    take_arguments(&range, call, arguments);
    range.values = grouping_rows(grouping, range.values);
    range.mask = range.mask ? grouping_rows(grouping, range.mask) : NULL;
    return value_of(range.reduction->build_grouped(&range));
}

static Value reduce(const Call *call, const Value *arguments)
{
    Builder *builder = call->builder;
    Grouping *grouping = grouping_of(builder, &arguments[BY], &arguments[GROUPS], &arguments[AXIS],
                                     &arguments[KEEPDIMS]);
    if (grouping)
        return reduce_groups(call, arguments, grouping);
    Node *values = value_array(builder, &arguments[VALUES]);
    Range range =
        range_over(builder, values, value_axes(builder, &arguments[AXIS], values->shape.rank));
    Shape shape = value_flag(builder, &arguments[KEEPDIMS], "keepdims", false)
                      ? range.kept_with_ones
                      : range.kept;
    /* Over every axis, the order of the elements is all that matters. */
    if (range.kept.rank == 0 && values->kind == NODE_RESHAPE &&
        !value_is_given(&arguments[WHERE])) {
        values = values->operands[0];
        range = range_over(builder, values, value_axes(builder, &(Value){0}, values->shape.rank));
    }
    take_arguments(&range, call, arguments);
    return value_of(builder_reshape(builder, range.reduction->build(&range), &shape));
}

static Value build_reduction(const Call *call)
{
    return reduce(call, call->arguments);
}

static Value build_min_or_max(const Call *call)
{
    Builder *builder = call->builder;
    const Value *given = call->arguments;
    if (!value_is_given(&given[1]))
        return reduce(call, (Value[DDOF + 1]){given[0], given[2], given[3], given[4], given[5]});
    if (value_is_given(&given[2]) || value_is_given(&given[3]))
        BUILDER_FAIL(builder,
                     "with two operands %s works per element, and takes no axis or keepdims",
                     call->function->name);
    if (value_is_given(&given[4]) || value_is_given(&given[5]))
        BUILDER_FAIL(builder, "with two operands %s works per element, and takes no by or groups",
                     call->function->name);
    const Reduction *reduction = call->function->detail;
    Node *a = value_node(builder, &given[0]);
    return value_of(builder_binary(builder,
                                   reduction->seeks_least ? &operation_minimum : &operation_maximum,
                                   a, value_node(builder, &given[1])));
}

#define AXES "a, *, axis=None, keepdims=false, " GROUP_PARAMETERS
#define MASKED AXES ", where=true"
#define SPREAD MASKED ", ddof=0"
#define PAIRED "a, b=None, *, axis=None, keepdims=false, " GROUP_PARAMETERS
#define BY_BOTH(kind) build_##kind, grouped_##kind
#define AS(...) build_reduction, (&(const Reduction){__VA_ARGS__})

static const Function functions[] = {
    {"sum", MASKED, "The total. Integers add up in 64 bits.", "sum([[1, 2], [3, 4]], axis=0)",
     "4 6", AS(BY_BOTH(sum))},
    {"prod", MASKED, "The product. Integers multiply in 64 bits.", "prod([2, 3, 4])", "24",
     AS(BY_BOTH(product))},
    {"mean", MASKED, "The average.", "mean([1, 2, 6])", "3.0", AS(BY_BOTH(mean))},
    {"var", SPREAD, "The variance; ddof=1 gives that of a sample.", "var([1, 3])", "1.0",
     AS(BY_BOTH(variance))},
    {"std", SPREAD, "The standard deviation; ddof=1 gives that of a sample.",
     "std([1, 2, 3], ddof=1)", "1.0", AS(BY_BOTH(variance), .takes_root = true)},
    {"min", PAIRED, "The least value or, of two operands, the lesser of each pair.",
     "min([3, 1, 2])", "1", build_min_or_max,
     &(const Reduction){BY_BOTH(extreme), .seeks_least = true},
     .text = TEXT_KEPT | TEXT_SECOND | TEXT_LEAST},
    {"max", PAIRED, "The greatest value or, of two operands, the greater of each pair.",
     "max([3, -1], 0)", "3 0", build_min_or_max, &(const Reduction){BY_BOTH(extreme)},
     .text = TEXT_KEPT | TEXT_SECOND | TEXT_GREATEST},
    {"argmin", AXES, "The index of the first least value, or of the first NaN.",
     "argmin([3, 1, 1])", "1", AS(BY_BOTH(position), .seeks_least = true),
     .text = TEXT_FIRST | TEXT_LEAST},
    {"argmax", AXES, "The index of the first greatest value, or of the first NaN.",
     "argmax([3, 7, 7])", "1", AS(BY_BOTH(position)), .text = TEXT_FIRST | TEXT_GREATEST},
    {"any", MASKED, "Whether any value is true.", "any([1, 5] > 3)", "true", AS(BY_BOTH(truth))},
    {"all", MASKED, "Whether every value is true.", "all([1, 5] > 3)", "false",
     AS(BY_BOTH(truth), .seeks_least = true)},
    {"count_nonzero", AXES, "How many values are not 0 or false.", "count_nonzero([0, 2, 3])", "2",
     AS(BY_BOTH(count))},
    {"nansum", MASKED, "sum, skipping NaNs.", "nansum([1, nan, 2])", "3.0",
     AS(BY_BOTH(sum), .skips_nan = true)},
    {"nanprod", MASKED, "prod, skipping NaNs.", "nanprod([2, nan, 3])", "6.0",
     AS(BY_BOTH(product), .skips_nan = true)},
    {"nanmean", MASKED, "mean, skipping NaNs.", "nanmean([1, nan, 2])", "1.5",
     AS(BY_BOTH(mean), .skips_nan = true)},
    {"nanvar", SPREAD, "var, skipping NaNs.", "nanvar([1, nan, 3])", "1.0",
     AS(BY_BOTH(variance), .skips_nan = true)},
    {"nanstd", SPREAD, "std, skipping NaNs.", "nanstd([1, nan, 5])", "2.0",
     AS(BY_BOTH(variance), .takes_root = true, .skips_nan = true)},
    {"nanmin", AXES, "min, skipping NaNs.", "nanmin([nan, 2, 1])", "1.0",
     AS(BY_BOTH(extreme), .seeks_least = true, .skips_nan = true), .text = TEXT_KEPT | TEXT_LEAST},
    {"nanmax", AXES, "max, skipping NaNs.", "nanmax([nan, 2, 1])", "2.0",
     AS(BY_BOTH(extreme), .skips_nan = true), .text = TEXT_KEPT | TEXT_GREATEST},
    {"nanargmin", AXES, "argmin, skipping NaNs.", "nanargmin([nan, 2, 1])", "2",
     AS(BY_BOTH(position), .seeks_least = true, .skips_nan = true),
     .text = TEXT_FIRST | TEXT_LEAST},
    {"nanargmax", AXES, "argmax, skipping NaNs.", "nanargmax([nan, 2, 1])", "1",
     AS(BY_BOTH(position), .skips_nan = true), .text = TEXT_FIRST | TEXT_GREATEST},
};

const FunctionGroup reduction_functions = {"Reductions", functions, COUNT_OF(functions)};
