/* The functions of linear algebra: their arguments, and what they make of the factorizations. */
#include "compiler/frontend/decomposition.h"
#include "compiler/ir/builder/arithmetic.h"
#include "core/integer.h"
#include "ops/groups.h"
#include "ops/linalg/factorizations.h"
#include "ops/linalg/least_squares.h"
#include "ops/linalg/matrices.h"
#include "ops/linalg/norm.h"
#include "ops/product/stack.h"

static Value solve_for(const Call *call, SystemKind kind, Node *a)
{
    Node *b;
    bool is_vector = right_sides_of(call, 1, &a, &b);
    Node *x = solution_of(call->builder, kind, a, b);
    return value_of(is_vector ? matrices_as_vectors(call->builder, x) : x);
}

static Value build_solve(const Call *call)
{
    return solve_for(call, SYSTEM_GENERAL, squares_of(call, 0));
}

static Node *identity_like(Builder *builder, Node *a)
{
    return DECOMPOSE(builder, "broadcast_to(eye(shape(a)[-1], dtype=a.dtype), a.shape)", {"a", a});
}

/* 0 for none, 1 for the transpose and 2 for the adjoint. */
static int64_t transposition(Builder *builder, const Value *given)
{
    static const char *const words[] = {"N", "T", "C", NULL};
    return given->kind == VALUE_NODE ? value_integer(builder, given, "trans")
                                     : (int64_t)value_choice(builder, given, "trans", words);
}

static Value build_solve_triangular(const Call *call)
{
    enum { A, B, TRANS, LOWER, UNIT_DIAGONAL };
    Builder *builder = call->builder;
    const Value *given = call->arguments;
    Node *a = squares_of(call, A);
    bool is_lower = value_flag(builder, &given[LOWER], "lower", false);
    int64_t trans = transposition(builder, &given[TRANS]);
    if (trans) {
        a = (trans == 2 ? matrices_adjoint : matrices_transposed)(builder, a);
        is_lower = !is_lower;
    }
    if (value_flag(builder, &given[UNIT_DIAGONAL], "unit_diagonal", false))
        a = DECOMPOSE(builder, "where(eye(shape(a)[-1], dtype=bool), 1, a)", {"a", a});
    return solve_for(call, is_lower ? SYSTEM_LOWER : SYSTEM_UPPER, a);
}

static Node *inverse_of(Builder *builder, Node *a)
{
    return solution_of(builder, SYSTEM_GENERAL, a, identity_like(builder, a));
}

static Value build_inv(const Call *call)
{
    return value_of(inverse_of(call->builder, squares_of(call, 0)));
}

/* By repeated squaring. */
static Value build_matrix_power(const Call *call)
{
    Builder *builder = call->builder;
    Node *square = squares_of(call, 0), *result = NULL;
    int64_t power = value_integer(builder, &call->arguments[1], "the power");
    square = power < 0 ? inverse_of(builder, square) : value_array(builder, &call->arguments[0]);
    for (; power; power /= 2) {
        if (power % 2)
            result = result ? DECOMPOSE(builder, "a @ b", {"a", result}, {"b", square}) : square;
        square = DECOMPOSE(builder, "a @ a", {"a", square});
    }
    return value_of(result ? result : identity_like(builder, square));
}

static Node *pivots_in(const Call *call)
{
    return matrices_as_vectors(call->builder, pivots_of(call->builder, squares_of(call, 0)));
}

/* Adding 0 takes the sign from a zero. */
static Value build_det(const Call *call)
{
    return value_of(DECOMPOSE(call->builder, "prod(p, axis=-1) + 0", {"p", pivots_in(call)}));
}

static Value build_slogdet(const Call *call)
{
    static const char *const names[] = {"sign", "logabsdet", NULL};
    Builder *builder = call->builder;
    Node *pivots = pivots_in(call);
    return named_results(
        builder, names,
        (Node *[]){DECOMPOSE(builder, "prod(sign(p), axis=-1) + 0", {"p", pivots}),
                   DECOMPOSE(builder, "sum(log(abs(p)), axis=-1)", {"p", pivots})});
}

static Value build_cholesky(const Call *call)
{
    Builder *builder = call->builder;
    Node *a = squares_of(call, 0);
    if (!value_flag(builder, &call->arguments[1], "upper", false))
        return value_of(cholesky_of(builder, a));
    return value_of(
        matrices_transposed(builder, cholesky_of(builder, matrices_transposed(builder, a))));
}

static Value build_qr(const Call *call)
{
    enum { REDUCED, COMPLETE, R };
    static const char *const modes[] = {"reduced", "complete", "r", NULL}, *const names[] = {
                                                                               "Q", "R", NULL};
    size_t mode = value_choice(call->builder, &call->arguments[1], "mode", modes);
    Qr qr = qr_of(call->builder, matrices_of(call, 0), mode == COMPLETE);
    return mode == R ? value_of(qr.r) : named_results(call->builder, names, (Node *[]){qr.q, qr.r});
}

/* With a `detail`, only the values. */
static Value build_eigh(const Call *call)
{
    static const char *const triangles[] = {"L", "U", NULL};
    static const char *const names[] = {"eigenvalues", "eigenvectors", NULL};
    Builder *builder = call->builder;
    Node *a = squares_of(call, 0);
    bool is_upper = value_choice(builder, &call->arguments[1], "UPLO", triangles);
    Spectrum spectrum = eigenvalues_of(builder, is_upper ? matrices_adjoint(builder, a) : a);
    Node *values = matrices_as_vectors(builder, spectrum.values);
    return call->function->detail
               ? value_of(values)
               : named_results(builder, names, (Node *[]){values, spectrum.left});
}

static Value build_svd(const Call *call)
{
    static const char *const names[] = {"U", "S", "Vh", NULL};
    Builder *builder = call->builder;
    bool wants_vectors = value_flag(builder, &call->arguments[2], "compute_uv", true);
    bool is_full = value_flag(builder, &call->arguments[1], "full_matrices", true) && wants_vectors;
    Spectrum spectrum = singular_values_of(builder, matrices_of(call, 0), is_full);
    Node *values = matrices_as_vectors(builder, spectrum.values);
    values = builder_require(builder, values, DECOMPOSE(builder, "s == s", {"s", values}),
                             "a matrix with a NaN or an infinity has no singular values");
    return wants_vectors
               ? named_results(builder, names, (Node *[]){spectrum.left, values, spectrum.right})
               : value_of(values);
}

static const Function functions[] = {
    {"solve", "a, b",
     "The x for which a @ x is b, which is a vector or has a column for each system.",
     "solve([[2, 0], [1, 1]], [4, 3])", "2.0 1.0", build_solve},
    {"solve_triangular", "a, b, trans=0, lower=false, unit_diagonal=false",
     "solve, reading only the upper or the lower triangle of a. With trans=1, for a.T.",
     "solve_triangular([[1, 1], [0, 2]], [3, 4])", "1.0 2.0", build_solve_triangular},
    {"inv", "a", "The inverse. To apply it, solve is faster and more accurate.",
     "inv([[2, 0], [0, 4]])", "0.5,0.0 0.0,0.25", build_inv},
    {"matrix_power", "a, n",
     "The product of n copies of a matrix, or of its inverse if n is negative.",
     "matrix_power([[1, 1], [1, 0]], 5)", "8,5 5,3", build_matrix_power},
    {"det", "a", "The determinant.", "det([[1, 2], [4, 4]])", "-4.0", build_det},
    {"slogdet", "a", "Two results: the determinant's sign, and the logarithm of its magnitude.",
     "slogdet([[0, 1], [1, 0]]).sign", "-1.0", build_slogdet},
    {"cholesky", "a, *, upper=false",
     "The lower triangle l for which l @ l.T is a, from the lower triangle of a.",
     "cholesky([[4, 2], [2, 10]])", "2.0,0.0 1.0,3.0", build_cholesky},
    {"qr", "a, mode=\"reduced\"",
     "Two results, q with orthonormal columns and an upper triangle r, whose product is a. With "
     "\"complete\" q is square, and \"r\" gives r alone.",
     "qr([[3], [4]], \"r\")", "-5.0", build_qr},
    {"lstsq", "a, b, rcond=None",
     "Four results: the shortest x that brings a @ x nearest to b, its squared errors, the rank of "
     "a "
     "and its singular values.",
     "round(lstsq([[1, 0], [1, 1], [1, 2]], [1, 3, 5])[0], 4)", "1.0 2.0", build_lstsq},
    {"eigh", "a, UPLO=\"L\"",
     "Two results: a symmetric matrix's eigenvalues, rising, and its eigenvectors as columns.",
     "eigh([[2, 0], [0, 1]]).eigenvectors", "0.0,1.0 1.0,0.0", build_eigh},
    {"eigvalsh", "a, UPLO=\"L\"", "The eigenvalues of a symmetric matrix, rising.",
     "round(eigvalsh([[2, 1], [1, 2]]), 4)", "1.0 3.0", build_eigh, "values"},
    {"svd", "a, full_matrices=true, compute_uv=true",
     "Three results: u, the singular values s, falling, and vh. If not full, (u * s) @ vh is a.",
     "svd([[0, 2], [3, 0]]).S", "3.0 2.0", build_svd},
    {"svdvals", "a", "The singular values, falling.", "svdvals([[0, 2], [3, 0]])", "3.0 2.0",
     DECOMPOSED("svd(a, compute_uv=false)")},
    {"matrix_rank", "a, tol=None, *, rtol=None",
     "How many singular values are more than rounding errors.", "matrix_rank([[1, 2], [2, 4]])",
     "1", build_matrix_rank},
    {"pinv", "a, rcond=None, *, rtol=None",
     "The pseudo-inverse. Singular values up to rcond times the greatest count as 0.",
     "pinv([[2, 0], [0, 0]])", "0.5,0.0 0.0,0.0", build_pinv},
    {"norm", "x, ord=None, axis=None, keepdims=false",
     "The length of a vector, or the size of a matrix. ord is a power, or for matrices 1, 2, inf, "
     "their "
     "negatives, \"fro\" or \"nuc\".",
     "norm([3, 4])", "5.0", build_norm},
};

const FunctionGroup linear_algebra_functions = {"Linear algebra", functions, COUNT_OF(functions)};
