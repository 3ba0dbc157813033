/* Per-element functions that keep their operands' type, or test them. */
#include "compiler/frontend/categorical.h"
#include "compiler/frontend/decomposition.h"
#include "compiler/frontend/temporal.h"
#include "compiler/ir/builder/absence.h"
#include "compiler/ir/builder/arithmetic.h"
#include "ops/groups.h"
#include "ops/scaling/scaling.h"

#include <float.h>
#include <math.h>

Value build_operation(const Call *call)
{
    const Operation *operation = call->function->detail;
    Builder *builder = call->builder;
    Node *a = value_node(builder, &call->arguments[0]);
    return value_of(
        operation->arity == 1
            ? builder_unary(builder, operation, a)
            : builder_binary(builder, operation, a, value_node(builder, &call->arguments[1])));
}

/* ---- Signs and remainders -------------------------------------------------------------------- */

static Number number_abs(const Number *x)
{
    return x->kind == KIND_FLOAT ? number_float(fabs(x->real)) : number_unsigned(x->magnitude);
}

static Number number_sign(const Number *x)
{
    int sign = (x->real > 0) - (x->real < 0);
    return x->kind != KIND_FLOAT ? number_integer(sign) : isnan(x->real) ? *x : number_float(sign);
}

static Number number_fmod(const Number *operands)
{
    Number rest = number_remainder((Number[]){number_abs(&operands[0]), number_abs(&operands[1])});
    return signbit(operands[0].real) ? number_negate(&rest) : rest;
}

static const Operation operation_abs = {
    .name = "abs",
    .arity = 1,
    FOR_BOOLS("$0"),
    /* Not the builtin: PoCL's tells the compiler that the least integer never comes. */
    FOR_KIND(KIND_SIGNED, "$0 < ($T)0 ? -$0 : $0"),
    FOR_KIND(KIND_UNSIGNED, "$0"),
    FOR_FLOATS("fabs$F($0)", NULL, "basic"),
    .on_numbers = number_abs,
};

static const Operation operation_sign = {
    .name = "sign",
    .arity = 1,
    FOR_INTEGERS("as_$T(($0 < ($T)0) - ($0 > ($T)0))"),
    FOR_FLOATS("$0 > ($T)0 ? ($T)1 : $0 < ($T)0 ? ($T)(-1) : $0 + ($T)0"),
    .on_numbers = number_sign,
};

static const Operation operation_fmod = {
    .name = "fmod",
    .arity = 2,
    FOR_INTEGERS("$0 % safe_divisor_$T($1)", INTEGER_HELPERS),
    FOR_FLOATS("fmod$F($0, $1)", NULL, "basic"),
    .widens_bool = true,
    .on_numbers = number_fmod,
};

/* ---- Rounding -------------------------------------------------------------------------------- */

#define ROUNDING(function)                                                                         \
    .name = #function, 1, FOR_FLOATS(#function "$F($0)", NULL, "basic"), .on_real = function

const Operation operation_floor = {ROUNDING(floor)};
static const Operation operation_ceil = {ROUNDING(ceil)}, operation_trunc = {ROUNDING(trunc)},
                       operation_rint = {ROUNDING(rint)};

static Value build_rounding(const Call *call)
{
    Node *x = value_node(call->builder, &call->arguments[0]);
    return type_info[x->type].kind >= KIND_FLOAT ? build_operation(call) : value_of(x);
}

/* Scales, rounds and scales back, as NumPy does, so as to give its bits. A scale that the type
 * cannot hold comes as two factors. */
static Node *round_float(Builder *builder, Node *x, int64_t decimals)
{
    bool is_double = node_is_number(x) || x->type == CLAVE_F64;
    double digits = fabs((double)decimals), most = is_double ? DBL_MAX_10_EXP : FLT_MAX_10_EXP;
    Node *scale = builder_variable(builder, number_float(pow(10, fmin(digits, most))));
    if (decimals < 0)
        return DECOMPOSE(builder,
                         digits > most
                             ? "where(isfinite(x), x * 0, x)"
                             : "where(abs(x / scale) < exact, round(x / scale) * scale, x)",
                         {"x", x}, {"scale", scale},
                         {"exact", float_limits(builder, is_double ? CLAVE_F64 : CLAVE_F32).exact});
    Node *rest = builder_variable(builder, number_float(pow(10, fmin(digits - most, most))));
    return DECOMPOSE(builder,
                     digits > most
                         ? "y = x * scale * rest; where(abs(y) < exact, round(y) / rest / scale, x)"
                         : "y = x * scale; where(abs(y) < exact, round(y) / scale, x)",
                     {"x", x}, {"scale", scale}, {"rest", rest},
                     {"exact", float_limits(builder, is_double ? CLAVE_F64 : CLAVE_F32).exact});
}

/* To a multiple of 10^digits, exactly. A result past the range of the type saturates. */
static Node *round_integer(Builder *builder, Node *x, double digits)
{
    enum { DIGITS_OF_U64 = 19 };
    if (digits > DIGITS_OF_U64 || x->type == CLAVE_BOOL)
        return DECOMPOSE(builder, "xor(x, x)", {"x", x});
    uint64_t unit = 1;
    for (int i = 0; i < digits; i++)
        unit *= 10;
#define SPLIT "low = size // unit * unit; up = size - low + size // unit % 2 > unit // 2\n"
    Node *step = builder_variable(builder, number_unsigned(unit));
    if (node_is_number(x))
        return DECOMPOSE(builder, "size = abs(x); " SPLIT "sign(x) * (low + up * unit)", {"x", x},
                         {"unit", step});
    int64_t bits = 8 * type_info[x->type].size - (type_info[x->type].kind == KIND_SIGNED);
    Node *greatest = builder_literal(builder, number_unsigned(UINT64_MAX >> (64 - bits)));
    Node *rounded = DECOMPOSE(builder,
                              "size = where(x < 0, -u64(x), u64(x)); " SPLIT
                              "size = low + minimum(u64(up) * unit, u64(x < 0) + greatest - low)\n"
                              "where(x < 0, -size, size)",
                              {"x", x}, {"unit", step}, {"greatest", greatest});
    return builder_cast(builder, rounded, x->type);
}

static Value build_round(const Call *call)
{
    Builder *builder = call->builder;
    const Value *given = &call->arguments[1];
    int64_t decimals = value_is_given(given) ? value_integer(builder, given, "decimals") : 0;
    Node *x = value_node(builder, &call->arguments[0]);
    if (decimals == 0 || (decimals > 0 && !type_is_float(x->type)))
        return build_rounding(call);
    return value_of(type_is_float(x->type) ? round_float(builder, x, decimals)
                                           : round_integer(builder, x, -(double)decimals));
}

/* ---- Choosing -------------------------------------------------------------------------------- */

static Node *clip_to(Builder *builder, Node *x, const Value *given, const Operation *operation)
{
    if (!value_is_given(given))
        return x;
    Node *bound = value_node(builder, given);
    bool is_lower = operation == &operation_maximum;
    /* A bound beyond the whole range of the type clips nothing. */
    if (!node_is_number(x) && type_is_integer(x->type) && node_is_number(bound) &&
        type_is_integer(bound->type) && !builder_fits(builder, bound, x->type) &&
        bound->number.is_negative == is_lower)
        return x;
    return builder_binary(builder, operation, x, bound);
}

static Value build_clip(const Call *call)
{
    Node *x = value_node(call->builder, &call->arguments[0]);
    x = clip_to(call->builder, x, &call->arguments[1], &operation_maximum);
    return value_of(clip_to(call->builder, x, &call->arguments[2], &operation_minimum));
}

static Value build_where(const Call *call)
{
    Node *operands[3];
    for (size_t i = 0; i < 3; i++)
        operands[i] = value_node(call->builder, &call->arguments[i]);
    for (size_t i = 1; i < 3; i++)
        operands[i] = absence_excuse(call->builder, operands[i], operands[0], i == 1);
    return value_of(builder_select(call->builder, operands[0], operands[1], operands[2]));
}

/* ---- Tests ----------------------------------------------------------------------------------- */

static Number number_isnan(const Number *x)
{
    return number_bool(isnan(x->real));
}

static Number number_isinf(const Number *x)
{
    return number_bool(isinf(x->real));
}

static Number number_isfinite(const Number *x)
{
    return number_bool(isfinite(x->real));
}

#define TEST(function, for_others, for_floats)                                                     \
    .name = #function, 1, FOR_BOOLS(for_others), FOR_INTEGERS(for_others),                         \
    FOR_FLOATS("CONVERT($R, " for_floats ")"), .gives_bool = true, .on_numbers = number_##function

const Operation operation_isnan = {TEST(isnan, "($R)0", "$0 != $0")};
static const Operation operation_isinf = {TEST(isinf, "($R)0", "fabs($0) == ($T)INFINITY")};
static const Operation operation_isfinite = {TEST(isfinite, "($R)(-1)", "fabs($0) < ($T)INFINITY")};

static Value build_isnan(const Call *call)
{
    const Value *x = &call->arguments[0];
    if (x->kind == VALUE_TIME)
        return value_of(temporal_are_missing(call->builder, x->node));
    return x->kind == VALUE_CATEGORICAL ? value_of(categorical_are_missing(call->builder, x))
                                        : build_operation(call);
}

static const Function functions[] = {
    {"abs", "x", "The size, without the sign.", "abs([-2, 3])", "2 3", build_operation,
     &operation_abs, "absolute"},
    {"sign", "x", "-1, 0 or 1.", "sign([-2.5, 0, 3])", "-1.0 0.0 1.0", build_operation,
     &operation_sign},
    {"floor", "x", "Rounds down.", "floor([-1.5, 1.5])", "-2.0 1.0", build_rounding,
     &operation_floor},
    {"ceil", "x", "Rounds up.", "ceil([-1.5, 1.5])", "-1.0 2.0", build_rounding, &operation_ceil},
    {"trunc", "x", "Rounds toward zero.", "trunc([-1.5, 1.5])", "-1.0 1.0", build_rounding,
     &operation_trunc},
    {"round", "x, decimals=0", "Rounds to the nearest, and a tie to the even one.",
     "round([0.5, 1.5, 2.7])", "0.0 2.0 3.0", build_round, &operation_rint},
    {"fmod", "x, y", "The remainder with the sign of x; x % y has that of y.", "fmod([-7, 7], 3)",
     "-1 1", build_operation, &operation_fmod},
    {"minimum", "x, y", "The lesser of each pair; NaN if either is.", "minimum([1, 5], 3)", "1 3",
     build_operation, &operation_minimum, .text = TEXT_KEPT | TEXT_SECOND | TEXT_LEAST},
    {"maximum", "x, y", "The greater of each pair; NaN if either is.", "maximum([1, 5], 3)", "3 5",
     build_operation, &operation_maximum, .text = TEXT_KEPT | TEXT_SECOND | TEXT_GREATEST},
    {"clip", "x, min=None, max=None", "Holds values between two bounds.", "clip([-5, 2, 9], 0, 4)",
     "0 2 4", build_clip},
    {"where", "condition, x, y", "x where the condition holds, and y elsewhere.",
     "where([1, 2, 3] > 1, 10, -1)", "-1 10 10", build_where,
     .text = TEXT_SECOND | TEXT_THIRD | TEXT_RESULT},
    {"xor", "x, y", "Exclusive or, of bits or of bools.", "xor([6, 5], 3)", "5 6", build_operation,
     &operation_xor},
    {"isnan", "x", "Whether a value is NaN or NaT, as a missing cell is.", "isnan([1, nan])",
     "false true", build_isnan, &operation_isnan, "isnat"},
    {"isinf", "x", "Whether a value is infinite.", "isinf([1, -inf])", "false true",
     build_operation, &operation_isinf},
    {"isfinite", "x", "Whether a value is neither NaN nor infinite.", "isfinite([1, inf, nan])",
     "true false false", build_operation, &operation_isfinite},
};

const FunctionGroup elementwise_functions = {"Per element", functions, COUNT_OF(functions)};
