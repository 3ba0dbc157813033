#include "ops/order/key.h"

#include "compiler/ir/builder/arithmetic.h"

#define FLOAT_KEYS "ops/order/float_key.cl"

static const Operation float_key = {"key", 1, FOR_FLOATS("key_$T_$R($0)", FLOAT_KEYS)};
static const Operation reversible_float_key = {"key", 1,
                                               FOR_FLOATS("reversible_key_$T_$R($0)", FLOAT_KEYS)};
static const Operation float_of_key = {"value", 1, FOR_INTEGERS("value_$T_$R($0)", FLOAT_KEYS)};

static Node *apply(Graph *graph, const Operation *operation, Node *operand, clave_type type)
{
    return graph_add(graph,
                     (Node){NODE_APPLY, type, operand->shape, &operand, 1, .operation = operation});
}

static clave_type key_type(clave_type type)
{
    int64_t size = type_info[type_info[type].computes_as].size;
    return size == 1 ? CLAVE_U8 : size == 2 ? CLAVE_U16 : size == 4 ? CLAVE_U32 : CLAVE_U64;
}

/* Its own inverse. */
static Node *flip_integers(Graph *graph, Node *bits, clave_type type, bool descends)
{
    uint64_t sign = UINT64_C(1) << (8 * type_info[type].size - 1);
    uint64_t flipped = (type_info[type].kind == KIND_SIGNED ? sign : 0) ^
                       (descends ? type == CLAVE_BOOL ? 1 : sign | (sign - 1) : 0);
    if (!flipped)
        return bits;
    return graph_binary(graph, &operation_xor, bits,
                        graph_literal(graph, number_unsigned(flipped)));
}

static Node *encode(Graph *graph, Node *values, bool descends, const Operation *for_floats)
{
    clave_type type = type_info[values->type].computes_as;
    if (!type_is_float(type))
        return flip_integers(graph, graph_cast(graph, values, key_type(type)), type, descends);
    values = graph_cast(graph, values, type);
    if (descends)
        values = graph_unary(graph, &operation_negate, values);
    return apply(graph, for_floats, values, key_type(type));
}

Node *key_of(Graph *graph, Node *values, bool descends)
{
    return encode(graph, values, descends, &float_key);
}

Node *key_reversible(Graph *graph, Node *values, bool descends)
{
    return encode(graph, values, descends, &reversible_float_key);
}

Node *key_value(Graph *graph, Node *keys, clave_type type, bool descends)
{
    if (!type_is_float(type))
        return graph_cast(graph, flip_integers(graph, keys, type, descends), type);
    Node *values = apply(graph, &float_of_key, keys, type_info[type].computes_as);
    return graph_cast(graph, descends ? graph_unary(graph, &operation_negate, values) : values,
                      type);
}
