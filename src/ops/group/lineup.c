#include "ops/group/lineup.h"

#include "compiler/frontend/decomposition.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/view.h"
#include "ops/along.h"
#include "ops/group/grouping.h"
#include "ops/group/lookup.h"
#include "ops/order/sort.h"
#include "ops/scan/segmented.h"
#include "ops/several.h"

bool lineup_of(const Call *call, Lineup *out)
{
    Builder *builder = call->builder;
    const Value *by = call_argument(call, "by"), *axis = call_argument(call, "axis"), none = {0};
    const Grouping *grouping =
        by ? grouping_of(builder, by, &none, axis ? axis : &none, &none) : NULL;
    if (!grouping)
        return false;
    const Shape *shape = &several_elements(builder, &call->arguments[0])->shape;
    if (grouping->shape.rank != 1 || shape->rank == 0 ||
        shape->lengths[0] != grouping->shape.lengths[0])
        VALUE_FAIL(builder, by,
                   "the values have shape %s, but the keys %s; by= needs a key for each row",
                   shape_text(shape).text, shape_text(&grouping->shape).text);
    Node *slots = builder_stored(builder, grouping->slots);
    *out = (Lineup){builder, sort_positions(builder, slots, false),
                    sort_values(builder, slots, false)};
    out->places = segmented_places(builder, out->slots);
    return true;
}

Node *lineup_gather(const Lineup *lineup, Node *values)
{
    Builder *builder = lineup->builder;
    return along_take(builder, along_series(builder, (Series){values, 0}).rows, lineup->order);
}

Node *lineup_restore(const Lineup *lineup, Node *rows)
{
    Builder *builder = lineup->builder;
    if (shape_size(&rows->shape) > 0)
        rows =
            along_take(builder, builder_stored(builder, rows),
                       lookup_inverse(builder, lineup->order, shape_size(&lineup->order->shape)));
    return builder_move_axis(builder, rows, rows->shape.rank - 1, 0);
}

Node *lineup_scan(const Lineup *lineup, const Operation *operation, Node *values)
{
    Builder *builder = lineup->builder;
    if (shape_size(&values->shape) == 0)
        return values;
    return lineup_restore(
        lineup, segmented_scan(builder, operation, lineup_gather(lineup, values), lineup->places));
}

Node *lineup_earlier_rows(const Lineup *lineup, int64_t distance)
{
    Builder *builder = lineup->builder;
    Node *rows = DECOMPOSE(builder,
                           "i = arange(size(g)) - n\n"
                           "where(0 <= i < size(g) and roll(g, n) == g, roll(order, n), -1)",
                           {"g", lineup->slots}, {"order", lineup->order},
                           {"n", builder_size(builder, distance)});
    return lineup_restore(lineup, rows);
}
