/* The functions that put values in order. */
#include "compiler/frontend/decomposition.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/view.h"
#include "ops/along.h"
#include "ops/groups.h"
#include "ops/order/rank.h"
#include "ops/order/sort.h"
#include "ops/several.h"

#include <inttypes.h>

#define WANTS_POSITIONS (&(const bool){true})

static Value finish(const Call *call, const Along *along, Node *result)
{
    result = along_restore(call->builder, along, result);
    return value_of(call->function->detail ? builder_cast(call->builder, result, CLAVE_I64)
                                           : result);
}

/* Every sort is stable, which is all that NumPy's `kind` and `stable` can ask for. */
static Value build_sort(const Call *call)
{
    static const char *const kinds[] = {"stable", "quicksort", "mergesort", "heapsort", NULL};
    Builder *builder = call->builder;
    const Value *given = call->arguments;
    Along along = along_axis(builder, &given[0], &given[1], call->is_bound[1]);
    bool descends = value_flag(builder, &given[2], "descending", false);
    value_choice(builder, &given[3], "kind", kinds);
    value_flag(builder, &given[4], "stable", true);
    return finish(
        call, &along,
        (call->function->detail ? sort_positions : sort_values)(builder, along.rows, descends));
}

static Value build_topk(const Call *call)
{
    Builder *builder = call->builder;
    const Value *given = call->arguments;
    Along along = along_axis(builder, &given[0], &given[2], call->is_bound[2]);
    int64_t count = value_integer(builder, &given[1], "k");
    if (count < 0 || count > along.length)
        VALUE_FAIL(builder, &given[1], "k must be from 0 to the number of values, %" PRId64,
                   along.length);
    bool descends = value_flag(builder, &given[3], "largest", true);
    return finish(call, &along,
                  rank_first(builder, along.rows, count, descends, call->function->detail != NULL));
}

/* A stable sort by each key in turn leaves the last to decide first. */
static Value build_lexsort(const Call *call)
{
    Builder *builder = call->builder;
    Value keys = call->arguments[0];
    if (!value_is_sequence(&keys)) {
        Binding rows[] = {{"keys", several_keys(builder, &keys)}, {0}};
        keys = builder_decompose(builder, "unstack(keys)", rows);
    }
    Along along = {0};
    Node *order = NULL;
    for (size_t i = 0; i < keys.count; i++) {
        Node *key = several_keys(builder, &keys.items[i]);
        Shape first = several_elements(builder, keys.items)->shape;
        if (key->shape.rank == 0 || !shape_equal(&key->shape, &first))
            VALUE_FAIL(builder, &keys.items[i],
                       "the keys must be arrays of one shape, as in lexsort([second, first])");
        Value plain = value_of(key);
        along = along_axis(builder, &plain, &call->arguments[1], false);
        Node *rows = order ? along_take(builder, along.rows, order) : along.rows;
        Node *positions = sort_positions(builder, rows, false);
        order = order ? builder_stored(builder, along_take(builder, order, positions)) : positions;
    }
    if (!order)
        VALUE_FAIL(builder, &call->arguments[0], "lexsort needs at least one key");
    return finish(call, &along, order);
}

#define TOP "a, k, *, axis=-1, largest=true"
#define SORTING "a, *, axis=-1, descending=false, kind=\"stable\", stable=true"

static const Function functions[] = {
    {"sort", SORTING, "The values in order, with NaN last. axis=None flattens them first.",
     "sort([3, nan, 1])", "1.0 3.0 nan", build_sort, .text = TEXT_KEPT},
    {"argsort", SORTING, "The indices that would sort the values. Equal ones keep their order.",
     "argsort([30, 10, 30])", "1 0 2", build_sort, WANTS_POSITIONS, .text = TEXT_FIRST},
    {"lexsort", "keys, axis=-1",
     "The indices that would sort by the last key, then by the one before it, and so on.",
     "lexsort([[3, 2, 1], [5, 0, 5]])", "1 2 0", build_lexsort, WANTS_POSITIONS},
    {"topk", TOP, "The k largest values, the largest first; or the smallest. NaN comes last.",
     "topk([3, 9, 1, 5], 2)", "9 5", build_topk, .text = TEXT_KEPT},
    {"argtopk", TOP, "The indices of topk's values. Of equal ones, the earliest come first.",
     "argtopk([3, 9, 1, 5], 2)", "1 3", build_topk, WANTS_POSITIONS, .text = TEXT_FIRST},
};

const FunctionGroup sorting_functions = {"Order, search", functions, COUNT_OF(functions)};
