/* Diagonals and triangles of matrices, and products of vectors that sum over nothing. */
#include "compiler/frontend/decomposition.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/view.h"
#include "core/integer.h"
#include "ops/groups.h"

/* Of a diagonal: positive above the main one. */
static int64_t offset_of(Builder *builder, const Value *given)
{
    return value_is_given(given) ? value_integer(builder, given, "the diagonal's offset") : 0;
}

/* For each element, how its diagonal compares with the one at `offset`. */
static Node *compare_diagonals(Builder *builder, const char *comparison, const Shape *matrix,
                               int64_t offset)
{
    return DECOMPOSE(builder, text_format(builder->arena, "column - row %s offset", comparison),
                     {"row", builder_coordinates(builder, matrix, 0)},
                     {"column", builder_coordinates(builder, matrix, 1)},
                     {"offset", builder_size(builder, offset)});
}

static Node *zero_unless(Builder *builder, Node *condition, Node *values)
{
    Node *zero = builder_literal(builder, number_integer(0));
    return builder_select(builder, condition, values, builder_cast(builder, zero, values->type));
}

static Value build_eye(const Call *call)
{
    Builder *builder = call->builder;
    const Value *given = call->arguments;
    int64_t rows = value_count(builder, &given[0], "a length");
    Shape shape = {
        2, {rows, value_is_given(&given[1]) ? value_count(builder, &given[1], "a length") : rows}};
    Node *ones = compare_diagonals(builder, "==", &shape, offset_of(builder, &given[2]));
    return value_of(
        builder_cast(builder, ones, value_type(builder, &given[3], builder->graph->default_float)));
}

/* A vector stands for the square whose rows it is. */
static Value build_triangle(const Call *call)
{
    Builder *builder = call->builder;
    Node *m = value_array(builder, &call->arguments[0]);
    if (m->shape.rank == 0)
        VALUE_FAIL(builder, &call->arguments[0], "%s needs a matrix, not a single value",
                   call->function->name);
    Shape matrix = {2,
                    {m->shape.lengths[max_i64(0, m->shape.rank - 2)], shape_row_length(&m->shape)}};
    Node *is_kept = compare_diagonals(builder, call->function->detail, &matrix,
                                      offset_of(builder, &call->arguments[1]));
    return value_of(zero_unless(builder, is_kept, m));
}

static Value build_diagonal(const Call *call)
{
    Builder *builder = call->builder;
    const Value *given = call->arguments;
    Node *a = value_array(builder, &given[0]);
    int64_t rank = a->shape.rank, offset = offset_of(builder, &given[1]);
    if (rank < 2)
        VALUE_FAIL(builder, &given[0], "a diagonal needs a matrix, but the shape is %s",
                   shape_text(&a->shape).text);
    int64_t rows = value_is_given(&given[2]) ? value_axis(builder, &given[2], rank) : 0;
    int64_t columns = value_is_given(&given[3]) ? value_axis(builder, &given[3], rank) : 1;
    if (rows == columns)
        BUILDER_FAIL(builder, "axis1 and axis2 must differ");
    Shape shape = {0};
    Mapping mapping = {0};
    for (int64_t axis = 0; axis < rank; axis++) {
        if (axis == rows || axis == columns)
            continue;
        mapping.axes[axis] = (AxisMapping){.step = 1, .axis = (int32_t)shape.rank};
        builder_add_axis(builder, &shape, a->shape.lengths[axis]);
    }
    int64_t top = max_i64(0, -offset), left = max_i64(0, offset);
    int64_t length =
        max_i64(0, min_i64(a->shape.lengths[rows] - top, a->shape.lengths[columns] - left));
    mapping.axes[rows] = (AxisMapping){length ? top : 0, 1, (int32_t)shape.rank};
    mapping.axes[columns] = (AxisMapping){length ? left : 0, 1, (int32_t)shape.rank};
    builder_add_axis(builder, &shape, length);
    return value_of(builder_view(builder, &a, 1, &shape, mapping));
}

static Value build_diag(const Call *call)
{
    Builder *builder = call->builder;
    Node *v = value_array(builder, &call->arguments[0]);
    if (v->shape.rank == 2)
        return call_decompose(call, "diagonal(v, k)", NULL);
    if (v->shape.rank != 1)
        VALUE_FAIL(builder, &call->arguments[0],
                   "diag needs a vector or a matrix, but the shape is %s",
                   shape_text(&v->shape).text);
    int64_t offset = offset_of(builder, &call->arguments[1]);
    Node *line = DECOMPOSE(builder, offset < 0 ? "pad(v, [0, n])" : "pad(v, [0, n])[:, None]",
                           {"v", v}, {"n", builder_size(builder, magnitude(offset))});
    Shape square = {2, {line->shape.lengths[0], line->shape.lengths[0]}};
    return value_of(zero_unless(builder, compare_diagonals(builder, "==", &square, offset), line));
}

static Value build_cross(const Call *call)
{
    Builder *builder = call->builder;
    const Value *given = call->arguments;
    Node *vectors[2];
    for (size_t i = 0; i < 2; i++) {
        Node *array = value_array(builder, &given[i]);
        int64_t last = array->shape.rank - 1;
        int64_t axis = value_is_given(&given[2]) ? value_axis(builder, &given[2], last + 1) : last;
        if (last < 0 || array->shape.lengths[axis] != 3)
            VALUE_FAIL(builder, &given[i], "cross needs vectors of 3 elements, but the shape is %s",
                       shape_text(&array->shape).text);
        vectors[i] = builder_move_axis(builder, array, axis, last);
    }
    return CALL_DECOMPOSE(call,
                          "minor(i, j) = a[..., i] * b[..., j] - a[..., j] * b[..., i]\n"
                          "stack(minor(1, 2), minor(2, 0), minor(0, 1), axis=axis)",
                          {"a", vectors[0]}, {"b", vectors[1]});
}

#define DIAGONAL "a, offset=0, axis1=0, axis2=1"

static const Function functions[] = {
    {"eye", "N, M=None, k=0, dtype=None",
     "N rows and M columns, with ones on the diagonal that is k above the main one.", "eye(2)",
     "1.0,0.0 0.0,1.0", build_eye},
    {"identity", "n, dtype=None", "A square with ones on its diagonal.", "identity(2)",
     "1.0,0.0 0.0,1.0", DECOMPOSED("eye(n, dtype=dtype)")},
    {"tril", "m, k=0", "The lower triangle: zeros above diagonal k.", "tril([[1, 2], [3, 4]])",
     "1,0 3,4", build_triangle, "<="},
    {"triu", "m, k=0", "The upper triangle: zeros below diagonal k.", "triu([[1, 2], [3, 4]])",
     "1,2 0,4", build_triangle, ">="},
    {"diagonal", DIAGONAL, "The diagonal of two axes, as the last axis.",
     "diagonal([[1, 2], [3, 4]])", "1 4", build_diagonal, .text = TEXT_KEPT},
    {"diag", "v, k=0", "A matrix's diagonal k, or the matrix that has a vector there.",
     "diag([[1, 2], [3, 4]])", "1 4", build_diag},
    {"trace", DIAGONAL, "The sum of a diagonal.", "trace([[1, 2], [3, 4]])", "5",
     DECOMPOSED("sum(diagonal(a, offset, axis1, axis2), axis=-1)")},
    {"outer", "a, b", "The product of each element of a with each of b.", "outer([1, 2], [3, 4])",
     "3,4 6,8", DECOMPOSED("ravel(a)[:, None] * ravel(b)")},
    {"cross", "a, b, *, axis=-1", "The cross product of vectors of 3 elements.",
     "cross([1, 0, 0], [0, 1, 0])", "0 0 1", build_cross},
};

const FunctionGroup matrix_functions = {"Matrices", functions, COUNT_OF(functions)};
