/* The functions that take a type as an argument, or give one. */
#include "compiler/frontend/categorical.h"
#include "compiler/frontend/decomposition.h"
#include "compiler/ir/builder/arithmetic.h"
#include "ops/groups.h"
#include "ops/several.h"

static Value build_astype(const Call *call)
{
    Builder *builder = call->builder;
    const Value *a = &call->arguments[0], *dtype = &call->arguments[1];
    if (value_is_given(dtype))
        return value_of(numerals_cast(builder, a, value_type(builder, dtype, NO_TYPE)));
    return a->kind == VALUE_CATEGORICAL || a->kind == VALUE_TIME
               ? *a
               : value_of(value_array(builder, a));
}

static bool names_type(const Value *value)
{
    return value->kind == VALUE_TYPE || value->kind == VALUE_STRING;
}

static clave_type type_of(Builder *builder, const Value *value)
{
    return names_type(value) ? value_type(builder, value, NO_TYPE)
                             : value_node(builder, value)->type;
}

static Value build_result_type(const Call *call)
{
    Builder *builder = call->builder;
    size_t count;
    const Value *items = several_items(&call->arguments[0], &count);
    Node **operands = ARENA_NEW(builder->arena, Node *, count);
    Node *stand_ins = ARENA_NEW(builder->arena, Node, count);
    for (size_t i = 0; i < count; i++) {
        stand_ins[i] = (Node){NODE_INPUT, type_of(builder, &items[i])};
        operands[i] = names_type(&items[i]) ? &stand_ins[i] : value_node(builder, &items[i]);
    }
    return (Value){.kind = VALUE_TYPE, .type = builder_common_type(builder, operands, count)};
}

/* NumPy's "safe" casts, among which is that of any integer to f64. */
static bool casts_safely(clave_type from, clave_type to)
{
    const TypeInfo *source = &type_info[from], *target = &type_info[to];
    if (type_is_complex(from) || type_is_complex(to))
        return type_is_complex(to) && casts_safely(type_of_parts(from), type_of_parts(to));
    if (from == to || from == CLAVE_BOOL || to == CLAVE_F64)
        return true;
    if (from == CLAVE_UNORM8 || from == CLAVE_UNORM16 || to == CLAVE_UNORM8 || to == CLAVE_UNORM16)
        return to == CLAVE_F32 || (from == CLAVE_UNORM8 && to == CLAVE_UNORM16);
    bool kind_holds_it = source->kind == target->kind || target->kind == KIND_FLOAT ||
                         (source->kind == KIND_UNSIGNED && target->kind == KIND_SIGNED);
    return kind_holds_it && source->size < target->size;
}

static Value answer(Builder *builder, bool holds)
{
    return value_of(builder_literal(builder, number_bool(holds)));
}

static Value build_can_cast(const Call *call)
{
    Builder *builder = call->builder;
    clave_type from = type_of(builder, &call->arguments[0]);
    return answer(builder, casts_safely(from, type_of(builder, &call->arguments[1])));
}

static bool is_of_kind(Builder *builder, clave_type type, const Value *kind)
{
    static const char *const names[] = {
        "bool",     "signed integer", "unsigned integer", "real floating",
        "integral", "numeric",        "complex floating", NULL};
    if (kind->kind == VALUE_TYPE)
        return kind->type == type;
    Kind own = type_info[type].kind;
    bool answers[] = {own == KIND_BOOL,   own == KIND_SIGNED,    own == KIND_UNSIGNED,
                      own == KIND_FLOAT,  type_is_integer(type), own != KIND_BOOL,
                      own == KIND_COMPLEX};
    return answers[value_choice(builder, kind, "the kind", names)];
}

static Value build_isdtype(const Call *call)
{
    clave_type type = type_of(call->builder, &call->arguments[0]);
    size_t count;
    const Value *kinds = value_items(&call->arguments[1], &count);
    bool holds = false;
    for (size_t i = 0; i < count; i++)
        holds |= is_of_kind(call->builder, type, &kinds[i]);
    return answer(call->builder, holds);
}

static Value limits(Builder *builder, const char *text, int64_t bits, int64_t digits)
{
    static const char *const fields[] = {"bits", "min", "max", "eps", "smallest_normal", NULL};
    static const char *const integer_fields[] = {"bits", "min", "max", NULL};
    Binding bindings[] = {{"bits", builder_literal(builder, number_integer(bits))},
                          {"digits", builder_literal(builder, number_integer(digits))},
                          {0}};
    Value record = builder_decompose(builder, text, bindings);
    record.fields = record.count == COUNT_OF(fields) - 1 ? fields : integer_fields;
    return record;
}

static Value build_finfo(const Call *call)
{
    clave_type type = type_of_parts(type_of(call->builder, &call->arguments[0]));
    if (!type_is_float(type))
        BUILDER_FAIL(call->builder, "finfo is for floats; for %s, write iinfo",
                     type_info[type].name);
    int64_t bits = type == CLAVE_F16 ? 16 : 8 * type_info[type_info[type].computes_as].size;
    return limits(call->builder,
                  "eps = 0.5^digits; top = 2^(bits - digits - 2) - 1; most = (2 - eps) * 2.0^top\n"
                  "bits, -most, most, eps, 0.5^(top - 1)",
                  bits,
                  bits == 16   ? 10
                  : bits == 32 ? 23
                               : 52);
}

static Value build_iinfo(const Call *call)
{
    clave_type type = type_of(call->builder, &call->arguments[0]);
    if (!type_is_integer(type))
        BUILDER_FAIL(call->builder, "iinfo is for integers, not %s", type_info[type].name);
    int64_t bits = 8 * type_info[type].size;
    return limits(call->builder,
                  "half = 2^(digits - 1); bits, (digits - bits) * half * 2, half - 1 + half", bits,
                  bits - (type_info[type].kind == KIND_SIGNED));
}

static const Function functions[] = {
    {"astype", "a, dtype", "The cast to a type that is given as an argument.", "astype(2.9, i64)",
     "2", build_astype},
    {"asarray", "a, dtype=None", "A list or a number as an array, which has a type.",
     "asarray(2, f64)", "2.0", build_astype, NULL, "array"},
    {"result_type", "operands...", "The type in which these arrays, numbers or types are added.",
     "astype(2, result_type(i8, 0.5))", "2.0", build_result_type},
    {"can_cast", "source, dtype", "Whether NumPy calls the cast of this array or type safe.",
     "can_cast(i32, f32)", "false", build_can_cast},
    {"isdtype", "dtype, kind",
     "Whether a type or an array is \"bool\", \"integral\", \"signed integer\", \"unsigned "
     "integer\", \"real floating\", \"complex floating\" or \"numeric\".",
     "isdtype(u8, \"integral\")", "true", build_isdtype},
    {"finfo", "dtype", "The .bits, .min, .max, .eps and .smallest_normal of a float type or array.",
     "finfo(f16).max", "65504.0", build_finfo},
    {"iinfo", "dtype", "The .bits, .min and .max of an integer type or array.", "iinfo(i8).min",
     "-128", build_iinfo},
};

const FunctionGroup type_functions = {"Types", functions, COUNT_OF(functions)};
