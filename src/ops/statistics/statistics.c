/* Statistics that are built on the reductions. */
#include "compiler/frontend/decomposition.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/complex.h"
#include "compiler/ir/builder/view.h"
#include "ops/groups.h"
#include "ops/reduction/range.h"
#include "ops/several.h"

#include <inttypes.h>

/* ---- Weighted averages ----------------------------------------------------------------------- */

/* In the shape of the values. Weights of another shape run along the given axes, in their order. */
static Node *spread_weights(Builder *builder, const Value *given, const Value *axis,
                            const Shape *shape)
{
    Node *weights = value_array(builder, given);
    if (shape_equal(&weights->shape, shape))
        return weights;
    size_t count;
    const Value *axes = value_items(axis, &count);
    bool fits = value_is_given(axis) && (int64_t)count == weights->shape.rank;
    value_axes(builder, axis, shape->rank);
    Mapping mapping = {0};
    for (size_t i = 0; fits && i < count; i++) {
        int64_t along = value_axis(builder, &axes[i], shape->rank);
        mapping.axes[i] = (AxisMapping){.step = 1, .axis = (int32_t)along};
        fits = weights->shape.lengths[i] == shape->lengths[along];
    }
    if (!fits)
        VALUE_FAIL(builder, given,
                   "the weights have shape %s, but need that of the values, %s, or that of the "
                   "axes in axis=",
                   shape_text(&weights->shape).text, shape_text(shape).text);
    return builder_view(builder, &weights, 1, shape, mapping);
}

static Value build_average(const Call *call)
{
    enum { VALUES, AXIS, WEIGHTS, RETURNED };
    Builder *builder = call->builder;
    const Value *given = call->arguments;
    Node *a = value_array(builder, &given[VALUES]);
    Value *results = ARENA_NEW(builder->arena, Value, 2);
    if (value_is_given(&given[WEIGHTS])) {
        Node *w = spread_weights(builder, &given[WEIGHTS], &given[AXIS], &a->shape);
        clave_type type = builder_common_type(builder, (Node *[]){a, w}, 2);
        w = builder_cast(builder, w, type_is_float(type) ? type : builder->graph->default_float);
        results[1] = CALL_DECOMPOSE(call, "sum(w, axis=axis, keepdims=keepdims)", {"w", w});
        Node *total = results[1].node;
        total = builder_require(builder, total, builder_truth(builder, total),
                                "the weights add up to 0, so there is no average");
        results[0] = CALL_DECOMPOSE(call, "sum(a * w, axis=axis, keepdims=keepdims) / total",
                                    {"a", a}, {"w", w}, {"total", total});
    } else {
        results[0] = call_decompose(call, "mean(a, axis=axis, keepdims=keepdims)", NULL);
        Range range = range_over(builder, a, value_axes(builder, &given[AXIS], a->shape.rank));
        results[1] = value_of(builder_fill(builder, builder_size(builder, range.length),
                                           results[0].node->type, &results[0].node->shape));
    }
    return value_flag(builder, &given[RETURNED], "returned", false) ? several_results(results, 2)
                                                                    : results[0];
}

/* ---- Covariance ------------------------------------------------------------------------------ */

enum { FIRST, SECOND, ROWVAR, BIAS, DDOF, FWEIGHTS, AWEIGHTS };

/* Integers lose their common offset on the way. */
static Node *centred(Builder *builder, Node *rows, clave_type type)
{
    if (node_is_complex(rows))
        return builder_cast(builder, rows, type_complex_of(type));
    Range each_row = range_over(builder, rows, INT64_C(1) << 1);
    return range_centred(&each_row, type);
}

/* A row of floats for each variable. */
static Node *rows_of(const Call *call, const Value *given, clave_type type)
{
    Builder *builder = call->builder;
    Node *rows = value_array(builder, given);
    if (rows->shape.rank > 2)
        VALUE_FAIL(builder, given, "%s needs a vector or a matrix, but the shape is %s",
                   call->function->name, shape_text(&rows->shape).text);
    if (rows->shape.rank < 2)
        rows = builder_reshape(builder, rows, &(Shape){2, {1, shape_size(&rows->shape)}});
    else if (!value_flag(builder, &call->arguments[ROWVAR], "rowvar", true))
        rows = builder_move_axis(builder, rows, 1, 0);
    return centred(builder, rows, type);
}

static Node *variables_of(const Call *call)
{
    Builder *builder = call->builder;
    clave_type type =
        value_type(builder, call_argument(call, "dtype"), builder->graph->default_float);
    if (type != CLAVE_F32 && type != CLAVE_F64)
        VALUE_FAIL(builder, call_argument(call, "dtype"), "dtype must be f32 or f64");
    Node *first = rows_of(call, &call->arguments[FIRST], type);
    if (!value_is_given(&call->arguments[SECOND]))
        return first;
    Node *second = rows_of(call, &call->arguments[SECOND], type);
    if (first->shape.lengths[1] != second->shape.lengths[1])
        BUILDER_FAIL(builder,
                     "the variables have %" PRId64 " and %" PRId64
                     " observations; they need as many",
                     first->shape.lengths[1], second->shape.lengths[1]);
    return builder_concat(builder, (Node *[]){first, second}, 2, 0);
}

/* One for each observation: ones, if none are given. */
static Node *weights_of(Builder *builder, const Value *given, const Node *rows)
{
    Shape shape = {1, {rows->shape.lengths[1]}};
    if (!value_is_given(given))
        return builder_fill(builder, builder_literal(builder, number_integer(1)),
                            type_of_parts(rows->type), &shape);
    Node *weights = value_array(builder, given);
    if (!shape_equal(&weights->shape, &shape))
        VALUE_FAIL(builder, given,
                   "give a weight for each of the %" PRId64 " observations, not shape %s",
                   shape.lengths[0], shape_text(&weights->shape).text);
    return builder_cast(builder, weights, type_of_parts(rows->type));
}

static Node *weighted_covariance(const Call *call, Node *rows, Node *ddof)
{
    Builder *builder = call->builder;
    Node *often = weights_of(builder, &call->arguments[FWEIGHTS], rows);
    Node *trust = weights_of(builder, &call->arguments[AWEIGHTS], rows);
    Node *are_sound =
        DECOMPOSE(builder, "all(f >= 0 and f == floor(f) and not a < 0) and sum(f * a) != 0",
                  {"f", often}, {"a", trust});
    Node *total = builder_require(
        builder, DECOMPOSE(builder, "sum(f * a)", {"f", often}, {"a", trust}), are_sound,
        "weights cannot be negative or all 0, and fweights must be whole numbers");
    return DECOMPOSE(builder,
                     "w = f * a; d = x - sum(x * w, axis=1, keepdims=true) / total\n"
                     "dot(d, conj(d * w).T) / maximum(total - ddof * sum(w * a) / total, 0)",
                     {"x", rows}, {"f", often}, {"a", trust}, {"total", total}, {"ddof", ddof});
}

static Value build_cov(const Call *call)
{
    Builder *builder = call->builder;
    const Value *given = call->arguments;
    Node *rows = variables_of(call);
    Node *usual = builder_size(builder, !value_flag(builder, &given[BIAS], "bias", false));
    Node *ddof = value_single(builder, &given[DDOF], "ddof", usual);
    Node *matrix = value_is_given(&given[FWEIGHTS]) || value_is_given(&given[AWEIGHTS])
                       ? weighted_covariance(call, rows, ddof)
                       : DECOMPOSE(builder,
                                   "d = x - mean(x, axis=1, keepdims=true)\n"
                                   "dot(d, conj(d).T) / maximum(size(x, axis=1) - ddof, 0)",
                                   {"x", rows}, {"ddof", ddof});
    return value_of(DECOMPOSE(builder, "squeeze(matrix)", {"matrix", matrix}));
}

static Value build_corrcoef(const Call *call)
{
    Node *rows = variables_of(call);
    const char *text = node_is_complex(rows)
                           ? "s = std(x, axis=1); squeeze(cov(x, bias=true) / s[:, None] / s)"
                           : "squeeze(corr(x[:, None], x, axis=-1))";
    return value_of(DECOMPOSE(call->builder, text, {"x", rows}));
}

#define RANGE "axis=axis, keepdims=keepdims, by=by, groups=groups"

static const Function functions[] = {
    {"ptp", "a, *, axis=None, keepdims=false, " GROUP_PARAMETERS,
     "The greatest value less the least.", "ptp([3, 1, 7])", "6",
     DECOMPOSED("max(a, " RANGE ") - min(a, " RANGE ")")},
    {"average", "a, *, axis=None, weights=None, returned=false, keepdims=false",
     "The weighted mean. With returned=true, the sum of the weights is a second result.",
     "average([1, 5], weights=[3, 1])", "2.0", build_average},
    {"cov",
     "m, y=None, rowvar=true, bias=false, ddof=None, fweights=None, aweights=None, *, dtype=None",
     "The covariance of each row with each, as of a sample. With rowvar=false, of the columns.",
     "cov([[1, 2, 3], [6, 4, 2]])", "1.0,-2.0 -2.0,4.0", build_cov},
    {"corrcoef", "x, y=None, rowvar=true, *, dtype=None",
     "Pearson's correlation of each row with each. With rowvar=false, of the columns.",
     "corrcoef([[1, 2, 3], [6, 4, 2]])", "1.0,-1.0 -1.0,1.0", build_corrcoef},
};

const FunctionGroup statistics_functions = {"Statistics", functions, COUNT_OF(functions)};
