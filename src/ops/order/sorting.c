/* The functions that put values in order. */
#include "formula/arithmetic.h"
#include "formula/view.h"
#include "ops/groups.h"
#include "ops/order/along.h"
#include "ops/order/sort.h"

static Value build_sort(const Call *call)
{
    Graph *graph = call->graph;
    const Value *given = call->arguments;
    Along along = along_axis(graph, &given[0], &given[1], call->is_bound[1]);
    bool descends = value_flag(graph, &given[2], "descending", false);
    return value_of(along_restore(graph, &along, sort_values(graph, along.rows, descends)));
}

static Value build_argsort(const Call *call)
{
    Graph *graph = call->graph;
    const Value *given = call->arguments;
    Along along = along_axis(graph, &given[0], &given[1], call->is_bound[1]);
    bool descends = value_flag(graph, &given[2], "descending", false);
    Node *positions = along_restore(graph, &along, sort_positions(graph, along.rows, descends));
    return value_of(graph_cast(graph, positions, CLAVE_I64));
}

#define SORTING "a, *, axis=-1, descending=false"

static const Function functions[] = {
    {"sort", SORTING, "The values in order, with NaN last. axis=None flattens them first.",
     "sort([3, nan, 1])", "1.0 3.0 nan", build_sort},
    {"argsort", SORTING, "The indices that would sort the values. Equal ones keep their order.",
     "argsort([30, 10, 30])", "1 0 2", build_argsort},
};

const FunctionGroup sorting_functions = {"Order, search", functions, COUNT_OF(functions)};
