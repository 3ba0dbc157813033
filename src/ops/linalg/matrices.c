#include "ops/linalg/matrices.h"

#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/complex.h"
#include "compiler/ir/builder/view.h"
#include "ops/product/stack.h"
#include "ops/several.h"

#include <inttypes.h>

Node *matrices_of(const Call *call, size_t argument)
{
    Builder *builder = call->builder;
    Node *a = value_array(builder, &call->arguments[argument]);
    if (a->shape.rank < 2)
        VALUE_FAIL(builder, &call->arguments[argument],
                   "%s needs a matrix or a stack of them, but the shape is %s",
                   call->function->name, shape_text(&a->shape).text);
    return node_is_complex(a) ? a : builder_cast(builder, a, builder_float_type(builder, a));
}

Node *squares_of(const Call *call, size_t argument)
{
    Node *a = matrices_of(call, argument);
    if (matrix_rows(a) != matrix_columns(a))
        VALUE_FAIL(call->builder, &call->arguments[argument],
                   "%s needs a square matrix, but the shape is %s", call->function->name,
                   shape_text(&a->shape).text);
    return a;
}

bool right_sides_of(const Call *call, size_t argument, Node **a, Node **b)
{
    Builder *builder = call->builder;
    Node *given = value_array(builder, &call->arguments[argument]);
    bool is_vector = given->shape.rank == 1;
    *b = is_vector ? builder_reshape(builder, given, &(Shape){2, {given->shape.lengths[0], 1}})
                   : given;
    if ((*b)->shape.rank == 0 || matrix_rows(*b) != matrix_rows(*a))
        VALUE_FAIL(builder, &call->arguments[argument],
                   "expected a vector of %" PRId64
                   " values or a matrix of so many rows, but the shape is %s%s",
                   matrix_rows(*a), shape_text(&given->shape).text,
                   (*a)->shape.rank > 2 ? "; for a stack of vectors write b[..., None]" : "");
    Shape stacks[] = {matrix_shape(*a, 1, 1), matrix_shape(*b, 1, 1)};
    Node both = {0};
    if (!shape_broadcast(&stacks[0], &stacks[1], &both.shape))
        BUILDER_FAIL(builder, "shapes %s and %s do not match: their stacks do not broadcast",
                     shape_text(&(*a)->shape).text, shape_text(&given->shape).text);
    clave_type type = builder_common_type(builder, (Node *[]){*a, *b}, 2);
    for (Node **const *each = (Node * *[]){a, b, NULL}; *each; each++) {
        Shape shape = matrix_shape(&both, matrix_rows(**each), matrix_columns(**each));
        **each = builder_fill(builder, **each, type, &shape);
    }
    return is_vector;
}

Node *matrices_transposed(Builder *builder, Node *a)
{
    return builder_move_axis(builder, a, a->shape.rank - 1, a->shape.rank - 2);
}

Node *matrices_adjoint(Builder *builder, Node *a)
{
    return complex_conjugate(builder, matrices_transposed(builder, a));
}

Node *matrices_of_zeros(Builder *builder, const Node *like, int64_t rows, int64_t columns)
{
    Shape shape = matrix_shape(like, rows, columns);
    return builder_fill(builder, builder_literal(builder, number_integer(0)), like->type, &shape);
}

Node *matrices_as_vectors(Builder *builder, Node *rows)
{
    Shape shape = matrix_shape(rows, matrix_rows(rows) * matrix_columns(rows), 0);
    shape.rank--;
    return builder_reshape(builder, rows, &shape);
}

Value named_results(Builder *builder, const char *const *names, Node *const *nodes)
{
    size_t count = 0;
    while (names[count])
        count++;
    Value *items = ARENA_NEW(builder->arena, Value, count);
    for (size_t i = 0; i < count; i++)
        items[i] = value_of(nodes[i]);
    Value results = several_results(items, count);
    results.fields = names;
    return results;
}
