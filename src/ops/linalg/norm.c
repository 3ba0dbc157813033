/* Norms of vectors and of matrices. */
#include "ops/linalg/norm.h"

#include "compiler/frontend/decomposition.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/complex.h"
#include "compiler/ir/builder/view.h"
#include "ops/reduction/range.h"

#include <math.h>

enum { X, ORDER, AXIS, KEEPDIMS };

static double order_of(const Call *call)
{
    return value_number(call->builder, &call->arguments[ORDER], "ord").real;
}

static Node *length_of(Builder *builder, const Range *range)
{
    if (!type_is_complex(range->values->type))
        return range_length(range);
    Range real = range_over(builder, range->values->operands[REAL], range->axes);
    Range imaginary = range_over(builder, range->values->operands[IMAGINARY], range->axes);
    return DECOMPOSE(builder, "hypot(a, b)", {"a", range_length(&real)},
                     {"b", range_length(&imaginary)});
}

/* Powers are of the values over the greatest, or for a negative one the least, to stay in range. */
static Node *vector_norm(const Call *call, Node *rows)
{
    double order = order_of(call);
    bool is_empty = shape_row_length(&rows->shape) == 0;
    const char *text = order == 0                              ? "count_nonzero(x, axis=-1)"
                       : order == 1 || (is_empty && order > 0) ? "sum(x, axis=-1)"
                       : order == INFINITY                     ? "max(x, axis=-1)"
                       : order == -INFINITY
                           ? "min(x, axis=-1)"
                           : "unit = where(p > 0, max(x, axis=-1), min(x, axis=-1))\n"
                             "unit = where(0 < unit < inf, unit, 1)\n"
                             "unit * sum((x / unit[..., None])^p, axis=-1)^(1 / p)";
    Builder *builder = call->builder;
    Node *norms = DECOMPOSE(builder, text, {"x", DECOMPOSE(builder, "abs(x)", {"x", rows})},
                            {"p", builder_literal(builder, number_float(order))});
    return builder_cast(builder, norms, type_of_parts(rows->type));
}

static Node *matrix_norm(const Call *call, Node *matrices, bool is_nuclear)
{
    Builder *builder = call->builder;
    double order = is_nuclear ? 2 : order_of(call);
    const char *sizes = fabs(order) == 1   ? "sum(abs(x), axis=-2)"
                        : fabs(order) == 2 ? "svdvals(x)"
                        : isinf(order)     ? "sum(abs(x), axis=-1)"
                                           : NULL;
    if (!sizes)
        VALUE_FAIL(builder, &call->arguments[ORDER],
                   "a matrix's ord is 1, 2, inf, one of their negatives, \"fro\" or \"nuc\"");
    Node *all = DECOMPOSE(builder, sizes, {"x", matrices});
    bool sums = is_nuclear || (order > 0 && shape_row_length(&all->shape) == 0);
    return DECOMPOSE(builder,
                     sums        ? "sum(s, axis=-1)"
                     : order > 0 ? "max(s, axis=-1)"
                                 : "min(s, axis=-1)",
                     {"s", all});
}

static Node *norm_of_order(const Call *call, const Range *range)
{
    static const char *const words[] = {"fro", "nuc", NULL};
    Builder *builder = call->builder;
    const Value *order = &call->arguments[ORDER];
    int64_t count = range->values->shape.rank - range->kept.rank;
    bool is_word = order->kind == VALUE_STRING;
    if (count != 2 && (count != 1 || is_word))
        VALUE_FAIL(builder, order, "this ord needs %s, but the shape is %s; choose with axis=",
                   is_word ? "a matrix" : "a vector or a matrix",
                   shape_text(&range->values->shape).text);
    if (is_word ? !value_choice(builder, order, "ord", words) : count == 1 && order_of(call) == 2)
        return length_of(builder, range);
    Node *x = range->values;
    if (value_is_given(&call->arguments[AXIS]))
        x = CALL_DECOMPOSE(call,
                           count == 1 ? "moveaxis(x, axis, -1)" : "moveaxis(x, axis, (-2, -1))",
                           {"x", x})
                .node;
    return count == 1 ? vector_norm(call, x) : matrix_norm(call, x, is_word);
}

Value build_norm(const Call *call)
{
    Builder *builder = call->builder;
    const Value *given = call->arguments;
    Node *x = value_array(builder, &given[X]);
    x = type_is_complex(x->type) ? x : builder_cast(builder, x, builder_float_type(builder, x));
    Range range = range_over(builder, x, value_axes(builder, &given[AXIS], x->shape.rank));
    Node *norms =
        value_is_given(&given[ORDER]) ? norm_of_order(call, &range) : length_of(builder, &range);
    bool keeps_axes = value_flag(builder, &given[KEEPDIMS], "keepdims", false);
    return value_of(
        builder_reshape(builder, norms, keeps_axes ? &range.kept_with_ones : &range.kept));
}
