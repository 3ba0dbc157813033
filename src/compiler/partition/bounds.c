#include "compiler/partition/bounds.h"

#include "core/integer.h"

enum { MAX_VISITS = 256 };

static const Bounds unknown = {-2 * MAX_ELEMENTS, 2 * MAX_ELEMENTS};

static Bounds visit(const Node *node, const Box *box, int *visits);

static bool is_known(Bounds bounds)
{
    return bounds.low > unknown.low && bounds.high < unknown.high;
}

static Bounds of_remainder(Bounds a, Bounds b)
{
    if (b.low != b.high || b.low <= 0)
        return unknown;
    int64_t low = (a.low % b.low + b.low) % b.low, high = low + (a.high - a.low);
    return high < b.low ? (Bounds){low, high} : (Bounds){0, b.low - 1};
}

static Bounds of_pair(const Operation *operation, Bounds a, Bounds b)
{
    if (!is_known(a) || !is_known(b))
        return unknown;
    if (operation == &operation_add)
        return (Bounds){a.low + b.low, a.high + b.high};
    if (operation == &operation_subtract)
        return (Bounds){a.low - b.high, a.high - b.low};
    if (operation == &operation_multiply && a.low >= 0 && b.low >= 0)
        return (Bounds){saturated_product(a.low, b.low), saturated_product(a.high, b.high)};
    if (operation == &operation_shift_right && a.low >= 0 && b.low >= 0 && b.high < 64)
        return (Bounds){a.low >> b.high, a.high >> b.low};
    if (operation == &operation_minimum)
        return (Bounds){min_i64(a.low, b.low), min_i64(a.high, b.high)};
    if (operation == &operation_maximum)
        return (Bounds){max_i64(a.low, b.low), max_i64(a.high, b.high)};
    if (operation == &operation_less)
        return (Bounds){a.high < b.low, a.low < b.high};
    return operation == &operation_remainder ? of_remainder(a, b) : unknown;
}

static Bounds of_operation(const Node *node, const Box *box, int *visits)
{
    Bounds first = visit(node->operands[0], box, visits);
    if (node->operation != &operation_select) {
        return node->operand_count == 2 && node->operands[0]->type != CLAVE_BOOL
                   ? of_pair(node->operation, first, visit(node->operands[1], box, visits))
                   : unknown;
    }
    if (first.low == first.high)
        return visit(node->operands[first.low ? 1 : 2], box, visits);
    Bounds a = visit(node->operands[1], box, visits), b = visit(node->operands[2], box, visits);
    return (Bounds){min_i64(a.low, b.low), max_i64(a.high, b.high)};
}

static Bounds by_kind(const Node *node, const Box *box, int *visits)
{
    switch (node->kind) {
    case NODE_CONSTANT: {
        const Node *number = node->operands[0];
        int64_t value = (int64_t)number_bits(number_cast(number->number, node->type));
        return number->changes_in_kernel ? unknown : (Bounds){value, value};
    }
    case NODE_INDEX:
        return (Bounds){box_first(box, &node->shape), box_last(box, &node->shape)};
    case NODE_CAST:
        return visit(node->operands[0], box, visits);
    case NODE_VIEW:
    case NODE_RESHAPE: {
        if (node->operand_count > 1)
            return unknown;
        Box source = box_in_source(node, box);
        return visit(node->operands[0], &source, visits);
    }
    case NODE_APPLY:
        return of_operation(node, box, visits);
    default:
        return unknown;
    }
}

static Bounds visit(const Node *node, const Box *box, int *visits)
{
    if (type_is_float(node->type) || ++*visits > MAX_VISITS)
        return unknown;
    Bounds bounds = by_kind(node, box, visits);
    bool may_wrap = node->type == CLAVE_BOOL
                        ? bounds.low < 0 || bounds.high > 1
                        : !number_fits(number_integer(bounds.low), node->type) ||
                              !number_fits(number_integer(bounds.high), node->type);
    return is_known(bounds) && !may_wrap ? bounds : unknown;
}

Bounds bounds_of(const Node *node, const Box *box)
{
    int visits = 0;
    return visit(node, box, &visits);
}
