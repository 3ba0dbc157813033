#include "ops/order/rank.h"

#include "compiler/frontend/decomposition.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/view.h"
#include "core/integer.h"
#include "ops/along.h"
#include "ops/order/key.h"
#include "ops/order/sort.h"
#include "ops/scatter_add/scatter_add.h"

/* Outside these limits a sort is faster. */
enum { SHORTEST_UNSORTED_ROW = 1 << 16, MAX_PAIRS = 4 };
enum { SHORTEST_CUT_ROW = 1 << 12, SMALLEST_CUT = 32 };

enum { DIGIT_BITS = 11 };

/* What is known of the wanted keys: their leading digits, and their ranks among those that begin
 * the same way. */
typedef struct Known {
    Node *digits, *ranks;
} Known;

/* Counts the next digit of the keys that are still in the running. The two of a pair are
 * neighbours, so one reading serves both. */
static Known find_digit(Builder *builder, Node *keys, Known known, int64_t shift)
{
    Node *digits = builder_stored(builder, known.digits),
         *ranks = builder_stored(builder, known.ranks);
    Node *bits = builder_literal(builder, number_integer(DIGIT_BITS));
    Node *indices = DECOMPOSE(builder,
                              "top = keys[:, None, :] >> shift; leading = top >> bits\n"
                              "digit = i32(top & (2**bits - 1))\n"
                              "second = where(leading == digits[..., 1:], digit + 2**bits, -1)\n"
                              "where(leading == digits[..., :1], digit, second)",
                              {"keys", keys}, {"digits", digits}, {"bits", bits},
                              {"shift", builder_size(builder, shift)});
    Value found = builder_decompose(
        builder,
        "counts = reshape(counts, shape(digits)[0], -1, 2, 2**bits)\n"
        "counts = where((digits == digits[..., :1])[..., None], counts[..., :1, :], counts)\n"
        "is_passed = cumsum(counts, axis=-1) <= ranks[..., None]\n"
        "count_nonzero(is_passed, axis=-1), ranks - sum(counts, axis=-1, where=is_passed)",
        (Binding[]){{"counts", scatter_add_counts(builder, indices, 2 << DIGIT_BITS)},
                    {"digits", digits},
                    {"ranks", ranks},
                    {"bits", bits},
                    {0}});
    Node *digit = builder_cast(builder, found.items[0].node, keys->type);
    return (Known){DECOMPOSE(builder, "digits << bits | digit", {"digits", digits}, {"bits", bits},
                             {"digit", digit}),
                   found.items[1].node};
}

Node *rank_keys(Builder *builder, Node *keys, Node *ranks)
{
    const Shape *shape = &ranks->shape;
    if (shape_row_length(&keys->shape) < SHORTEST_UNSORTED_ROW || shape->lengths[1] > MAX_PAIRS) {
        Shape in_rows = {2, {shape->lengths[0], 2 * shape->lengths[1]}};
        Node *sorted = sort_values(builder, keys, false);
        return builder_reshape(
            builder, along_take(builder, sorted, builder_reshape(builder, ranks, &in_rows)), shape);
    }
    int64_t size = type_info[keys->type].size;
    Node *wide = size < 4 ? builder_cast(builder, keys, CLAVE_U32) : keys;
    Known known = {builder_fill(builder, builder_size(builder, 0), wide->type, shape), ranks};
    for (int64_t place = divide_up(8 * size, DIGIT_BITS); place--;)
        known = find_digit(builder, wide, known, place * DIGIT_BITS);
    return builder_cast(builder, known.digits, keys->type);
}

/* Cut a row into blocks. Its first `count` keys lie in the `count` blocks whose least keys come
 * first, or in what is left over at the end. Returns all those positions, in order. */
static Node *candidates(Builder *builder, Node *keys, int64_t count)
{
    int64_t length = shape_row_length(&keys->shape);
    Node *size = builder_size(builder, INT64_C(1) << bits_to_count(length / count) / 2);
    Node *least = DECOMPOSE(builder,
                            "rows, length = shape(keys)\n"
                            "min(reshape(keys[:, :length // size * size], rows, -1, size), axis=2)",
                            {"keys", keys}, {"size", size});
    return builder_stored(
        builder,
        DECOMPOSE(builder,
                  "rows, length = shape(keys); blocks = sort(order[:, :count])\n"
                  "within = reshape(i64(blocks)[..., None] * size + arange(size), rows, -1)\n"
                  "left_over = arange(length // size * size, length) + zeros([rows, 1], i64)\n"
                  "concat(within, left_over, axis=1)",
                  {"keys", keys}, {"size", size}, {"count", builder_size(builder, count)},
                  {"order", sort_positions(builder, least, false)}));
}

static Node *first_by_sorting(Builder *builder, Node *values, int64_t count, bool descends,
                              bool wants_positions)
{
    Node *all = (wants_positions ? sort_positions : sort_values)(builder, values, descends);
    return DECOMPOSE(builder, "all[..., :count]", {"all", all},
                     {"count", builder_size(builder, count)});
}

Node *rank_first(Builder *builder, Node *values, int64_t count, bool descends, bool wants_positions)
{
    Shape shape = values->shape;
    int64_t length = shape_row_length(&shape);
    if (length < SHORTEST_CUT_ROW || count > length / SMALLEST_CUT || count == 0 ||
        shape_size(&shape) == 0)
        return first_by_sorting(builder, values, count, descends, wants_positions);
    values = builder_reshape(builder, values, &(Shape){2, {shape_size(&shape) / length, length}});
    Node *positions = candidates(builder, key_of(builder, values, descends), count);
    Node *first = first_by_sorting(builder, along_take(builder, values, positions), count, descends,
                                   wants_positions);
    shape.lengths[shape.rank - 1] = count;
    return builder_reshape(builder, wants_positions ? along_take(builder, positions, first) : first,
                           &shape);
}
