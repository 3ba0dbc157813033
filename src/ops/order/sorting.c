/* The functions that put values in order. */
#include "compiler/ir/builder/arithmetic.h"
#include "ops/along.h"
#include "ops/groups.h"
#include "ops/order/rank.h"
#include "ops/order/sort.h"

#include <inttypes.h>

#define WANTS_POSITIONS (&(const bool){true})

static Value finish(const Call *call, const Along *along, Node *result)
{
    result = along_restore(call->graph, along, result);
    return value_of(call->function->detail ? graph_cast(call->graph, result, CLAVE_I64) : result);
}

/* Every sort is stable, which is all that NumPy's `kind` and `stable` can ask for. */
static Value build_sort(const Call *call)
{
    static const char *const kinds[] = {"stable", "quicksort", "mergesort", "heapsort", NULL};
    Graph *graph = call->graph;
    const Value *given = call->arguments;
    Along along = along_axis(graph, &given[0], &given[1], call->is_bound[1]);
    bool descends = value_flag(graph, &given[2], "descending", false);
    value_choice(graph, &given[3], "kind", kinds);
    value_flag(graph, &given[4], "stable", true);
    return finish(
        call, &along,
        (call->function->detail ? sort_positions : sort_values)(graph, along.rows, descends));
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
    return finish(call, &along,
                  rank_first(graph, along.rows, count, descends, call->function->detail != NULL));
}

#define TOP "a, k, *, axis=-1, largest=true"
#define SORTING "a, *, axis=-1, descending=false, kind=\"stable\", stable=true"

static const Function functions[] = {
    {"sort", SORTING, "The values in order, with NaN last. axis=None flattens them first.",
     "sort([3, nan, 1])", "1.0 3.0 nan", build_sort, .text = TEXT_KEPT},
    {"argsort", SORTING, "The indices that would sort the values. Equal ones keep their order.",
     "argsort([30, 10, 30])", "1 0 2", build_sort, WANTS_POSITIONS, .text = TEXT_FIRST},
    {"topk", TOP, "The k largest values, the largest first; or the smallest. NaN comes last.",
     "topk([3, 9, 1, 5], 2)", "9 5", build_topk, .text = TEXT_KEPT},
    {"argtopk", TOP, "The indices of topk's values. Of equal ones, the earliest come first.",
     "argtopk([3, 9, 1, 5], 2)", "1 3", build_topk, WANTS_POSITIONS, .text = TEXT_FIRST},
};

const FunctionGroup sorting_functions = {"Order, search", functions, COUNT_OF(functions)};
