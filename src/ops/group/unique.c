/* Distinct values: a sort, and a selection of the first of each run. */
#include "ops/group/unique.h"

#include "compiler/frontend/decomposition.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/view.h"
#include "ops/group/grouping.h"
#include "ops/groups.h"
#include "ops/order/key.h"
#include "ops/order/sort.h"
#include "ops/scan/scan.h"
#include "ops/several.h"

enum { VALUES, RETURN_INDEX, RETURN_INVERSE, RETURN_COUNTS, AXIS, EQUAL_NAN };
enum { LARGEST_SLICE = 1024, MIN_UNSORTED_INTEGERS = 1 << 18 };

/* Of a vector, or of a matrix's rows. */
static Node *starts_run(Builder *builder, Node *sorted, bool equals_nan)
{
    bool has_keys = equals_nan && !type_is_complex(sorted->type);
    Node *differs = DECOMPOSE(builder,
                              equals_nan && !has_keys
                                  ? "k[1:] != k[:-1] and not (isnan(k[1:]) and isnan(k[:-1]))"
                                  : "k[1:] != k[:-1]",
                              {"k", has_keys ? key_of(builder, sorted, false) : sorted});
    return DECOMPOSE(builder,
                     sorted->shape.rank == 1 ? "concat([true], d)[:len(k)]"
                                             : "concat([true], any(d, axis=1))[:len(k)]",
                     {"d", differs}, {"k", sorted});
}

static Node *distinct(Builder *builder, Node *values, bool equals_nan)
{
    Node *sorted = sort_values(builder, builder_flatten(builder, values), false);
    return scan_select(builder, sorted, starts_run(builder, sorted, equals_nan), sorted->type,
                       NULL);
}

Node *unique_by_sorting(Builder *builder, Node *values)
{
    return distinct(builder, values, true);
}

/* A stable sort by each column, the last first, orders rows as a dictionary orders words. */
static Node *order_of_rows(Builder *builder, Node *rows)
{
    if (rows->shape.rank == 1)
        return DECOMPOSE(builder, "argsort(a)", {"a", rows});
    Node *order = DECOMPOSE(builder, "arange(size(a, axis=0))", {"a", rows});
    for (int64_t column = rows->shape.lengths[1]; column--;)
        order = builder_stored(builder, DECOMPOSE(builder, "order[argsort(a[order, column])]",
                                                  {"a", rows}, {"order", order},
                                                  {"column", builder_size(builder, column)}));
    return order;
}

/* `slices` has the axis to compare along first. */
static Node *rows_of(Builder *builder, Node *slices)
{
    Shape each = slices->shape;
    each.lengths[0] = 1;
    if (shape_size(&each) > LARGEST_SLICE)
        BUILDER_FAIL(builder,
                     "unique compares slices of up to %d elements, and these have shape %s",
                     LARGEST_SLICE, shape_text(&each).text);
    Shape matrix = {2, {slices->shape.lengths[0], shape_size(&each)}};
    return slices->shape.rank == 1 ? slices : builder_reshape(builder, slices, &matrix);
}

static Value build_with_order(const Call *call, Node *values, const bool *returns, bool equals_nan)
{
    static const char *const decompositions[] = {
        "a[order[starts]]", "order[starts]",
        "searchsorted(starts, argsort(order), side=\"right\") - 1",
        "diff(starts, append=size(order))"};
    Builder *builder = call->builder;
    const Value *given_axis = &call->arguments[AXIS];
    bool has_axis = value_is_given(given_axis);
    int64_t axis = has_axis ? value_axis(builder, given_axis, values->shape.rank) : 0;
    Node *slices =
        has_axis ? builder_move_axis(builder, values, axis, 0) : builder_flatten(builder, values);
    Node *rows = rows_of(builder, slices), *order = order_of_rows(builder, rows);
    Node *sorted = DECOMPOSE(builder, "a[order]", {"a", rows}, {"order", order});
    Node *starts = scan_nonzero(builder, starts_run(builder, sorted, equals_nan), &order);

    Value *results = ARENA_NEW(builder->arena, Value, COUNT_OF(decompositions));
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(decompositions); i++) {
        if (!returns[i])
            continue;
        Node *result = DECOMPOSE(builder, decompositions[i], {"a", slices}, {"order", order},
                                 {"starts", starts});
        if (i == VALUES)
            result = builder_move_axis(builder, result, 0, axis);
        if (i == RETURN_INVERSE && !has_axis)
            result = builder_reshape(builder, result, &values->shape);
        results[count++] = value_of(result);
    }
    return count == 1 ? results[0] : (Value){.kind = VALUE_TUPLE, .items = results, .count = count};
}

static Value build_combinations(const Call *call, const Value *keys, size_t count)
{
    Builder *builder = call->builder;
    for (size_t i = RETURN_INDEX; i <= EQUAL_NAN; i++) {
        if (call->is_bound[i])
            BUILDER_FAIL(
                builder,
                "of several keys, unique gives only the keys; their counts are sum(1, by=[a, b])");
    }
    Value rows = value_of(grouping_first_rows(grouping_by(builder, keys, count)));
    Value *results = ARENA_NEW(builder->arena, Value, count);
    const char **fields = ARENA_NEW(builder->arena, const char *, count + 1);
    for (size_t i = 0; i < count; i++) {
        fields[i] = text_format(builder->arena, "key%zu", i + 1);
        Value flat = value_like(
            builder, builder_flatten(builder, several_elements(builder, &keys[i])), &keys[i]);
        results[i] = value_subscript(builder, &flat, &rows, 1);
    }
    return (Value){VALUE_TUPLE, .items = results, .count = count, .fields = fields};
}

static Value build_of_one(const Call *call)
{
    Builder *builder = call->builder;
    Node *values = value_array(builder, &call->arguments[VALUES]);
    bool returns[AXIS] = {true}, needs_order = value_is_given(&call->arguments[AXIS]);
    for (size_t i = RETURN_INDEX; i < AXIS; i++) {
        returns[i] = value_flag(builder, &call->arguments[i], "each return_ argument", false);
        needs_order |= returns[i];
    }
    bool equals_nan = value_flag(builder, &call->arguments[EQUAL_NAN], "equal_nan", true);
    if (needs_order || type_is_complex(values->type))
        return build_with_order(call, values, returns, equals_nan);
    bool may_count =
        !type_is_float(values->type) && shape_size(&values->shape) >= MIN_UNSORTED_INTEGERS;
    Node *counted = may_count ? grouping_close_keys(builder, values) : NULL;
    return value_of(counted ? counted : distinct(builder, values, equals_nan));
}

#define UNIQUE_PARAMETERS                                                                          \
    "a..., return_index=false, return_inverse=false, return_counts=false, axis=None, "             \
    "equal_nan=true"

/* Several keys keep their own types, so only one goes the way of text. */
static Value build_unique(const Call *call)
{
    static const Function of_one = {"unique", UNIQUE_PARAMETERS, .build = build_of_one,
                                    .text = TEXT_KEPT};
    size_t count;
    const Value *keys = several_items(&call->arguments[VALUES], &count);
    bool are_arrays = count > 1;
    for (size_t i = 0; i < count; i++)
        are_arrays &= !keys[i].node || keys[i].node->shape.rank > 0;
    if (are_arrays)
        return build_combinations(call, keys, count);
    Call own = *call;
    own.function = &of_one;
    return call_build(&own);
}

#define UNIQUE(arguments) DECOMPOSED("unique(a, equal_nan=false" arguments ")")

static const Function functions[] = {
    {"unique", UNIQUE_PARAMETERS,
     "The distinct values in order. Each return_ adds a result: v, n = unique(a, "
     "return_counts=true). p, q = unique(a, b) gives the keys of by=[a, b].",
     "unique([3, 1, 3])", "1 3", build_unique},
    {"unique_values", "a", "The distinct values in order, among which every NaN is one.",
     "unique_values([3, 1, 3])", "1 3", UNIQUE("")},
    {"unique_counts", "a", "unique_values, and how often each occurs.",
     "v, counts = unique_counts([3, 1, 3]); counts", "1 2", UNIQUE(", return_counts=true")},
    {"unique_inverse", "a", "unique_values, and each element's place among them.",
     "v, places = unique_inverse([3, 1, 3]); places", "1 0 1", UNIQUE(", return_inverse=true")},
    {"unique_all", "a", "unique_values, the first index of each, the places and the counts.",
     "v, first, places, counts = unique_all([3, 1, 3]); counts", "1 2",
     UNIQUE(", return_index=true, return_inverse=true, return_counts=true")},
};

const FunctionGroup unique_functions = {"Order, search", functions, COUNT_OF(functions)};
