#include "ops/order/rank.h"

#include "compiler/frontend/recipe.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/view.h"
#include "core/integer.h"
#include "ops/along.h"
#include "ops/order/key.h"
#include "ops/order/sort.h"
#include "ops/scatter_add/bins.h"

/* Outside these limits a sort is faster. */
enum { SHORTEST_UNSORTED_ROW = 1 << 16, MOST_PAIRS = 4 };
enum { SHORTEST_CUT_ROW = 1 << 12, SMALLEST_CUT = 32 };

enum { DIGIT_BITS = 11 };

/* What is known of the wanted keys: their leading digits, and their ranks among those that begin
 * the same way. */
typedef struct Known {
    Node *digits, *ranks;
} Known;

/* Counts the next digit of the keys that are still in the running. The two of a pair are
 * neighbours, so one reading serves both. */
static Known find_digit(Graph *graph, Node *keys, Known known, int64_t shift)
{
    Node *digits = graph_stored(graph, known.digits), *ranks = graph_stored(graph, known.ranks);
    Node *bits = graph_literal(graph, number_integer(DIGIT_BITS));
    Node *indices = RECIPE(graph,
                           "top = keys[:, None, :] >> shift; leading = top >> bits\n"
                           "digit = i32(top & (2**bits - 1))\n"
                           "second = where(leading == digits[..., 1:], digit + 2**bits, -1)\n"
                           "where(leading == digits[..., :1], digit, second)",
                           {"keys", keys}, {"digits", digits}, {"bits", bits},
                           {"shift", graph_size(graph, shift)});
    Value found = graph_recipe(
        graph,
        "counts = reshape(counts, shape(digits)[0], -1, 2, 2**bits)\n"
        "counts = where((digits == digits[..., :1])[..., None], counts[..., :1, :], counts)\n"
        "is_passed = cumsum(counts, axis=-1) <= ranks[..., None]\n"
        "count_nonzero(is_passed, axis=-1), ranks - sum(counts, axis=-1, where=is_passed)",
        (Ingredient[]){{"counts", bins_count(graph, indices, 2 << DIGIT_BITS)},
                       {"digits", digits},
                       {"ranks", ranks},
                       {"bits", bits},
                       {0}});
    Node *digit = graph_cast(graph, found.items[0].node, keys->type);
    return (Known){RECIPE(graph, "digits << bits | digit", {"digits", digits}, {"bits", bits},
                          {"digit", digit}),
                   found.items[1].node};
}

Node *rank_keys(Graph *graph, Node *keys, Node *ranks)
{
    const Shape *shape = &ranks->shape;
    if (shape_row_length(&keys->shape) < SHORTEST_UNSORTED_ROW || shape->lengths[1] > MOST_PAIRS) {
        Shape in_rows = {2, {shape->lengths[0], 2 * shape->lengths[1]}};
        Node *sorted = sort_values(graph, keys, false);
        return graph_reshape(
            graph, along_take(graph, sorted, graph_reshape(graph, ranks, &in_rows)), shape);
    }
    int64_t size = type_info[keys->type].size;
    Node *wide = size < 4 ? graph_cast(graph, keys, CLAVE_U32) : keys;
    Known known = {graph_fill(graph, graph_size(graph, 0), wide->type, shape), ranks};
    for (int64_t place = divide_up(8 * size, DIGIT_BITS); place--;)
        known = find_digit(graph, wide, known, place * DIGIT_BITS);
    return graph_cast(graph, known.digits, keys->type);
}

/* Cut a row into blocks. Its first `count` keys lie in the `count` blocks whose least keys come
 * first, or in what is left over at the end. Returns all those positions, in order. */
static Node *candidates(Graph *graph, Node *keys, int64_t count)
{
    int64_t length = shape_row_length(&keys->shape);
    Node *size = graph_size(graph, INT64_C(1) << bits_to_count(length / count) / 2);
    Node *least = RECIPE(graph,
                         "rows, length = shape(keys)\n"
                         "min(reshape(keys[:, :length // size * size], rows, -1, size), axis=2)",
                         {"keys", keys}, {"size", size});
    return graph_stored(
        graph, RECIPE(graph,
                      "rows, length = shape(keys); blocks = sort(order[:, :count])\n"
                      "within = reshape(i64(blocks)[..., None] * size + arange(size), rows, -1)\n"
                      "left_over = arange(length // size * size, length) + zeros([rows, 1], i64)\n"
                      "concat(within, left_over, axis=1)",
                      {"keys", keys}, {"size", size}, {"count", graph_size(graph, count)},
                      {"order", sort_positions(graph, least, false)}));
}

static Node *first_by_sorting(Graph *graph, Node *values, int64_t count, bool descends,
                              bool wants_positions)
{
    Node *all = (wants_positions ? sort_positions : sort_values)(graph, values, descends);
    return RECIPE(graph, "all[..., :count]", {"all", all}, {"count", graph_size(graph, count)});
}

Node *rank_first(Graph *graph, Node *values, int64_t count, bool descends, bool wants_positions)
{
    Shape shape = values->shape;
    int64_t length = shape_row_length(&shape);
    if (length < SHORTEST_CUT_ROW || count > length / SMALLEST_CUT || count == 0 ||
        shape_size(&shape) == 0)
        return first_by_sorting(graph, values, count, descends, wants_positions);
    values = graph_reshape(graph, values, &(Shape){2, {shape_size(&shape) / length, length}});
    Node *positions = candidates(graph, key_of(graph, values, descends), count);
    Node *first = first_by_sorting(graph, along_take(graph, values, positions), count, descends,
                                   wants_positions);
    shape.lengths[shape.rank - 1] = count;
    return graph_reshape(graph, wants_positions ? along_take(graph, positions, first) : first,
                         &shape);
}
