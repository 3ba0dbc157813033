/* The functions that put values in order. */
#include "formula/arithmetic.h"
#include "formula/view.h"
#include "ops/groups.h"
#include "ops/order/along.h"
#include "ops/order/rank.h"
#include "ops/order/sort.h"

#include <inttypes.h>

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

static Value build_topk(const Call *call)
{
    Graph *graph = call->graph;
    const Value *given = call->arguments;
    Along along = along_axis(graph, &given[0], &given[2], call->is_bound[2]);
    int64_t count = value_integer(graph, &given[1], "k");
    if (count < 0 || count > along.length)
        VALUE_FAIL(graph, &given[1], "k must be from 0 to the number of values, %" PRId64,
                   along.length);
    bool descends = value_flag(graph, &given[3], "largest", true);
    bool wants_positions = call->function->detail != NULL;
    Node *first = along_restore(graph, &along,
                                rank_first(graph, along.rows, count, descends, wants_positions));
    return value_of(wants_positions ? graph_cast(graph, first, CLAVE_I64) : first);
}

#define TOP "a, k, *, axis=-1, largest=true"
#define SORTING "a, *, axis=-1, descending=false"

static const Function functions[] = {
    {"sort", SORTING, "The values in order, with NaN last. axis=None flattens them first.",
     "sort([3, nan, 1])", "1.0 3.0 nan", build_sort},
    {"argsort", SORTING, "The indices that would sort the values. Equal ones keep their order.",
     "argsort([30, 10, 30])", "1 0 2", build_argsort},
    {"topk", TOP, "The k largest values, the largest first; or the smallest. NaN comes last.",
     "topk([3, 9, 1, 5], 2)", "9 5", build_topk},
    {"argtopk", TOP, "The indices of topk's values. Of equal ones, the earliest come first.",
     "argtopk([3, 9, 1, 5], 2)", "1 3", build_topk, &(const bool){true}},
};

const FunctionGroup sorting_functions = {"Order, search", functions, COUNT_OF(functions)};
