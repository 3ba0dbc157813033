#include "ops/reduction/partials.h"

#include "compiler/frontend/decomposition.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/view.h"
#include "compiler/partition/partition.h"
#include "ops/scaling/scaling.h"

/* The whole's reducer, down the chunks. `positions` may be NULL. */
static Node *reduce_chunks(Builder *builder, const Node *whole, Node *values, Node *positions)
{
    Node *all = builder_literal(builder, number_bool(true));
    Node *operands[] = {values, builder_fill(builder, all, CLAVE_BOOL, &values->shape), positions};
    return builder_add(builder, (Node){NODE_REDUCE, whole->type, whole->shape, operands,
                                       positions ? 3 : 2, .reducer = whole->reducer, .axes = 1});
}

static Node *reduce_again(Builder *builder, const Node *whole, Node *const *partials)
{
    return reduce_chunks(builder, whole, partials[0], NULL);
}

const Combination reducing_again = {reduce_again, 1};

/* A decomposition of one of a chunk's operands `a` and its `mask`, in which `axes` stands for those
 * reduced. */
static Value over_same_axes(Builder *builder, const Node *chunk, size_t operand,
                            const char *decomposition)
{
    Text text = {builder->arena};
    text_add(&text, "axes = [");
    for (int axis = 0; axis < CLAVE_MAX_RANK; axis++) {
        if (chunk->axes >> axis & 1)
            text_add(&text, "%d, ", axis);
    }
    text_add(&text, "]\n%s", decomposition);
    return builder_decompose(
        builder, text_string(&text),
        (Binding[]){{"a", chunk->operands[operand]}, {"mask", chunk->operands[1]}, {0}});
}

/* ---- Sums of floats -------------------------------------------------------------------------- */

enum { PLAIN, SHRUNK, SUM_PARTIALS };

Node *sum_shrunk(Builder *builder, const Node *sum)
{
    Node shrunk = *sum;
    shrunk.variant = SHRUNK;
    return builder_add(builder, shrunk);
}

static void add_shrunk(Builder *builder, Node **partials)
{
    partials[SHRUNK] = sum_shrunk(builder, partials[PLAIN]);
}

static Node *merge_sums(Builder *builder, const Node *whole, Node *const *partials)
{
    WideSum sum = {reduce_chunks(builder, whole, partials[PLAIN], NULL),
                   reduce_chunks(builder, whole, partials[SHRUNK], NULL)};
    return whole->variant == SHRUNK ? sum.shrunk : wide_sum_total(builder, sum);
}

const Combination merging_sums = {merge_sums, SUM_PARTIALS, add_shrunk};

/* ---- Squared deviations ---------------------------------------------------------------------- */

enum { SPREAD, COUNT, PIVOT, HALF_SHIFT, DEVIATION_PARTIALS };

/* A mean is a pivot and a shift from it, so that a large common offset cancels exactly. Half of the
 * distance between two floats cannot overflow. */
#define MEANS                                                                                      \
    "n = sum(mask, axis=axes, keepdims=true)\n"                                                    \
    "pivot = where(n > 0, max(where(mask, a, -inf), axis=axes, keepdims=true), 0)\n"               \
    "n, pivot, mean(a / 2 - pivot / 2, axis=axes, keepdims=true, where=mask)"

/* Each result of the decomposition, from the second of the partials on. */
static void add_statistics(Builder *builder, Node **partials, const Node *chunk, size_t operand,
                           const char *decomposition)
{
    Value found = over_same_axes(builder, chunk, operand, decomposition);
    for (size_t i = 0; i < found.count; i++)
        partials[1 + i] = builder_reshape(builder, found.items[i].node, &chunk->shape);
}

static void add_means(Builder *builder, Node **partials)
{
    add_statistics(builder, partials, partials[SPREAD], 0, MEANS);
}

/* Half of each chunk's mean, from an origin that they share. */
static Node *halves_of_means(Builder *builder, Node *const *partials)
{
    return DECOMPOSE(builder,
                     "top = max(where(n > 0, pivot, -inf), axis=0)\n"
                     "where(n > 0, (pivot / 2 - top / 2) + shift, 0)",
                     {"n", partials[COUNT]}, {"pivot", partials[PIVOT]},
                     {"shift", partials[HALF_SHIFT]});
}

static Node *merge_deviations(Builder *builder, const Node *whole, Node *const *partials)
{
    Node *counts = builder_cast(builder, partials[COUNT], whole->type);
    Node *halves = halves_of_means(builder, partials);
    Node *peak = DECOMPOSE(builder, "max(maximum(abs(halves), where(s < 0, -s, sqrt(s))), axis=0)",
                           {"halves", halves}, {"s", partials[SPREAD]});
    Node *scale = scale_for(builder, peak),
         *count = DECOMPOSE(builder, "sum(n, axis=0)", {"n", counts});
    Node *squares = DECOMPOSE(builder,
                              "means = halves * scale * 2\n"
                              "gaps = means - sum(n * means, axis=0) / max(count, 1)\n"
                              "own = where(s < 0, n * (s * scale)^2, s * scale * scale)\n"
                              "sum(own + n * gaps * gaps, axis=0)",
                              {"s", partials[SPREAD]}, {"n", counts}, {"count", count},
                              {"halves", halves}, {"scale", scale});
    return spread_of(builder, squares, count, scale);
}

const Combination merging_deviations = {merge_deviations, DEVIATION_PARTIALS, add_means};

/* ---- Correlations ---------------------------------------------------------------------------- */

/* The first partial is the chunk's own. Each series then has those of a mean, and its deviation. */
enum {
    DEVIATION = DEVIATION_PARTIALS,
    OF_A_SERIES = DEVIATION,
    CORRELATION_PARTIALS = 1 + 2 * OF_A_SERIES
};

static void add_moments(Builder *builder, Node **partials)
{
    for (size_t series = 0; series < 2; series++)
        add_statistics(builder, partials + series * OF_A_SERIES, partials[0], 2 * series,
                       MEANS ", std(a, axis=axes, where=mask)");
}

static Node *merge_correlations(Builder *builder, const Node *whole, Node *const *partials)
{
    Node *counts = builder_cast(builder, partials[COUNT], whole->type);
    const Value *scaled[2];
    for (size_t series = 0; series < 2; series++) {
        Node *const *own = partials + series * OF_A_SERIES;
        scaled[series] =
            builder_decompose(
                builder,
                "s = where(n > 0, s / 2, 0); peak = max(maximum(abs(halves), s), axis=0)\n"
                "means = halves / peak; s / peak, means - sum(n * means, axis=0) / sum(n, axis=0)",
                (Binding[]){{"n", counts},
                            {"s", own[DEVIATION]},
                            {"halves", halves_of_means(builder, own)},
                            {0}})
                .items;
    }
    return DECOMPOSE(builder,
                     "both = sum(n * (where(s * t == 0, 0, r * s * t) + g * h), axis=0)\n"
                     "clip(both / sqrt(sum(n * (s * s + g * g), axis=0) * sum(n * (t * t + h * h), "
                     "axis=0)), -1, 1)",
                     {"n", counts}, {"r", partials[0]}, {"s", scaled[0][0].node},
                     {"g", scaled[0][1].node}, {"t", scaled[1][0].node}, {"h", scaled[1][1].node});
}

const Combination merging_correlations = {merge_correlations, CORRELATION_PARTIALS, add_moments};

/* ---- Products of floats ---------------------------------------------------------------------- */

/* The chunk's own product may be out of range, so it gives way to its two parts. */
static void split_product(Builder *builder, Node **partials)
{
    static const Reducer parts[] = {{FLOAT_PRODUCT("significand")}, {FLOAT_PRODUCT("exponent")}};
    const Node *chunk = partials[0];
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        Node part = *chunk;
        part.reducer = &parts[i];
        part.type = i ? CLAVE_I64 : chunk->type;
        partials[i] = builder_add(builder, part);
    }
}

static Node *merge_products(Builder *builder, const Node *whole, Node *const *partials)
{
    return reduce_chunks(builder, whole, partials[0], partials[1]);
}

const Combination merging_products = {merge_products, 2, split_product};

/* ---- Positions, which already count from the start of the whole ------------------------------ */

/* Only NaNs are ever masked. A chunk of nothing else has a position past all the others. */
static void add_extreme(Builder *builder, Node **partials, const char *of_floats,
                        const char *of_others)
{
    bool is_float = type_is_float(partials[0]->operands[0]->type);
    partials[1] = over_same_axes(builder, partials[0], 0, is_float ? of_floats : of_others).node;
}

static void add_least(Builder *builder, Node **partials)
{
    add_extreme(builder, partials, "min(where(mask, a, inf), axis=axes)", "min(a, axis=axes)");
}

static void add_greatest(Builder *builder, Node **partials)
{
    add_extreme(builder, partials, "max(where(mask, a, -inf), axis=axes)", "max(a, axis=axes)");
}

static Node *merge_positions(Builder *builder, const Node *whole, Node *const *partials)
{
    return reduce_chunks(builder, whole, partials[1], partials[0]);
}

const Combination merging_least = {merge_positions, 2, add_least},
                  merging_greatest = {merge_positions, 2, add_greatest};
