/* A transform's error is spread evenly, and goes by its greatest results. That of a sum goes by the
 * magnitudes of its own terms. So the transforms' results are kept only if no such magnitude is far
 * below the greatest, which also fails at any NaN or infinity. */
#include "ops/fourier/overlap_save.h"

#include "compiler/frontend/decomposition.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/await.h"
#include "compiler/ir/builder/view.h"
#include "core/integer.h"
#include "ops/fourier/transform.h"

enum {
    FEWEST_WEIGHTS = 2048,
    FEWEST_PRODUCTS = 1 << 28,
    FEWEST_VALUES_FOR_A_WEIGHT = 8,
    SHORTEST_FRAME = 8192,
    BYTES_FOR_A_VALUE = 96, /* in a chunk, with its transforms and those of the weights */
};

/* Singles are transformed as doubles. With 29 bits to spare, it is enough that a result or its
 * middle `term` is not tiny, or that no term at all is. What is lost among the errors is 0. */
#define OF_SINGLES                                                                                 \
    "least(v) = f64(min(where(v == 0, inf, abs(v))))\n"                                            \
    "most = f64(max(abs(a))) * sum(abs(f64(w))); noise = most / 2^49; enough = most / 2^30\n"      \
    "y = f32(where(abs(y) < noise, 0, y))\n"                                                       \
    "is_loud = all(maximum(abs(y), abs(term)) >= enough)\n"                                        \
    "is_accurate = (is_loud or least(a) * least(w) >= enough) and most < 1e38\n"

static bool gains(const Node *values, int64_t length, int64_t weights)
{
    return type_is_float(values->type) && weights >= FEWEST_WEIGHTS &&
           length / FEWEST_VALUES_FOR_A_WEIGHT >= weights &&
           saturated_product(shape_size(&values->shape), weights) >= FEWEST_PRODUCTS;
}

/* For the least that a chunk can take. */
static bool has_room(const Builder *builder, int64_t values)
{
    return values <= builder->request->room_for_doubles / BYTES_FOR_A_VALUE;
}

/* `attempt` gives results and whether they are accurate. Those become intermediates. */
static void settle(Builder *builder, const char *attempt, const Binding *bindings, Node *kept[2])
{
    const Value *found = builder_decompose(builder, attempt, bindings).items;
    kept[0] = found[0].node;
    kept[1] = found[1].node;
    builder_break(builder, (Pause){0}, kept, 2);
}

/* ---- Vectors --------------------------------------------------------------------------------- */

static const char of_singles[] =
    "k = size(w); term = frames[:, k // 2:k // 2 + y.shape[1]] * w[k - 1 - k // 2]\n" OF_SINGLES
    "y, is_accurate";

/* The `sizes` are those of values and weights that were scaled to 1. */
static const char of_doubles[] =
    "is_tame(x) = 1e-280 < x < 1e280; peak, heaviest = max(abs(a)), max(abs(w))\n"
    "is_even = 3 * min(sizes[:, :y.shape[1]]) >= max(sizes)\n"
    "y, is_even and is_tame(peak) and is_tame(heaviest) and is_tame(peak * heaviest)";

/* The two ends, which have few terms, are always summed. */
static const char choice[] =
    "if is_accurate {\n"
    "    k = size(w); head, tail = convolve(a[:k], w)[:k - 1], convolve(a[size(y) - 1:], w)[k:]\n"
    "    y = concat(head, ravel(y), tail); sums = y[(size(y) - size(sums)) // 2:][:size(sums)]\n"
    "}\n"
    "sums";

/* Turned so that the results which have not wrapped round come first. */
static Node *circular(Builder *builder, Node *frames, Node *weights, int64_t kept)
{
    int64_t size = shape_row_length(&frames->shape);
    Node *turned = DECOMPOSE(builder, "concat(w[-1:], zeros(n - size(w), dtype=w.dtype), w[:-1])",
                             {"w", weights}, {"n", builder_size(builder, size)});
    return transform_filter_rows(
        builder, frames, transform_real(builder, builder_stored(builder, turned), 0, size, 1),
        kept);
}

static Node *sizes_of(Builder *builder, Node *part, Node *whole)
{
    return DECOMPOSE(builder, "f32(abs(part) * (1 / max(abs(whole))))", {"part", part},
                     {"whole", whole});
}

Node *overlap_save(Builder *builder, Node *values, Node *weights, Node *sums)
{
    int64_t count = shape_size(&weights->shape);
    int64_t size = max_i64(SHORTEST_FRAME, INT64_C(2) << bits_to_count(count));
    if (!gains(values, shape_size(&values->shape), count) || !has_room(builder, size))
        return sums;
    int64_t hop = (size - count + 1) / 2 * 2;
    Node *frames = builder_frames(builder, values, size, hop), *kept[2];
    bool is_single = values->type == CLAVE_F32;
    Node *results = circular(builder, frames, builder_cast(builder, weights, CLAVE_F64), hop);
    Binding evidence = {"frames", frames};
    if (!is_single)
        evidence = (Binding){"sizes", circular(builder, sizes_of(builder, frames, values),
                                               sizes_of(builder, weights, weights), size)};
    settle(builder, is_single ? of_singles : of_doubles,
           (Binding[]){{"a", values}, {"w", weights}, {"y", results}, evidence, {0}}, kept);
    return DECOMPOSE(builder, choice, {"a", values}, {"w", weights}, {"sums", sums}, {"y", kept[0]},
                     {"is_accurate", kept[1]});
}

/* ---- Pictures -------------------------------------------------------------------------------- */

/* A flat area gives its level times the total, as the sums do. */
static const char of_planes[] =
    "down, across = frames.shape[-2:]; rows, columns = w.shape\n"
    "filter = conj(rfft2(f64(w), [down, across])); kept = [down - rows + 1, across - columns + 1]\n"
    "y = ifft(rfft2(f64(frames)) * filter, axis=-2)[..., :kept[0], :]\n"
    "y = irfft(y, across)[..., :kept[1]]\n"
    "own = frames[..., rows // 2:, columns // 2:][..., :kept[0], :kept[1]]\n"
    "term = own * w[rows // 2, columns // 2]; excess = abs(y - f64(own) * sum(f64(w)))\n" OF_SINGLES
    "transpose(where(excess < noise, own * f32(total), y), [0, 3, 1, 4, 2]), is_accurate";

static const char choice_of_planes[] =
    "if is_accurate {\n"
    "    y = reshape(y, [y.shape[0] * y.shape[1], -1, y.shape[4]])\n"
    "    sums = y[:sums.shape[0], :sums.shape[1]]\n"
    "}\n"
    "sums";

/* The power of two that makes for the least work. */
static int64_t frame_side(int64_t length, int64_t weights)
{
    int64_t side = INT64_C(2) << bits_to_count(weights);
    for (int64_t next = 2 * side; next <= 8 * side && next <= max_i64(512, 4 * weights);
         next *= 2) {
        if (next * divide_up(length, next - weights + 1) <
            side * divide_up(length, side - weights + 1))
            side = next;
    }
    return side;
}

Node *overlap_save_planes(Builder *builder, Node *pixels, Node *weights, Node *total, Node *sums)
{
    const int64_t *lengths = pixels->shape.lengths, *counts = weights->shape.lengths;
    if (!gains(pixels, lengths[0] * lengths[1], counts[0] * counts[1]))
        return sums;
    int64_t sides[2], hops[2], rests[2];
    for (int axis = 0; axis < 2; axis++) {
        sides[axis] = frame_side(lengths[axis], counts[axis]);
        hops[axis] = sides[axis] - counts[axis] + 1;
        rests[axis] = round_up(lengths[axis], hops[axis]) - lengths[axis] + (counts[axis] - 1) / 2;
    }
    if (!has_room(builder, sides[0] * sides[1] * divide_up(lengths[1], hops[1]) * lengths[2]))
        return sums;
    Node *planes =
        DECOMPOSE(builder,
                  "margins = [[0, 0], [w.shape[0] // 2, below], [w.shape[1] // 2, right]]\n"
                  "pad(transpose(a, [2, 0, 1]), margins, \"edge\")",
                  {"a", pixels}, {"w", weights}, {"below", builder_size(builder, rests[0])},
                  {"right", builder_size(builder, rests[1])});
    Node *frames = builder_frames(builder, builder_stored(builder, planes), sides[1], hops[1]);
    frames = builder_frames(builder, builder_move_axis(builder, frames, 1, 3), sides[0], hops[0]);
    frames = DECOMPOSE(builder, "transpose(f, [3, 1, 0, 4, 2])", {"f", frames});
    Node *kept[2];
    settle(builder, of_planes,
           (Binding[]){{"a", pixels}, {"w", weights}, {"frames", frames}, {"total", total}, {0}},
           kept);
    return DECOMPOSE(builder, choice_of_planes, {"sums", sums}, {"y", kept[0]},
                     {"is_accurate", kept[1]});
}
