/* The functions that multiply and sum. Each only labels the axes for a contraction. */
#include "compiler/frontend/decomposition.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/complex.h"
#include "compiler/ir/builder/view.h"
#include "core/integer.h"
#include "ops/groups.h"
#include "ops/product/contraction.h"
#include "ops/product/einsum.h"

#include <inttypes.h>

static Factor factor_of(Node *node, int first_label)
{
    return (Factor){node, labels_append((Labels){0}, first_label, node->shape.rank)};
}

/* Over a's other axes and then b's. `pairs` says how they were paired, for errors. */
static Value contract_axes(const Call *call, Node *a, Node *b, const Shape *axes, const char *pairs)
{
    Factor factors[] = {factor_of(a, 0), factor_of(b, CLAVE_MAX_RANK)};
    uint64_t summed = 0;
    for (int64_t i = 0; i < axes[0].rank; i++) {
        int64_t of_a = axes[0].lengths[i], of_b = axes[1].lengths[i];
        if (a->shape.lengths[of_a] != b->shape.lengths[of_b])
            BUILDER_FAIL(call->builder, "shapes %s and %s do not match: %s pairs %s",
                         shape_text(&a->shape).text, shape_text(&b->shape).text,
                         call->function->name, pairs);
        if (summed >> of_a & 1 || factors[1].labels.items[of_b] < CLAVE_MAX_RANK)
            BUILDER_FAIL(call->builder, "an axis is given twice");
        factors[1].labels.items[of_b] = (int)of_a;
        summed |= UINT64_C(1) << of_a;
    }
    Labels kept = {0};
    for (const Factor *factor = factors; factor < factors + 2; factor++) {
        for (const int *label = factor->labels.items;
             label < factor->labels.items + factor->labels.count; label++)
            kept = labels_append(kept, *label, !(summed >> *label & 1));
    }
    return value_of(contraction(call->builder, factors[0], factors[1], kept));
}

/* With a `detail`, it is `inner`. */
static Value build_dot(const Call *call)
{
    Builder *builder = call->builder;
    Node *a = value_node(builder, &call->arguments[0]),
         *b = value_node(builder, &call->arguments[1]);
    if (a->shape.rank == 0 || b->shape.rank == 0)
        return value_of(builder_binary(builder, &operation_multiply, a, b));
    bool takes_last = call->function->detail || b->shape.rank == 1;
    Shape axes[] = {{1, {a->shape.rank - 1}}, {1, {b->shape.rank - (takes_last ? 1 : 2)}}};
    return contract_axes(call, a, b, axes,
                         takes_last
                             ? "the last axis of each"
                             : "the last axis of the first with the last but one of the second");
}

static Shape listed_axes(Builder *builder, const Value *given, const Node *node)
{
    size_t count;
    const Value *items = value_items(given, &count);
    Shape axes = {0};
    for (size_t i = 0; i < count; i++)
        builder_add_axis(builder, &axes, value_axis(builder, &items[i], node->shape.rank));
    return axes;
}

static Value build_tensordot(const Call *call)
{
    Builder *builder = call->builder;
    const Value *given = &call->arguments[2];
    Node *a = value_array(builder, &call->arguments[0]),
         *b = value_array(builder, &call->arguments[1]);
    Shape axes[2] = {{0}};
    if (value_is_sequence(given)) {
        for (size_t i = 0; i < 2 && given->count == 2; i++)
            axes[i] = listed_axes(builder, &given->items[i], i ? b : a);
        if (given->count != 2 || axes[0].rank != axes[1].rank)
            VALUE_FAIL(builder, given,
                       "axes is a count, or as many axes of a as of b, as in ([0, 1], [1, 0])");
        return contract_axes(call, a, b, axes, "the axes that are given, in order");
    }
    int64_t count = value_is_given(given) ? value_count(builder, given, "axes") : 2;
    if (count > min_i64(a->shape.rank, b->shape.rank))
        BUILDER_FAIL(builder, "shapes %s and %s do not both have %" PRId64 " axes to sum over",
                     shape_text(&a->shape).text, shape_text(&b->shape).text, count);
    for (int64_t i = 0; i < count; i++) {
        builder_add_axis(builder, &axes[0], a->shape.rank - count + i);
        builder_add_axis(builder, &axes[1], i);
    }
    return contract_axes(call, a, b, axes,
                         "the last axes of the first with the first of the second");
}

/* ---- Stacks ---------------------------------------------------------------------------------- */

enum { ROW = CLAVE_MAX_RANK, TERM, COLUMN };

static Shape leading_axes(const Node *node, int64_t own)
{
    Shape shape = {node->shape.rank - own};
    for (int64_t axis = 0; axis < shape.rank; axis++)
        shape.lengths[axis] = node->shape.lengths[axis];
    return shape;
}

/* The first has rows unless it is a stack of vectors, and the second likewise columns. */
static Value contract_stacks(const Call *call, Node *a, bool has_rows, Node *b, bool has_columns)
{
    Shape of_a = leading_axes(a, 1 + has_rows), of_b = leading_axes(b, 1 + has_columns), both;
    const char *problem = shape_row_length(&a->shape) != b->shape.lengths[of_b.rank]
                              ? has_columns
                                    ? "the first needs as many columns as the second has rows"
                                    : "the axes to sum over differ in length"
                          : !shape_broadcast(&of_a, &of_b, &both) ? "their stacks do not broadcast"
                                                                  : NULL;
    if (problem)
        BUILDER_FAIL(call->builder, "shapes %s and %s do not match: %s", shape_text(&a->shape).text,
                     shape_text(&b->shape).text, problem);
    Factor first = {a, labels_append((Labels){0}, (int)(ROW - of_a.rank), of_a.rank)};
    Factor second = {b, labels_append((Labels){0}, (int)(ROW - of_b.rank), of_b.rank)};
    first.labels = labels_append(first.labels, TERM - has_rows, 1 + has_rows);
    second.labels = labels_append(second.labels, TERM, 1 + has_columns);
    Labels kept = labels_append((Labels){0}, (int)(ROW - both.rank), both.rank + has_rows);
    return value_of(
        contraction(call->builder, first, second, labels_append(kept, COLUMN, has_columns)));
}

static Node *with_axes(const Call *call, size_t argument)
{
    Node *node = value_array(call->builder, &call->arguments[argument]);
    if (node->shape.rank == 0)
        VALUE_FAIL(call->builder, &call->arguments[argument],
                   "%s needs a vector or a matrix; to multiply by a single value, write *",
                   call->function->name);
    return node;
}

static Value build_matmul(const Call *call)
{
    Node *a = with_axes(call, 0), *b = with_axes(call, 1);
    return contract_stacks(call, a, a->shape.rank > 1, b, b->shape.rank > 1);
}

static Value build_vecdot(const Call *call)
{
    Node *vectors[2];
    for (size_t i = 0; i < 2; i++) {
        Node *node = with_axes(call, i);
        const Value *given = &call->arguments[2];
        int64_t last = node->shape.rank - 1;
        int64_t axis = value_is_given(given) ? value_axis(call->builder, given, last + 1) : last;
        vectors[i] = builder_move_axis(call->builder, node, axis, last);
    }
    return contract_stacks(call, complex_conjugate(call->builder, vectors[0]), false, vectors[1],
                           false);
}

static const Function functions[] = {
    {"matmul", "a, b",
     "The product of matrices, or of each pair in two stacks; also written a @ b.",
     "matmul([[1, 2], [3, 4]], [1, 1])", "3 7", build_matmul},
    {"dot", "a, b", "The inner product of vectors, or the product of matrices.",
     "dot([1, 2], [3, 4])", "11", build_dot},
    {"inner", "a, b", "The inner product of each row of a with each row of b.",
     "inner([[1, 2], [3, 4]], [1, 0])", "1 3", build_dot, "rows"},
    {"vecdot", "a, b, *, axis=-1", "The inner product of each pair of vectors along an axis.",
     "vecdot([[1, 2], [3, 4]], [[1, 0], [0, 1]])", "1 4", build_vecdot},
    {"tensordot", "a, b, axes=2",
     "The sum of products over the last axes of a and the first of b, or over two lists of axes.",
     "tensordot([[1, 2], [3, 4]], eye(2))", "5.0", build_tensordot},
    {"einsum", "subscripts, operands..., *, optimize=true",
     "The sum of products in Einstein's notation, always in the order that takes the fewest.",
     "einsum(\"ij,j->i\", [[1, 2], [3, 4]], [1, 1])", "3 7", build_einsum},
};

const FunctionGroup product_functions = {"Products", functions, COUNT_OF(functions)};
