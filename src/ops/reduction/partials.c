#include "ops/reduction/partials.h"

#include "compiler/frontend/recipe.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/view.h"
#include "compiler/partition/partition.h"
#include "ops/scaling/scaling.h"

/* The whole's reducer, down the pieces. `positions` may be NULL. */
static Node *reduce_pieces(Graph *graph, const Node *whole, Node *values, Node *positions)
{
    Node *all = graph_literal(graph, number_bool(true));
    Node *operands[] = {values, graph_fill(graph, all, CLAVE_BOOL, &values->shape), positions};
    return graph_add(graph, (Node){NODE_REDUCE, whole->type, whole->shape, operands,
                                   positions ? 3 : 2, .reducer = whole->reducer, .axes = 1});
}

static Node *reduce_again(Graph *graph, const Node *whole, Node *const *partials)
{
    return reduce_pieces(graph, whole, partials[0], NULL);
}

const Combination reducing_again = {reduce_again, 1};

/* A recipe of a piece's values `a` and its `mask`, in which `axes` stands for those reduced. */
static Value over_same_axes(Graph *graph, const Node *piece, const char *recipe)
{
    Text text = {graph->arena};
    text_add(&text, "axes = [");
    for (int axis = 0; axis < CLAVE_MAX_RANK; axis++) {
        if (piece->axes >> axis & 1)
            text_add(&text, "%d, ", axis);
    }
    text_add(&text, "]\n%s", recipe);
    return graph_recipe(
        graph, text_string(&text),
        (Ingredient[]){{"a", piece->operands[0]}, {"mask", piece->operands[1]}, {0}});
}

/* ---- Sums of floats -------------------------------------------------------------------------- */

enum { PLAIN, SHRUNK, SUM_PARTIALS };

Node *sum_shrunk(Graph *graph, const Node *sum)
{
    Node shrunk = *sum;
    shrunk.variant = SHRUNK;
    return graph_add(graph, shrunk);
}

static void add_shrunk(Graph *graph, Node **partials)
{
    partials[SHRUNK] = sum_shrunk(graph, partials[PLAIN]);
}

static Node *merge_sums(Graph *graph, const Node *whole, Node *const *partials)
{
    WideSum sum = {reduce_pieces(graph, whole, partials[PLAIN], NULL),
                   reduce_pieces(graph, whole, partials[SHRUNK], NULL)};
    return whole->variant == SHRUNK ? sum.shrunk : wide_sum_total(graph, sum);
}

const Combination merging_sums = {merge_sums, SUM_PARTIALS, add_shrunk};

/* ---- Squared deviations ---------------------------------------------------------------------- */

enum { SPREAD, COUNT, PIVOT, HALF_SHIFT, DEVIATION_PARTIALS };

/* A mean is a pivot and a shift from it, so that a large common offset cancels exactly. Half of the
 * distance between two floats cannot overflow. */
static void add_means(Graph *graph, Node **partials)
{
    const Value *found =
        over_same_axes(
            graph, partials[SPREAD],
            "n = sum(mask, axis=axes, keepdims=true)\n"
            "pivot = where(n > 0, max(where(mask, a, -inf), axis=axes, keepdims=true), 0)\n"
            "n, pivot, mean(a / 2 - pivot / 2, axis=axes, keepdims=true, where=mask)")
            .items;
    for (size_t i = COUNT; i < DEVIATION_PARTIALS; i++)
        partials[i] = graph_reshape(graph, found[i - COUNT].node, &partials[SPREAD]->shape);
}

static Node *merge_deviations(Graph *graph, const Node *whole, Node *const *partials)
{
    Node *counts = graph_cast(graph, partials[COUNT], whole->type);
    Node *halves =
        RECIPE(graph,
               "top = max(where(n > 0, pivot, -inf), axis=0)\n"
               "where(n > 0, (pivot / 2 - top / 2) + shift, 0)",
               {"n", counts}, {"pivot", partials[PIVOT]}, {"shift", partials[HALF_SHIFT]});
    Node *peak = RECIPE(graph, "max(maximum(abs(halves), where(s < 0, -s, sqrt(s))), axis=0)",
                        {"halves", halves}, {"s", partials[SPREAD]});
    Node *scale = scale_for(graph, peak), *count = RECIPE(graph, "sum(n, axis=0)", {"n", counts});
    Node *squares = RECIPE(graph,
                           "means = halves * scale * 2\n"
                           "gaps = means - sum(n * means, axis=0) / max(count, 1)\n"
                           "own = where(s < 0, n * (s * scale)^2, s * scale * scale)\n"
                           "sum(own + n * gaps * gaps, axis=0)",
                           {"s", partials[SPREAD]}, {"n", counts}, {"count", count},
                           {"halves", halves}, {"scale", scale});
    return spread_of(graph, squares, count, scale);
}

const Combination merging_deviations = {merge_deviations, DEVIATION_PARTIALS, add_means};

/* ---- Products of floats ---------------------------------------------------------------------- */

/* The piece's own product may be out of range, so it gives way to its two parts. */
static void split_product(Graph *graph, Node **partials)
{
    static const Reducer parts[] = {{FLOAT_PRODUCT("significand")}, {FLOAT_PRODUCT("exponent")}};
    const Node *piece = partials[0];
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        Node part = *piece;
        part.reducer = &parts[i];
        part.type = i ? CLAVE_I64 : piece->type;
        partials[i] = graph_add(graph, part);
    }
}

static Node *merge_products(Graph *graph, const Node *whole, Node *const *partials)
{
    return reduce_pieces(graph, whole, partials[0], partials[1]);
}

const Combination merging_products = {merge_products, 2, split_product};

/* ---- Positions, which already count from the start of the whole ------------------------------ */

/* Only NaNs are ever masked. A piece of nothing else has a position past all the others. */
static void add_extreme(Graph *graph, Node **partials, const char *of_floats, const char *of_others)
{
    bool is_float = type_is_float(partials[0]->operands[0]->type);
    partials[1] = over_same_axes(graph, partials[0], is_float ? of_floats : of_others).node;
}

static void add_least(Graph *graph, Node **partials)
{
    add_extreme(graph, partials, "min(where(mask, a, inf), axis=axes)", "min(a, axis=axes)");
}

static void add_greatest(Graph *graph, Node **partials)
{
    add_extreme(graph, partials, "max(where(mask, a, -inf), axis=axes)", "max(a, axis=axes)");
}

static Node *merge_positions(Graph *graph, const Node *whole, Node *const *partials)
{
    return reduce_pieces(graph, whole, partials[1], partials[0]);
}

const Combination merging_least = {merge_positions, 2, add_least},
                  merging_greatest = {merge_positions, 2, add_greatest};
