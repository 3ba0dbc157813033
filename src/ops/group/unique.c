/* Distinct values: a sort, and a selection of the first of each run. */
#include "ops/group/unique.h"

#include "compiler/frontend/recipe.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/view.h"
#include "ops/group/grouping.h"
#include "ops/groups.h"
#include "ops/order/key.h"
#include "ops/order/sort.h"
#include "ops/scan/scan.h"

enum { VALUES, RETURN_INDEX, RETURN_INVERSE, RETURN_COUNTS, AXIS };
enum { LARGEST_SLICE = 1024, FEWEST_UNSORTED_INTEGERS = 1 << 18 };

/* Of a vector, or of a matrix's rows. */
static Node *starts_run(Graph *graph, Node *sorted)
{
    return RECIPE(graph,
                  sorted->shape.rank == 1
                      ? "concat([true], k[1:] != k[:-1])[:size(k)]"
                      : "concat([true], any(k[1:] != k[:-1], axis=1))[:size(k, axis=0)]",
                  {"k", key_of(graph, sorted, false)});
}

Node *unique_by_sorting(Graph *graph, Node *values)
{
    Node *sorted = sort_values(graph, graph_flatten(graph, values), false);
    return scan_select(graph, sorted, starts_run(graph, sorted), sorted->type, NULL);
}

/* A stable sort by each column, the last first, orders rows as a dictionary orders words. */
static Node *order_of_rows(Graph *graph, Node *rows)
{
    if (rows->shape.rank == 1)
        return RECIPE(graph, "argsort(a)", {"a", rows});
    Node *order = RECIPE(graph, "arange(size(a, axis=0))", {"a", rows});
    for (int64_t column = rows->shape.lengths[1]; column--;)
        order =
            graph_stored(graph, RECIPE(graph, "order[argsort(a[order, column])]", {"a", rows},
                                       {"order", order}, {"column", graph_size(graph, column)}));
    return order;
}

/* `slices` has the axis to compare along first. */
static Node *rows_of(Graph *graph, Node *slices)
{
    Shape each = slices->shape;
    each.lengths[0] = 1;
    if (shape_size(&each) > LARGEST_SLICE)
        GRAPH_FAIL(graph, "unique compares slices of up to %d elements, and these have shape %s",
                   LARGEST_SLICE, shape_text(&each).text);
    Shape matrix = {2, {slices->shape.lengths[0], shape_size(&each)}};
    return slices->shape.rank == 1 ? slices : graph_reshape(graph, slices, &matrix);
}

static Value build_with_order(const Call *call, Node *values, const bool *returns)
{
    static const char *const recipes[] = {
        "a[order[starts]]", "order[starts]",
        "searchsorted(starts, argsort(order), side=\"right\") - 1",
        "diff(starts, append=size(order))"};
    Graph *graph = call->graph;
    const Value *given_axis = &call->arguments[AXIS];
    bool has_axis = value_is_given(given_axis);
    int64_t axis = has_axis ? value_axis(graph, given_axis, values->shape.rank) : 0;
    Node *slices =
        has_axis ? graph_move_axis(graph, values, axis, 0) : graph_flatten(graph, values);
    Node *rows = rows_of(graph, slices), *order = order_of_rows(graph, rows);
    Node *sorted = RECIPE(graph, "a[order]", {"a", rows}, {"order", order});
    Node *starts = scan_nonzero(graph, starts_run(graph, sorted), &order);

    Value *results = ARENA_NEW(graph->arena, Value, COUNT_OF(recipes));
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(recipes); i++) {
        if (!returns[i])
            continue;
        Node *result =
            RECIPE(graph, recipes[i], {"a", slices}, {"order", order}, {"starts", starts});
        if (i == VALUES)
            result = graph_move_axis(graph, result, 0, axis);
        if (i == RETURN_INVERSE && !has_axis)
            result = graph_reshape(graph, result, &values->shape);
        results[count++] = value_of(result);
    }
    return count == 1 ? results[0] : (Value){.kind = VALUE_TUPLE, .items = results, .count = count};
}

static Value build_unique(const Call *call)
{
    Graph *graph = call->graph;
    Node *values = value_array(graph, &call->arguments[VALUES]);
    bool returns[AXIS] = {true}, needs_order = value_is_given(&call->arguments[AXIS]);
    for (size_t i = RETURN_INDEX; i < AXIS; i++) {
        returns[i] = value_flag(graph, &call->arguments[i], "each return_ argument", false);
        needs_order |= returns[i];
    }
    if (needs_order)
        return build_with_order(call, values, returns);
    bool may_count =
        !type_is_float(values->type) && shape_size(&values->shape) >= FEWEST_UNSORTED_INTEGERS;
    Node *counted = may_count ? grouping_close_keys(graph, values) : NULL;
    return value_of(counted ? counted : unique_by_sorting(graph, values));
}

static const Function functions[] = {
    {"unique", "a, *, return_index=false, return_inverse=false, return_counts=false, axis=None",
     "The distinct values in order. Each return_ adds a result: v, n = unique(a, "
     "return_counts=true).",
     "unique([3, 1, 3])", "1 3", build_unique, .text = TEXT_KEPT},
};

const FunctionGroup unique_functions = {"Order, search", functions, COUNT_OF(functions)};
