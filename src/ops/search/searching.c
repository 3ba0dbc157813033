/* The functions that look for values. */
#include "compiler/frontend/recipe.h"
#include "compiler/ir/builder/absence.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/view.h"
#include "ops/groups.h"
#include "ops/search/search.h"

/* Past this many values, sorting once beats reading the array for each. */
enum { MOST_FOUND_BY_READING = 16 };

static Value build_searchsorted(const Call *call)
{
    static const char *const sides[] = {"left", "right", NULL};
    Graph *graph = call->graph;
    const Value *given = call->arguments;
    Node *sorted = value_array(graph, &given[0]), *wanted = value_node(graph, &given[1]);
    if (sorted->shape.rank != 1)
        VALUE_FAIL(graph, &given[0], "the sorted array must be a vector, but its shape is %s",
                   shape_text(&sorted->shape).text);
    bool goes_after = value_choice(graph, &given[2], "side", sides);
    if (value_is_given(&given[3])) {
        Node *sorter = value_array(graph, &given[3]);
        if (!type_is_integer(sorter->type) || !shape_equal(&sorter->shape, &sorted->shape))
            VALUE_FAIL(graph, &given[3],
                       "sorter must hold an index for each value, as argsort's result does");
        sorted = RECIPE(graph, "a[sorter]", {"a", sorted}, {"sorter", sorter});
    }
    return value_of(search_sorted(graph, sorted, wanted, goes_after));
}

static Node *first_places(Graph *graph, Node *values, Node *wanted)
{
    if (shape_size(&values->shape) == 0)
        return graph_fill(graph, graph_size(graph, -1), CLAVE_I64, &wanted->shape);
    if (shape_size(&wanted->shape) > MOST_FOUND_BY_READING)
        return RECIPE(graph,
                      "order = argsort(a); sorted = a[order]\n"
                      "at = minimum(searchsorted(sorted, v), size(a) - 1)\n"
                      "where(sorted[at] == v, order[at], -1)",
                      {"a", values}, {"v", wanted});
    if (wanted->shape.rank > 0)
        wanted = RECIPE(graph, "v[..., None]", {"v", wanted});
    return RECIPE(graph,
                  "first = i64(min(where(a == v, at, size(a)), axis=-1))\n"
                  "where(first < size(a), first, -1)",
                  {"a", values}, {"v", wanted},
                  {"at", graph_coordinates(graph, &values->shape, 0)});
}

static Value build_find(const Call *call)
{
    Graph *graph = call->graph;
    Node *values = graph_flatten(graph, value_array(graph, &call->arguments[0]));
    Node *places = first_places(graph, values, value_node(graph, &call->arguments[1]));
    return value_of(
        absence_mark(graph, places,
                     "find gave -1 for a value that is absent, which is no index; for a "
                     "default, write i = find(keys, wanted); where(i >= 0, a[i], 0)"));
}

static const Function functions[] = {
    {"searchsorted", "a, v, side=\"left\", sorter=None",
     "Where each of v would go in the sorted vector a: before its equals or, on the right, after.",
     "searchsorted([10, 20, 30], [25, 10])", "2 0", build_searchsorted,
     .text = TEXT_FIRST | TEXT_SECOND},
    {"find", "a, v",
     "For each of v, the first flat index where a == v; or -1, which is an error as an index.",
     "find([5, 7, 7], [7, 6])", "1 -1", build_find, .text = TEXT_FIRST | TEXT_SECOND},
};

const FunctionGroup searching_functions = {"Order, search", functions, COUNT_OF(functions)};
