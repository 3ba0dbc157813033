/* As in NumPy, lstsq and pinv work in the default float whatever they are given: at f32's
 * precision, real directions in large data would pass for rounding errors. */
#include "ops/linalg/least_squares.h"

#include "compiler/frontend/decomposition.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/await.h"
#include "compiler/ir/builder/view.h"
#include "core/integer.h"
#include "ops/linalg/factorizations.h"
#include "ops/linalg/matrices.h"
#include "ops/product/stack.h"

#include <float.h>
#include <math.h>

enum { PROBES = 7 };

static Node *widened(Builder *builder, Node *a)
{
    clave_type wide = builder->graph->default_float;
    return type_of_parts(a->type) == CLAVE_F64
               ? a
               : builder_cast(builder, a, type_is_complex(a->type) ? type_complex_of(wide) : wide);
}

static int64_t longer_side(const Node *a)
{
    return max_i64(matrix_rows(a), matrix_columns(a));
}

/* NumPy's, for f64. Errors grow more slowly than that allows, and f32 has no digits to spare. */
static Node *usual_cutoff(Builder *builder, const Node *a)
{
    double side = (double)longer_side(a);
    return builder_variable(builder, number_float(type_of_parts(a->type) == CLAVE_F64
                                                      ? DBL_EPSILON * side
                                                      : FLT_EPSILON * fmin(side, 4 * sqrt(side))));
}

/* The first of two arguments that is given, with an axis for the singular values. */
static Node *cutoff_in(const Call *call, size_t first, size_t last, const Node *a)
{
    Builder *builder = call->builder;
    for (const Value *given = &call->arguments[first]; given <= &call->arguments[last]; given++) {
        if (value_is_given(given))
            return DECOMPOSE(
                builder, "where(c < 0, finfo(a).eps, c)[..., None]",
                {"c", builder_cast(builder, value_node(builder, given), type_of_parts(a->type))},
                {"a", (Node *)a});
    }
    return usual_cutoff(builder, a);
}

/* The factors of the pseudo-inverse are then v and the adjoint of u. */
#define PSEUDO_INVERSE                                                                             \
    "u, s, vh = svd(a, full_matrices=false)\n"                                                     \
    "v = conj(matrix_transpose(vh)) * where(s > cutoff * s[..., :1], 1 / s, 0)[..., None, :]\n"

Value build_pinv(const Call *call)
{
    Builder *builder = call->builder;
    Node *given = matrices_of(call, 0), *a = widened(builder, given);
    Node *inverse = DECOMPOSE(builder, PSEUDO_INVERSE "v @ conj(matrix_transpose(u))", {"a", a},
                              {"cutoff", cutoff_in(call, 1, 2, a)});
    return value_of(builder_cast(builder, inverse, given->type));
}

static Node *count_above(Builder *builder, Node *values, Node *cutoff)
{
    return DECOMPOSE(builder, "count_nonzero(s > cutoff * s[..., :1], axis=-1)", {"s", values},
                     {"cutoff", cutoff});
}

Value build_matrix_rank(const Call *call)
{
    Builder *builder = call->builder;
    if (value_array(builder, &call->arguments[0])->shape.rank < 2)
        return call_decompose(call, "i64(any(a != 0))", NULL);
    Node *a = matrices_of(call, 0), *values = DECOMPOSE(builder, "svdvals(a)", {"a", a});
    if (value_is_given(&call->arguments[1]))
        return CALL_DECOMPOSE(call, "count_nonzero(s > asarray(tol)[..., None], axis=-1)",
                              {"s", values});
    return value_of(count_above(builder, values, cutoff_in(call, 2, 2, a)));
}

/* ---- lstsq -----------------------------------------------------------------------------------
 *
 * The R of [a b] has that of a, with Q^T b beside it. Substitution then gives the answer, unless
 * some singular value is near the cutoff. Solving for a few random columns too tells that at no
 * cost, since their solutions are about as long as the inverse is. Only then is the SVD needed. */

static Node *probes_for(Builder *builder, const Node *c)
{
    Shape shape = matrix_shape(c, matrix_rows(c), PROBES);
    Node *noise =
        DECOMPOSE(builder,
                  "i = u32(i) * 2654435761; i = xor(i, i >> 15) * 2246822519\n"
                  "f32(xor(i, i >> 13)) / 2147483648 - 1",
                  {"i", builder_positions(builder, &(Shape){2, {matrix_rows(c), PROBES}})});
    return builder_fill(builder, noise, c->type, &shape);
}

/* Gives a's own R too. */
static Node *solve_tall(Builder *builder, Node *a, Node *b, Node *cutoff, Node **triangle)
{
    enum { R, C, X, IS_SAFE, COUNT };
    int64_t last = a->shape.rank - 1;
    Node *whole = qr_of(builder, builder_concat(builder, (Node *[]){a, b}, 2, last), false).r;
    Node *n = builder_size(builder, matrix_columns(a)),
         *k = builder_size(builder, matrix_columns(b));
    Node *kept[COUNT] = {DECOMPOSE(builder, "r[..., :n, :n]", {"r", whole}, {"n", n}),
                         DECOMPOSE(builder, "r[..., :n, n:]", {"r", whole}, {"n", n})};
    Node *sides =
        builder_concat(builder, (Node *[]){kept[C], probes_for(builder, kept[C])}, 2, last);
    Node *both = solution_of(builder, SYSTEM_UPPER_UNCHECKED, kept[R], sides);
    kept[X] = DECOMPOSE(builder, "both[..., :k]", {"both", both}, {"k", k});
    kept[IS_SAFE] = DECOMPOSE(builder,
                              "size(m) = norm(m, axis=(-2, -1), keepdims=true)\n"
                              "30 * size(r) * size(both[..., k:]) * asarray(cutoff)[..., None] < 1",
                              {"r", kept[R]}, {"both", both}, {"k", k}, {"cutoff", cutoff});
    builder_break(builder, (Pause){0}, kept, COUNT);
    *triangle = kept[R];
    return DECOMPOSE(builder,
                     "if not all(is_safe) {\n" PSEUDO_INVERSE
                     "x = where(is_safe, x, v @ (conj(matrix_transpose(u)) @ c)) }\n"
                     "x",
                     {"a", kept[R]}, {"c", kept[C]}, {"x", kept[X]}, {"is_safe", kept[IS_SAFE]},
                     {"cutoff", cutoff});
}

Value build_lstsq(const Call *call)
{
    static const char *const names[] = {"x", "residuals", "rank", "s", NULL};
    Builder *builder = call->builder;
    Node *a = matrices_of(call, 0), *b;
    bool is_vector = right_sides_of(call, 1, &a, &b);
    clave_type type = a->type;
    a = widened(builder, a);
    b = widened(builder, b);
    Node *cutoff = cutoff_in(call, 2, 2, a), *r = a;
    Node *x = matrix_rows(a) >= matrix_columns(a) && shape_size(&a->shape) > 0
                  ? solve_tall(builder, a, b, cutoff, &r)
                  : DECOMPOSE(builder, PSEUDO_INVERSE "v @ (conj(matrix_transpose(u)) @ b)",
                              {"a", a}, {"b", b}, {"cutoff", cutoff});
    Node *errors = DECOMPOSE(builder,
                             matrix_rows(a) > matrix_columns(a) ? "sum(abs(b - a @ x)^2, axis=-2)"
                                                                : "sum(b.real, axis=-2)[..., :0]",
                             {"a", a}, {"b", b}, {"x", x});
    Node *values = DECOMPOSE(builder, "svdvals(r)", {"r", r});
    x = builder_cast(builder, is_vector ? matrices_as_vectors(builder, x) : x, type);
    return named_results(builder, names,
                         (Node *[]){x, builder_cast(builder, errors, type_of_parts(type)),
                                    count_above(builder, values, cutoff),
                                    builder_cast(builder, values, type_of_parts(type))});
}
