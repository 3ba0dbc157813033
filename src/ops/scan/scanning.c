/* The functions that run along an array: sums, differences and selection. */
#include "compiler/frontend/recipe.h"
#include "compiler/ir/builder/absence.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/view.h"
#include "ops/along.h"
#include "ops/groups.h"
#include "ops/scan/scan.h"

enum { HIGHEST_DIFFERENCE = 256 };

static Value build_cumsum(const Call *call)
{
    Graph *graph = call->graph;
    const Value *given = call->arguments;
    Along along = along_axis(graph, &given[0], &given[1], true);
    clave_type type = value_type(graph, &given[2], type_of_total(along.rows->type));
    clave_type working = type_info[type].size < 4 ? type_of_total(type) : type;
    Node *sums = graph_cast(graph, graph_cast(graph, along.rows, type), working);
    if (shape_size(&sums->shape) > 0)
        sums = scan_sums(graph, sums);
    return value_of(along_restore(graph, &along, graph_cast(graph, sums, type)));
}

/* A single value spreads over the other axes. */
static Node *end_of(Graph *graph, const Value *given, const Node *values, int64_t axis)
{
    Node *end = value_node(graph, given);
    Shape shape = values->shape;
    shape.lengths[axis] = 1;
    clave_type type = graph_common_type(graph, (Node *[]){end, (Node *)values}, 2);
    return end->shape.rank ? end : graph_fill(graph, end, type, &shape);
}

static Value build_diff(const Call *call)
{
    Graph *graph = call->graph;
    const Value *given = call->arguments;
    Node *values = value_array(graph, &given[0]);
    int64_t times = value_is_given(&given[1]) ? value_integer(graph, &given[1], "n") : 1;
    int64_t rank = values->shape.rank;
    if (rank == 0)
        VALUE_FAIL(graph, &given[0], "diff needs an array with at least one axis");
    if (times < 0 || times > HIGHEST_DIFFERENCE)
        VALUE_FAIL(graph, &given[1], "n must be from 0 to %d", HIGHEST_DIFFERENCE);
    int64_t axis = value_is_given(&given[2]) ? value_axis(graph, &given[2], rank) : rank - 1;
    for (size_t side = 0; side < 2 && times > 0; side++) {
        if (!value_is_given(&given[3 + side]))
            continue;
        Node *parts[2];
        parts[side] = end_of(graph, &given[3 + side], values, axis);
        parts[1 - side] = values;
        values = RECIPE(graph, "concat(a, b, axis=axis)", {"a", parts[0]}, {"b", parts[1]},
                        {"axis", graph_size(graph, axis)});
    }
    values = graph_move_axis(graph, values, axis, 0);
    for (; times > 0; times--)
        values = RECIPE(graph, values->type == CLAVE_BOOL ? "a[1:] != a[:-1]" : "a[1:] - a[:-1]",
                        {"a", values});
    return value_of(graph_move_axis(graph, values, 0, axis));
}

static Value build_extract(const Call *call)
{
    Graph *graph = call->graph;
    Node *mask = graph_truth(graph, value_array(graph, &call->arguments[0]));
    Node *values = value_array(graph, &call->arguments[1]);
    if (shape_size(&mask->shape) != shape_size(&values->shape))
        GRAPH_FAIL(graph,
                   "the condition has shape %s and the values %s; they need as many elements",
                   shape_text(&mask->shape).text, shape_text(&values->shape).text);
    values = absence_excuse(graph, values, mask, true);
    Node *chosen = scan_select(graph, values, mask, values->type, NULL);
    return value_of(absence_mark(graph, chosen, absence_complaint(values)));
}

static Value build_nonzero(const Call *call)
{
    Graph *graph = call->graph;
    Node *mask = graph_truth(graph, value_array(graph, &call->arguments[0]));
    return value_of(scan_nonzero(graph, mask, NULL));
}

static const Function functions[] = {
    {"cumsum", "a, *, axis=None, dtype=None", "The running total. Integers add up in 64 bits.",
     "cumsum([1, 2, 3])", "1 3 6", build_cumsum},
    {"diff", "a, n=1, *, axis=-1, prepend=None, append=None",
     "Each value less the one before it, n times over.", "diff([1, 4, 9])", "3 5", build_diff,
     .text = TEXT_DIFFERENCES},
    {"extract", "condition, a", "The values where the condition holds, as a[condition] gives them.",
     "extract([1, 5, 7] > 3, [10, 20, 30])", "20 30", build_extract,
     .text = TEXT_SECOND | TEXT_RESULT},
    {"nonzero", "a", "The flat indices of the values that are not 0 or false.",
     "nonzero([0, 2, 3])", "1 2", build_nonzero, .alias = "flatnonzero"},
};

const FunctionGroup scanning_functions = {"Order, search", functions, COUNT_OF(functions)};
