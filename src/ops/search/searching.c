/* The functions that look for values. */
#include "compiler/frontend/decomposition.h"
#include "compiler/ir/builder/absence.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/view.h"
#include "ops/groups.h"
#include "ops/search/search.h"

/* Past this many values, sorting once beats reading the array for each. */
enum { MAX_FOUND_BY_READING = 16 };
/* Up to this many, comparing with each beats a search, and fuses with other work. */
enum { MAX_COMPARED_IN_TURN = 16 };

static Value build_searchsorted(const Call *call)
{
    static const char *const sides[] = {"left", "right", NULL};
    Builder *builder = call->builder;
    const Value *given = call->arguments;
    Node *sorted = value_array(builder, &given[0]), *wanted = value_node(builder, &given[1]);
    if (sorted->shape.rank != 1)
        VALUE_FAIL(builder, &given[0], "the sorted array must be a vector, but its shape is %s",
                   shape_text(&sorted->shape).text);
    bool goes_after = value_choice(builder, &given[2], "side", sides);
    if (value_is_given(&given[3])) {
        Node *sorter = value_array(builder, &given[3]);
        if (!type_is_integer(sorter->type) || !shape_equal(&sorter->shape, &sorted->shape))
            VALUE_FAIL(builder, &given[3],
                       "sorter must hold an index for each value, as argsort's result does");
        sorted = DECOMPOSE(builder, "a[sorter]", {"a", sorted}, {"sorter", sorter});
    }
    return value_of(search_sorted(builder, sorted, wanted, goes_after));
}

static Node *first_places(Builder *builder, Node *values, Node *wanted)
{
    if (shape_size(&values->shape) == 0)
        return builder_fill(builder, builder_size(builder, -1), CLAVE_I64, &wanted->shape);
    if (shape_size(&wanted->shape) > MAX_FOUND_BY_READING)
        return DECOMPOSE(builder,
                         "order = argsort(a); sorted = a[order]\n"
                         "at = minimum(searchsorted(sorted, v), size(a) - 1)\n"
                         "where(sorted[at] == v, order[at], -1)",
                         {"a", values}, {"v", wanted});
    if (wanted->shape.rank > 0)
        wanted = DECOMPOSE(builder, "v[..., None]", {"v", wanted});
    return DECOMPOSE(builder,
                     "first = i64(min(where(a == v, at, size(a)), axis=-1))\n"
                     "where(first < size(a), first, -1)",
                     {"a", values}, {"v", wanted},
                     {"at", builder_coordinates(builder, &values->shape, 0)});
}

static Value build_find(const Call *call)
{
    Builder *builder = call->builder;
    Node *values = builder_flatten(builder, value_array(builder, &call->arguments[0]));
    Node *places = first_places(builder, values, value_node(builder, &call->arguments[1]));
    return value_of(
        absence_mark(builder, places,
                     "find gave -1 for a value that is absent, which is no index; for a "
                     "default, write i = find(keys, wanted); where(i >= 0, a[i], 0)"));
}

static Node *are_among(Builder *builder, Node *values, Node *set)
{
    int64_t count = shape_size(&set->shape);
    if (count > MAX_COMPARED_IN_TURN)
        return DECOMPOSE(builder, "sorted = sort(set); sorted[searchsorted(sorted[:-1], a)] == a",
                         {"a", values}, {"set", set});
    Node *found = builder_fill(builder, builder_literal(builder, number_bool(false)), CLAVE_BOOL,
                               &values->shape);
    for (int64_t i = 0; i < count; i++)
        found = DECOMPOSE(builder, "found or a == set[i]", {"found", found}, {"a", values},
                          {"set", set}, {"i", builder_size(builder, i)});
    return found;
}

static Value build_isin(const Call *call)
{
    Builder *builder = call->builder;
    const Value *given = call->arguments;
    Node *values = value_array(builder, &given[0]);
    Node *found =
        are_among(builder, values, builder_flatten(builder, value_array(builder, &given[1])));
    value_flag(builder, &given[2], "assume_unique", false);
    return value_of(value_flag(builder, &given[3], "invert", false)
                        ? builder_unary(builder, &operation_invert, found)
                        : found);
}

static Value build_digitize(const Call *call)
{
    Builder *builder = call->builder;
    const Value *given = call->arguments;
    Node *x = value_array(builder, &given[0]), *bins = value_array(builder, &given[1]);
    if (bins->shape.rank != 1)
        VALUE_FAIL(builder, &given[1], "the edges must be a vector, but their shape is %s",
                   shape_text(&bins->shape).text);
    Node *rises = DECOMPOSE(builder, "all(b[:-1] <= b[1:])", {"b", bins});
    Node *count = builder_require(
        builder, DECOMPOSE(builder, "i64(size(b))", {"b", bins}),
        DECOMPOSE(builder, "rises or all(b[:-1] >= b[1:])", {"rises", rises}, {"b", bins}),
        "the edges of the bins must be in rising or in falling order, with no NaN");
    Node *sorted = DECOMPOSE(builder, "where(rises, b, b[::-1])", {"rises", rises}, {"b", bins});
    Node *places =
        search_sorted(builder, sorted, x, !value_flag(builder, &given[2], "right", false));
    return value_of(DECOMPOSE(builder, "where(rises, places, count - places)", {"rises", rises},
                              {"places", places}, {"count", count}));
}

static const Function functions[] = {
    {"searchsorted", "a, v, side=\"left\", sorter=None",
     "Where each of v would go in the sorted vector a: before its equals or, on the right, after.",
     "searchsorted([10, 20, 30], [25, 10])", "2 0", build_searchsorted,
     .text = TEXT_FIRST | TEXT_SECOND},
    {"find", "a, v",
     "For each of v, the first flat index where a == v; or -1, which is an error as an index.",
     "find([5, 7, 7], [7, 6])", "1 -1", build_find, .text = TEXT_FIRST | TEXT_SECOND},
    {"isin", "a, values, assume_unique=false, invert=false",
     "Whether each element equals any of the values.", "isin([1, 2, 3], [3, 1])", "true false true",
     build_isin, .text = TEXT_FIRST | TEXT_SECOND},
    {"digitize", "x, bins, right=false",
     "The number of the bin that each x is in, from 1; 0 is before the first edge. With "
     "right=true, a bin includes its upper edge.",
     "digitize([25, 10], [10, 20, 30])", "2 1", build_digitize, .text = TEXT_FIRST | TEXT_SECOND},
};

const FunctionGroup searching_functions = {"Order, search", functions, COUNT_OF(functions)};
