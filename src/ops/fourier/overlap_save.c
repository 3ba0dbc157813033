/* A transform's error is spread evenly, and goes by its greatest results. That of a sum goes by the
 * magnitudes of its own terms. So the transforms' results are kept only if no such magnitude is far
 * below the greatest, which also fails at any NaN or infinity. The two ends, which have few terms,
 * are always summed. */
#include "ops/fourier/overlap_save.h"

#include "compiler/frontend/decomposition.h"
#include "compiler/ir/builder/await.h"
#include "compiler/ir/builder/view.h"
#include "core/integer.h"
#include "ops/fourier/transform.h"

enum {
    FEWEST_WEIGHTS = 2048,
    FEWEST_PRODUCTS = 1 << 28,
    FEWEST_VALUES_FOR_A_WEIGHT = 8,
    SHORTEST_FRAME = 8192,
};

#define CIRCULAR                                                                                   \
    "k = size(w); circular(f, h) = irfft(rfft(f64(f)) * h)\n"                                      \
    "y = circular(frames, filter)[:, k - 1:]\n"

/* With 29 bits to spare, a result itself or its middle term shows enough, and what
 * is lost among the errors is 0. */
static const char of_singles[] =
    CIRCULAR "most = f64(max(abs(a))) * sum(abs(f64(w))); y = where(abs(y) < most / 2^49, 0, y)\n"
             "term = f64(abs(frames[:, k // 2:k // 2 + y.shape[1]])) * abs(w[k - 1 - k // 2])\n"
             "f32(y), all(maximum(abs(y), term) >= most / 2^30 and most < inf)";

static const char of_doubles[] =
    CIRCULAR "sizes = circular(abs(frames), filter_of_sizes); most = max(sizes)\n"
             "y, 3 * min(sizes[:, k - 1:]) >= most and 1e-290 < most < 1e290";

static const char choice[] =
    "if is_accurate {\n"
    "    k = size(w); head, tail = convolve(a[:k], w)[:k - 1], convolve(a[size(y) - 1:], w)[k:]\n"
    "    y = concat(head, ravel(y), tail); sums = y[(size(y) - size(sums)) // 2:][:size(sums)]\n"
    "}\n"
    "sums";

static bool gains(const Request *request, const Node *values, int64_t weights)
{
    int64_t length = shape_size(&values->shape);
    return request->may_use_doubles && type_is_float(values->type) && weights >= FEWEST_WEIGHTS &&
           length / FEWEST_VALUES_FOR_A_WEIGHT >= weights &&
           saturated_product(length, weights) >= FEWEST_PRODUCTS;
}

static Node *spectrum_of(Builder *builder, const char *text, Node *weights, int64_t size)
{
    return builder_stored(
        builder, transform_real(builder, DECOMPOSE(builder, text, {"w", weights}), 0, size, 1));
}

Node *overlap_save(Builder *builder, Node *values, Node *weights, Node *sums)
{
    int64_t count = shape_size(&weights->shape);
    if (!gains(builder->request, values, count))
        return sums;
    int64_t size = max_i64(SHORTEST_FRAME, INT64_C(2) << bits_to_count(count));
    Binding bindings[] = {{"a", values},
                          {"w", weights},
                          {"filter", spectrum_of(builder, "f64(w)", weights, size)},
                          {"filter_of_sizes", spectrum_of(builder, "abs(f64(w))", weights, size)},
                          {"frames", builder_frames(builder, values, size, size - count + 1)},
                          {0}};
    const Value *found =
        builder_decompose(builder, values->type == CLAVE_F32 ? of_singles : of_doubles, bindings)
            .items;
    Node *kept[] = {found[0].node, found[1].node};
    builder_break(builder, (Pause){0}, kept, COUNT_OF(kept));
    return DECOMPOSE(builder, choice, {"a", values}, {"w", weights}, {"sums", sums}, {"y", kept[0]},
                     {"is_accurate", kept[1]});
}
