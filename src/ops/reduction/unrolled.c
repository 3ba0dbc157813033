#include "ops/reduction/unrolled.h"

#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/view.h"

#include <string.h>

enum { FEWEST_RESULTS = 1 << 14, LONGEST_RANGE = 128, MAX_OPERATIONS = 800 };

/* The operations for one term; or more than `most`, if it has that many or if some array in it has
 * an element for each result. */
static int64_t count_operations(const Range *range, const Node *node, int64_t most)
{
    if (node->kind == NODE_APPLY || node->kind == NODE_CAST) {
        int64_t count = 1;
        for (size_t i = 0; i < node->operand_count && count <= most; i++) {
            if (i == 0 || node->operands[i] != node->operands[0])
                count += count_operations(range, node->operands[i], most - count);
        }
        return count;
    }
    if (node->kind != NODE_VIEW || node->operand_count > 1)
        return most + 1;
    int64_t results = 1;
    for (int64_t axis = 0; axis < node->operands[0]->shape.rank; axis++) {
        int32_t own = node->mapping->axes[axis].axis;
        results *= own == NO_AXIS ? 1 : range->kept_with_ones.lengths[own];
    }
    return results < shape_size(&range->kept) ? 1 : most + 1;
}

bool range_is_worth_unrolling(const Range *range, const Node *values)
{
    if (range->mask || range->length < 1 || range->length > LONGEST_RANGE ||
        shape_size(&range->kept) < FEWEST_RESULTS)
        return false;
    int64_t most = MAX_OPERATIONS / range->length;
    return count_operations(range, values, most) <= most;
}

static Node *term(const Range *range, Node *values, int64_t number)
{
    Mapping mapping = {0};
    int32_t kept = (int32_t)range->kept.rank;
    for (int64_t axis = values->shape.rank; axis--;) {
        int64_t length = values->shape.lengths[axis];
        if (range->axes >> axis & 1) {
            mapping.axes[axis] = (AxisMapping){.start = number % length, .axis = NO_AXIS};
            number /= length;
        } else {
            mapping.axes[axis] = (AxisMapping){.step = 1, .axis = --kept};
        }
    }
    return builder_view(range->builder, &values, 1, &range->kept, mapping);
}

/* By halves, which keeps rounding errors small and chains of latency short. */
static Node *fold(const Range *range, const Operation *operation, Node *values, int64_t first,
                  int64_t count)
{
    if (count == 1)
        return term(range, values, first);
    Node *left = fold(range, operation, values, first, count / 2);
    return builder_binary(range->builder, operation, left,
                          fold(range, operation, values, first + count / 2, count - count / 2));
}

Node *unrolled_fold(const Range *range, const Operation *operation, Node *values)
{
    return fold(range, operation, values, 0, range->length);
}

static bool is_never_negative(const Node *node)
{
    return node->kind == NODE_APPLY &&
           ((node->operation == &operation_multiply && node->operands[0] == node->operands[1]) ||
            strcmp(node->operation->name, "abs") == 0);
}

WideSum unrolled_sum(const Range *range, Node *values)
{
    WideSum sum = {unrolled_fold(range, &operation_add, values),
                   unrolled_fold(range, &operation_add, wide_sum_shrink(range->builder, values))};
    /* Terms of one sign overflow on the way only if their total does. */
    if (!is_never_negative(values))
        sum.plain = wide_sum_total(range->builder, sum);
    return sum;
}
