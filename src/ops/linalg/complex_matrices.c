/* An element a + bj of a matrix acts as the block [[a, -b], [b, a]] does on the column [a, b]. */
#include "ops/linalg/complex_matrices.h"

#include "compiler/frontend/decomposition.h"
#include "compiler/ir/builder/complex.h"
#include "compiler/ir/builder/view.h"
#include "ops/product/stack.h"

static Node *as_columns(Builder *builder, Node *z)
{
    Shape shape = matrix_shape(z, 2 * matrix_rows(z), matrix_columns(z));
    return builder_reshape(builder, builder_stack(builder, z->operands, 2, z->shape.rank - 1),
                           &shape);
}

static Node *as_blocks(Builder *builder, Node *z)
{
    Node *turned = DECOMPOSE(builder, "complex(-z.imag, z.real)", {"z", z});
    Node *sides[] = {as_columns(builder, z), as_columns(builder, turned)};
    Shape shape = matrix_shape(z, 2 * matrix_rows(z), 2 * matrix_columns(z));
    return builder_reshape(builder, builder_stack(builder, sides, 2, z->shape.rank), &shape);
}

static Node *with_real_diagonal(Builder *builder, Node *a)
{
    return DECOMPOSE(builder, "where(eye(shape(a)[-1], dtype=bool), a.real, a)", {"a", a});
}

/* A triangle's blocks are a triangle too, once its rows are turned to make the diagonal real. */
Node *complex_solution_of(Builder *builder, SystemKind kind, Node *a, Node *b)
{
    if (kind != SYSTEM_GENERAL) {
        Node *turns = builder_stored(
            builder, DECOMPOSE(builder, "conj(sign(diagonal(a, 0, -2, -1)))[..., None]", {"a", a}));
        a = with_real_diagonal(builder,
                               DECOMPOSE(builder, "a * turns", {"a", a}, {"turns", turns}));
        b = DECOMPOSE(builder, "b * turns", {"b", b}, {"turns", turns});
    }
    return DECOMPOSE(
        builder, "complex(x[..., ::2, :], x[..., 1::2, :])",
        {"x", solution_of(builder, kind, as_blocks(builder, a), as_columns(builder, b))});
}

Node *complex_cholesky_of(Builder *builder, Node *a)
{
    Node *blocks = cholesky_of(builder, as_blocks(builder, with_real_diagonal(builder, a)));
    return with_real_diagonal(
        builder, DECOMPOSE(builder, "complex(l[..., ::2, ::2], l[..., 1::2, ::2])", {"l", blocks}));
}
