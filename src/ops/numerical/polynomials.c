/* Polynomials, whose coefficients go from the highest power down. */
#include "compiler/frontend/decomposition.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/view.h"
#include "ops/groups.h"
#include "ops/scaling/scaling.h"

#include <inttypes.h>

enum { MAX_COEFFICIENTS = 1024, MAX_FITTED_DEGREE = 20 };

/* Horner's rule. */
static Value build_polyval(const Call *call)
{
    Builder *builder = call->builder;
    Node *p = value_array(builder, &call->arguments[0]);
    Node *x = value_array(builder, &call->arguments[1]);
    if (p->shape.rank == 0 || p->shape.lengths[0] > MAX_COEFFICIENTS)
        VALUE_FAIL(builder, &call->arguments[0],
                   "expected a vector of up to %d coefficients, but the shape is %s",
                   MAX_COEFFICIENTS, shape_text(&p->shape).text);
    Node *y = DECOMPOSE(builder, "zeros_like(x)", {"x", x});
    for (int64_t i = 0; i < p->shape.lengths[0]; i++)
        y = DECOMPOSE(builder, "y * x + p[i]", {"y", y}, {"x", x}, {"p", p},
                      {"i", builder_size(builder, i)});
    return value_of(y);
}

/* ---- Fitting ---------------------------------------------------------------------------------
 *
 * Forsythe's method: a three-term recurrence gives polynomials that are orthogonal over the points,
 * and each in turn takes its share out of the residual. That is a pass over the points for each
 * degree, with no matrix to store or to solve. */

typedef struct Basis {
    Node *values;                        /* at the points, times their weights */
    Node *norm;                          /* the sum of their squares */
    Node *powers[MAX_FITTED_DEGREE + 1]; /* its coefficients, from the lowest; NULL for 0 */
} Basis;

typedef struct Fit {
    Builder *builder;
    Node *t, *middle, *unit; /* t = (x - middle) / unit, which runs from -2 to 2 */
    Basis bases[MAX_FITTED_DEGREE + 1];
} Fit;

/* total + factor * term, where NULL stands for 0. */
static Node *add_multiple(Builder *builder, Node *total, Node *factor, Node *term)
{
    if (!term)
        return total;
    Node *product = builder_binary(builder, &operation_multiply, factor, term);
    return total ? builder_binary(builder, &operation_add, total, product) : product;
}

static void place_points(Fit *fit, Node *x, clave_type type)
{
    Builder *builder = fit->builder;
    Node *low = DECOMPOSE(builder, "min(x)", {"x", x});
    Node *from_low = type_is_float(x->type)
                         ? DECOMPOSE(builder, "x - low", {"x", builder_cast(builder, x, type)},
                                     {"low", builder_cast(builder, low, type)})
                         : integer_distance(builder, x, low, type);
    fit->unit =
        DECOMPOSE(builder, "width = max(d); where(width == 0, 1, width / 4)", {"d", from_low});
    fit->middle = DECOMPOSE(builder, "low + 2 * unit", {"low", builder_cast(builder, low, type)},
                            {"unit", fit->unit});
    fit->t = DECOMPOSE(builder, "d / unit - 2", {"d", from_low}, {"unit", fit->unit});
}

static void add_basis(Fit *fit, int64_t degree)
{
    Builder *builder = fit->builder;
    Basis *next = &fit->bases[degree], *last = next - 1, *before = degree > 1 ? last - 1 : NULL;
    Node *centre = DECOMPOSE(builder, "sum(t * p * p) / norm", {"t", fit->t}, {"p", last->values},
                             {"norm", last->norm});
    next->values = DECOMPOSE(builder, "(t - centre) * p", {"t", fit->t}, {"centre", centre},
                             {"p", last->values});
    Node *slope = DECOMPOSE(builder, "1 / unit", {"unit", fit->unit});
    Node *start = DECOMPOSE(builder, "-(middle / unit + centre)", {"middle", fit->middle},
                            {"unit", fit->unit}, {"centre", centre});
    for (int64_t i = 0; i <= degree; i++) {
        Node *shifted = add_multiple(builder, NULL, slope, i ? last->powers[i - 1] : NULL);
        next->powers[i] = add_multiple(builder, shifted, start, last->powers[i]);
    }
    if (!before)
        return;
    Node *share = DECOMPOSE(builder, "-a / b", {"a", last->norm}, {"b", before->norm});
    next->values = add_multiple(builder, next->values, share, before->values);
    for (int64_t i = 0; i <= degree; i++)
        next->powers[i] = add_multiple(builder, next->powers[i], share, before->powers[i]);
}

/* Where the points cannot settle the degree, the last polynomial is rounding noise, and no longer
 * orthogonal to the others. */
static Node *is_orthogonal(const Fit *fit, int64_t degree)
{
    Builder *builder = fit->builder;
    const Basis *last = &fit->bases[degree];
    Node *holds = DECOMPOSE(builder, "0 < norm < inf", {"norm", last->norm});
    for (const Basis *other = fit->bases; other < last; other++)
        holds = DECOMPOSE(builder, "holds and abs(sum(p * q)) < 1e-4 * sqrt(a) * sqrt(b)",
                          {"holds", holds}, {"p", last->values}, {"q", other->values},
                          {"a", last->norm}, {"b", other->norm});
    return holds;
}

static Node *vector_beside(Builder *builder, const Value *given, const Node *y)
{
    Node *vector = value_array(builder, given);
    if (!shape_equal(&vector->shape, &(Shape){1, {y->shape.lengths[0]}}))
        VALUE_FAIL(builder, given,
                   "expected a vector of %" PRId64 " values, as y has, but the shape is %s",
                   y->shape.lengths[0], shape_text(&vector->shape).text);
    return vector;
}

static int64_t degree_for(Builder *builder, const Value *given, const Node *y)
{
    int64_t degree = value_integer(builder, given, "the degree");
    if (degree < 0 || degree > MAX_FITTED_DEGREE)
        VALUE_FAIL(builder, given, "the degree must be from 0 to %d", MAX_FITTED_DEGREE);
    if (degree >= y->shape.lengths[0])
        VALUE_FAIL(builder, given,
                   "a fit needs more points than its degree, and there are %" PRId64,
                   y->shape.lengths[0]);
    return degree;
}

static Value build_polyfit(const Call *call)
{
    enum { X, Y, DEGREE, WEIGHTS };
    Builder *builder = call->builder;
    const Value *given = call->arguments;
    clave_type type = builder->graph->default_float;
    Node *y = builder_cast(builder, value_array(builder, &given[Y]), type);
    if (y->shape.rank != 1 && y->shape.rank != 2)
        VALUE_FAIL(builder, &given[Y],
                   "y must be a vector, or a matrix with a column for each fit");
    Node *x = vector_beside(builder, &given[X], y);
    int64_t degree = degree_for(builder, &given[DEGREE], y);
    Fit *fit = ARENA_NEW(builder->arena, Fit, 1);
    fit->builder = builder;
    place_points(fit, x, type);
    Node *one = builder_cast(builder, builder_literal(builder, number_integer(1)), type);
    Node *w = value_is_given(&given[WEIGHTS]) ? vector_beside(builder, &given[WEIGHTS], y) : one;
    fit->bases[0] = (Basis){builder_fill(builder, w, type, &x->shape), .powers = {one}};

    Node *rest = DECOMPOSE(builder, "transpose(y) * w", {"y", y}, {"w", fit->bases[0].values});
    Node *coefficients[MAX_FITTED_DEGREE + 1] = {0};
    for (int64_t k = 0; k <= degree; k++) {
        Basis *basis = &fit->bases[k];
        if (k > 0)
            add_basis(fit, k);
        basis->norm = DECOMPOSE(builder, "sum(p * p)", {"p", basis->values});
        Node *share = DECOMPOSE(builder, "sum(rest * p, axis=-1) / norm", {"rest", rest},
                                {"p", basis->values}, {"norm", basis->norm});
        rest = DECOMPOSE(builder, "rest - share[..., None] * p", {"rest", rest}, {"share", share},
                         {"p", basis->values});
        for (int64_t i = 0; i <= k; i++)
            coefficients[degree - i] =
                add_multiple(builder, coefficients[degree - i], share, basis->powers[i]);
    }
    return value_of(
        builder_require(builder, builder_stack(builder, coefficients, (size_t)degree + 1, 0),
                        is_orthogonal(fit, degree),
                        "polyfit needs finite x and w, and more values of x that stand apart "
                        "than the degree; drop the bad points, or lower the degree"));
}

static const Function functions[] = {
    {"polyval", "p, x",
     "The polynomial with the coefficients p, from the highest power down, at x.",
     "polyval([1, 0, -1], [2, 3])", "3 8", build_polyval},
    {"polyfit", "x, y, deg, *, w=None",
     "The coefficients of the least-squares polynomial, from the highest power down. w multiplies "
     "the errors.",
     "polyfit([0, 1, 2], [1, 3, 5], 1)", "2.0 1.0", build_polyfit},
};

const FunctionGroup polynomial_functions = {"Calculus, polynomials", functions,
                                            COUNT_OF(functions)};
