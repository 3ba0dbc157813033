#include "ops/order/key.h"

#include "compiler/ir/builder/arithmetic.h"

#include <string.h>

#define FLOAT_KEYS "ops/order/float_key.cl"

static const Operation float_key = {"key", 1, FOR_FLOATS("key_$T_$R($0)", FLOAT_KEYS)};
static const Operation reversible_float_key = {"key", 1,
                                               FOR_FLOATS("reversible_key_$T_$R($0)", FLOAT_KEYS)};
static const Operation float_of_key = {"value", 1, FOR_INTEGERS("value_$T_$R($0)", FLOAT_KEYS)};

static Node *apply(Builder *builder, const Operation *operation, Node *operand, clave_type type)
{
    return builder_add(
        builder, (Node){NODE_APPLY, type, operand->shape, &operand, 1, .operation = operation});
}

static clave_type key_type(clave_type type)
{
    int64_t size = type_info[type_info[type].computes_as].size;
    return size == 1 ? CLAVE_U8 : size == 2 ? CLAVE_U16 : size == 4 ? CLAVE_U32 : CLAVE_U64;
}

/* Its own inverse. */
static Node *flip_integers(Builder *builder, Node *bits, clave_type type, bool descends)
{
    uint64_t sign = UINT64_C(1) << (8 * type_info[type].size - 1);
    uint64_t flipped = (type_info[type].kind == KIND_SIGNED ? sign : 0) ^
                       (descends ? type == CLAVE_BOOL ? 1 : sign | (sign - 1) : 0);
    if (!flipped)
        return bits;
    return builder_binary(builder, &operation_xor, bits,
                          builder_literal(builder, number_unsigned(flipped)));
}

static Node *encode(Builder *builder, Node *values, bool descends, const Operation *for_floats)
{
    clave_type type = type_info[values->type].computes_as;
    if (!type_is_float(type))
        return flip_integers(builder, builder_cast(builder, values, key_type(type)), type,
                             descends);
    values = builder_cast(builder, values, type);
    if (descends)
        values = builder_unary(builder, &operation_negate, values);
    return apply(builder, for_floats, values, key_type(type));
}

Node *key_of(Builder *builder, Node *values, bool descends)
{
    return encode(builder, values, descends, &float_key);
}

Node *key_reversible(Builder *builder, Node *values, bool descends)
{
    return encode(builder, values, descends, &reversible_float_key);
}

Node *key_value(Builder *builder, Node *keys, clave_type type, bool descends)
{
    if (!type_is_float(type))
        return builder_cast(builder, flip_integers(builder, keys, type, descends), type);
    Node *values = apply(builder, &float_of_key, keys, type_info[type].computes_as);
    return builder_cast(
        builder, descends ? builder_unary(builder, &operation_negate, values) : values, type);
}

Number key_number(uint64_t key, clave_type type)
{
    bool is_double = type == CLAVE_F64;
    uint64_t sign = UINT64_C(1) << (is_double ? 63 : 31);
    uint64_t flipped = key + (UINT64_C(1) << (is_double ? 52 : 23)) - 1;
    uint64_t bits = flipped & sign ? flipped ^ sign : ~flipped;
    double wide;
    float narrow;
    memcpy(&wide, &bits, sizeof wide);
    memcpy(&narrow, &(uint32_t){(uint32_t)bits}, sizeof narrow);
    return number_float(is_double ? wide : narrow);
}
