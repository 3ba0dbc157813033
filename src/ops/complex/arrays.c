/* Reductions, scans and other functions of whole complex arrays. Their order is NumPy's: by the
 * real parts, and then by the imaginary ones. */
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/complex.h"
#include "compiler/ir/builder/view.h"
#include "core/integer.h"
#include "ops/complex/forms.h"
#include "ops/reduction/range.h"

static void refuse_groups(const Call *call)
{
    if (value_is_given(call_argument(call, "by")))
        BUILDER_FAIL(call->builder, "%s of complex numbers takes no by=", call->function->name);
}

/* Its detail gives the factors. */
static Value build_product(const Call *call)
{
    static const Reducer multiplying = {"prod", "ops/complex/product.cl", 2, 1024};
    Builder *builder = call->builder;
    refuse_groups(call);
    Node *z = builder_array(builder, build_decomposition(call).node);
    Range range =
        range_over(builder, z, value_axes(builder, call_argument(call, "axis"), z->shape.rank));
    Node *one = builder_literal(builder, number_integer(1)), *parts[2];
    Node *operands[] = {z->operands[REAL], builder_fill(builder, one, CLAVE_BOOL, &z->shape),
                        z->operands[IMAGINARY]};
    for (int part = REAL; part <= IMAGINARY; part++)
        parts[part] = builder_add(builder, (Node){NODE_REDUCE, operands[0]->type, range.kept,
                                                  operands, 3, .reducer = &multiplying,
                                                  .axes = range.axes, .variant = part});
    Node *product = range.length ? builder_complex(builder, parts[REAL], parts[IMAGINARY])
                                 : builder_fill(builder, one, z->type, &range.kept);
    bool keeps_axes = value_flag(builder, call_argument(call, "keepdims"), "keepdims", false);
    return value_of(
        builder_reshape(builder, product, keeps_axes ? &range.kept_with_ones : &range.kept));
}

/* By Hillis and Steele's doubling, which takes a pass for each bit of the length. */
static Value build_running_product(const Call *call)
{
    Builder *builder = call->builder;
    const Value *given = call_argument(call, "axis");
    Node *z = call_decompose(call, "asarray(a, dtype)", NULL).node;
    z = value_is_given(given) ? z : builder_flatten(builder, z);
    int64_t axis = value_is_given(given) ? value_axis(builder, given, z->shape.rank) : 0;
    Node *along = builder_size(builder, axis);
    for (int64_t reach = 1; reach < z->shape.lengths[axis]; reach *= 2)
        z = builder_stored(
            builder, DECOMPOSE(builder, "where(at < reach, z, roll(z, reach, axis=axis) * z)",
                               {"z", z}, {"at", builder_coordinates(builder, &z->shape, axis)},
                               {"reach", builder_size(builder, reach)}, {"axis", along}));
    const Value *includes = call_argument(call, "include_initial");
    if (!includes || !value_flag(builder, includes, "include_initial", false))
        return value_of(z);
    Shape first = z->shape;
    first.lengths[axis] = 1;
    Node *ones =
        builder_fill(builder, builder_literal(builder, number_integer(1)), z->type, &first);
    return value_of(builder_concat(builder, (Node *[]){ones, z}, 2, axis));
}

/* Its detail is the function's name. A NaN wins. */
static Value build_extreme(const Call *call)
{
    const char *name = call->function->detail;
    const Value *other = call_argument(call, "b");
    Arena *arena = call->builder->arena;
    refuse_groups(call);
    if (other && value_is_given(other))
        return call_decompose(call, text_format(arena, "%simum(a, b)", name), NULL);
    const char *start = text_format(
        arena,
        "best(v, keeps) = %s(v, axis=axis, keepdims=keeps); z = asarray(a); keys = where(isnan(z), "
        "nan, z.real)\n"
        "ties = where(keys == best(keys, true) or isnan(z), where(isnan(z), nan, z.imag), %sinf)\n",
        name, name[1] == 'a' ? "-" : "");
    return call_decompose(call,
                          text_format(arena,
                                      other
                                          ? "%scomplex(best(keys, keepdims), best(ties, keepdims))"
                                          : "%sarg%s(ties, axis=axis, keepdims=keepdims)",
                                      start, name),
                          NULL);
}

static Value build_median(const Call *call)
{
    Builder *builder = call->builder;
    const Value *given = call_argument(call, "axis");
    refuse_groups(call);
    Node *z = value_array(builder, call_argument(call, "a"));
    Shape line = {max_i64(1, z->shape.rank)};
    for (int64_t axis = 0; axis < line.rank; axis++)
        line.lengths[axis] = axis ? 1 : shape_size(&z->shape);
    z = value_is_given(given) ? z : builder_reshape(builder, z, &line);
    int64_t along = value_is_given(given) ? value_axis(builder, given, z->shape.rank) : 0;
    return CALL_DECOMPOSE(
        call,
        shape_size(&z->shape) == 0
            ? "mean(a, axis=axis, keepdims=keepdims)"
            : "n = z.shape[along]; s = sort(z, axis=along); last = take(s, [n - 1], axis=along)\n"
              "middle = take(s, arange((n - 1) // 2, n // 2 + 1), axis=along)\n"
              "mean(where(isnan(last), last, middle), axis=axis, keepdims=keepdims)",
        {"z", z}, {"along", builder_size(builder, along)});
}

#define RANGE "axis=axis, keepdims=keepdims, by=by, groups=groups"
#define VARIANCE(mask)                                                                             \
    "of(v) = var(v, " RANGE ", where=" mask ", ddof=ddof); z = asarray(a); of(z.real) + "          \
    "of(z.imag)"
#define WITHOUT_NANS "where and not isnan(a)"
#define ORDER                                                                                      \
    "z = asarray(a); keys = where(isnan(z), nan, z.real)\n"                                        \
    "first = argsort(z.imag, axis=axis, descending=descending)\n"                                  \
    "order = take_along_axis(first, argsort(take_along_axis(keys, first, axis), axis=axis, "       \
    "descending=descending), axis)\n"
#define NAN_EXTREME(name, worst)                                                                   \
    "z = asarray(a); best = " name "(where(isnan(z), complex(" worst ", " worst "), z), " RANGE    \
    ")\n"                                                                                          \
    "where(all(isnan(z), axis=axis, keepdims=keepdims), nan, best)"
#define NAN_POSITION(name)                                                                         \
    "z = asarray(a); is_best = z == " name "(z, axis=axis, keepdims=true, by=by, groups=groups)\n" \
    "nanargmax(where(isnan(z), nan, f32(is_best)), axis=axis, keepdims=keepdims)"
/* Integers in the same order as the elements of a and of another. */
#define RANKS(other, equal_nan)                                                                    \
    "z, w = asarray(a), asarray(" other ")\n"                                                      \
    "distinct, ranks = unique(concat(ravel(z), ravel(w)), return_inverse=true, "                   \
    "equal_nan=" equal_nan ")\n"                                                                   \
    "z, w = reshape(ranks[:size(z)], shape(z)), reshape(ranks[size(z):], shape(w))\n"

const ComplexForm complex_array_forms[] = {
    {"linspace", BY_PARTS("start stop dtype")},
    {"sum", BY_PARTS("a")},
    {"mean", BY_PARTS("a")},
    {"nansum", DECOMPOSED("sum(a, " RANGE ", where=" WITHOUT_NANS ")")},
    {"nanmean", DECOMPOSED("mean(a, " RANGE ", where=" WITHOUT_NANS ")")},
    {"prod", build_product, "where(where, a, 1)"},
    {"nanprod", build_product, "where(" WITHOUT_NANS ", a, 1)"},
    {"var", DECOMPOSED(VARIANCE("where"))},
    {"nanvar", DECOMPOSED(VARIANCE(WITHOUT_NANS))},
    {"std", DECOMPOSED("sqrt(var(a, " RANGE ", where=where, ddof=ddof))")},
    {"nanstd", DECOMPOSED("sqrt(nanvar(a, " RANGE ", where=where, ddof=ddof))")},
    {"min", build_extreme, "min"},
    {"max", build_extreme, "max"},
    {"argmin", build_extreme, "min"},
    {"argmax", build_extreme, "max"},
    {"nanmin", DECOMPOSED(NAN_EXTREME("min", "inf"))},
    {"nanmax", DECOMPOSED(NAN_EXTREME("max", "-inf"))},
    {"nanargmin", DECOMPOSED(NAN_POSITION("nanmin"))},
    {"nanargmax", DECOMPOSED(NAN_POSITION("nanmax"))},
    {"median", build_median},
    {"searchsorted", DECOMPOSED(RANKS("v", "true") "searchsorted(z, w, side, sorter)")},
    {"isin", DECOMPOSED(RANKS("values", "false") "isin(z, w, invert=invert)")},
    {"argsort", DECOMPOSED(ORDER "order")},
    {"sort", DECOMPOSED(ORDER "take_along_axis(z, order, axis)")},
    {"cumsum", BY_PARTS("a dtype")},
    {"cumulative_sum", BY_PARTS("a dtype")},
    {"cumprod", build_running_product},
    {"cumulative_prod", build_running_product},
    {"extract", BY_PARTS("a")},
    {"add_at", BY_PARTS("a v")},
    {"moving_sum", BY_PARTS("a")},
    {"moving_mean", BY_PARTS("a")},
    {"ewma", BY_PARTS("x")},
    {"lfilter", BY_PARTS("x")},
    {"interp", BY_PARTS("fp left right")},
    {"gradient", BY_PARTS("f")},
    {"trapezoid", BY_PARTS("y")},
    {"polyfit", BY_PARTS("y")},
    {"convolve", DECOMPOSED("u, w = asarray(a), asarray(weights); of(p, q) = convolve(p, q, mode)\n"
                            "complex(of(u.real, w.real) - of(u.imag, w.imag), of(u.real, w.imag) + "
                            "of(u.imag, w.real))")},
    {0},
};
