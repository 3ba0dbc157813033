#include "compiler/ir/builder/doubles.h"

#include "compiler/ir/builder/arithmetic.h"

#define HELPERS "compiler/codegen/kernels/doubles.cl"

static Node *apply(Builder *builder, const Operation *conversion, Node *node, clave_type type)
{
    return builder_add(builder,
                       (Node){NODE_APPLY, type, node->shape, &node, 1, .operation = conversion});
}

Node *builder_from_double_bits(Builder *builder, Node *bits)
{
    static const Operation narrow = {"f32", 1,
                                     FOR_KIND(KIND_UNSIGNED, "from_double_$T_$R($0)", HELPERS)};
    return apply(builder, &narrow, bits, CLAVE_F32);
}

Node *builder_to_double_bits(Builder *builder, Node *value)
{
    /* A helper's name has the result's type only where that differs from the operand's. */
    static const Operation widen = {"f64", 1, FOR_FLOATS("to_double_$T_$R($0)", HELPERS),
                                    FOR_KIND(KIND_SIGNED, "to_double_$T_$R($0)", HELPERS),
                                    FOR_KIND(KIND_UNSIGNED, "to_double_$T($0)", HELPERS)};
    clave_type type = type_is_float(value->type) ? CLAVE_F32
                      : value->type == CLAVE_U64 ? CLAVE_U64
                                                 : CLAVE_I64;
    return apply(builder, &widen, builder_cast(builder, value, type), CLAVE_U64);
}
