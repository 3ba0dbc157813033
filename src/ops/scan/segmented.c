#include "ops/scan/segmented.h"

#include "compiler/frontend/decomposition.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/view.h"
#include "core/integer.h"
#include "ops/along.h"

enum { BLOCK_BITS = 3, BLOCK = 1 << BLOCK_BITS };

Node *segmented_places(Builder *builder, Node *labels)
{
    Node *positions = builder_cast(builder, builder_positions(builder, &labels->shape),
                                   shape_size(&labels->shape) <= INT32_MAX ? CLAVE_I32 : CLAVE_I64);
    return builder_stored_whole(builder,
                                DECOMPOSE(builder, "i - cummax(where(g != roll(g, 1), i, 0))",
                                          {"g", labels}, {"i", positions}));
}

static Node *joined_where(Builder *builder, const Operation *operation, Node *reaches, Node *before,
                          Node *totals)
{
    return builder_select(builder, reaches, builder_binary(builder, operation, before, totals),
                          totals);
}

/* Each block is scanned, and then takes what a scan of the blocks' ends says comes before it. No
 * segment's values reach another, as they would in differences of one long sum. */
Node *segmented_scan(Builder *builder, const Operation *operation, Node *values, Node *places)
{
    int64_t length = shape_size(&places->shape);
    Node *block = builder_size(builder, BLOCK), *bits = builder_size(builder, BLOCK_BITS);
    Node *i = builder_cast(builder, builder_positions(builder, &places->shape), places->type);
    Node *inside = DECOMPOSE(builder, "i & (block - 1)", {"i", i}, {"block", block});
    Node *totals = values = builder_stored_whole(builder, values);
    for (int64_t distance = 1; distance < min_i64(BLOCK, length); distance++) {
        Node *n = builder_size(builder, distance);
        totals = joined_where(builder, operation,
                              DECOMPOSE(builder, "minimum(places, inside) >= n", {"places", places},
                                        {"inside", inside}, {"n", n}),
                              DECOMPOSE(builder, "roll(a, n, axis=-1)", {"a", values}, {"n", n}),
                              totals);
    }
    if (length <= BLOCK)
        return totals;
    totals = builder_stored(builder, totals);
    Node *ends = segmented_scan(
        builder, operation,
        DECOMPOSE(builder, "a[..., block - 1::block]", {"a", totals}, {"block", block}),
        builder_stored(builder, DECOMPOSE(builder, "p[block - 1::block] >> bits", {"p", places},
                                          {"block", block}, {"bits", bits})));
    Node *before =
        along_take(builder, builder_stored_whole(builder, ends),
                   DECOMPOSE(builder, "maximum((i >> bits) - 1, 0)", {"i", i}, {"bits", bits}));
    return joined_where(builder, operation,
                        builder_binary(builder, &operation_less, inside, places), before, totals);
}

Node *segmented_totals(Builder *builder, const Operation *operation, Node *values, Node *places,
                       Node *starts, Node *ends, Node *empty)
{
    Node *totals = along_take(builder, segmented_scan(builder, operation, values, places),
                              DECOMPOSE(builder, "maximum(ends - 1, 0)", {"ends", ends}));
    return builder_select(builder, builder_binary(builder, &operation_less, starts, ends), totals,
                          builder_cast(builder, empty, values->type));
}
