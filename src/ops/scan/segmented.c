#include "ops/scan/segmented.h"

#include "compiler/frontend/decomposition.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/view.h"

/* A pass joins so many stretches. */
enum { RADIX = 8 };

Node *segmented_places(Builder *builder, Node *labels)
{
    Node *positions = builder_cast(builder, builder_positions(builder, &labels->shape),
                                   shape_size(&labels->shape) <= INT32_MAX ? CLAVE_I32 : CLAVE_I64);
    return DECOMPOSE(builder, "i - cummax(where(g != roll(g, 1), i, 0))", {"g", labels},
                     {"i", positions});
}

/* By Kogge and Stone's doubling. No segment's values reach another, as they would in differences of
 * one long sum. */
Node *segmented_scan(Builder *builder, const Operation *operation, Node *values, Node *places,
                     int64_t last)
{
    Node *totals = values;
    for (int64_t step = 1; step <= last; step *= RADIX) {
        Node *stretches = totals = builder_stored_whole(builder, totals);
        for (int64_t distance = step; distance < step * RADIX && distance <= last;
             distance += step) {
            Node *n = builder_size(builder, distance);
            Node *before = DECOMPOSE(builder, "roll(a, n, axis=-1)", {"a", stretches}, {"n", n});
            totals = builder_select(builder, builder_binary(builder, &operation_less, places, n),
                                    totals, builder_binary(builder, operation, before, totals));
        }
    }
    return totals;
}
