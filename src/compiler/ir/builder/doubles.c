#include "compiler/ir/builder/doubles.h"

#include "compiler/ir/builder/arithmetic.h"

#define HELPERS "compiler/codegen/kernels/doubles.cl"

static Node *apply(Graph *graph, const Operation *conversion, Node *node, clave_type type)
{
    return graph_add(graph,
                     (Node){NODE_APPLY, type, node->shape, &node, 1, .operation = conversion});
}

Node *graph_from_double_bits(Graph *graph, Node *bits)
{
    static const Operation narrow = {"f32", 1,
                                     FOR_KIND(KIND_UNSIGNED, "from_double_$T_$R($0)", HELPERS)};
    return apply(graph, &narrow, bits, CLAVE_F32);
}

Node *graph_to_double_bits(Graph *graph, Node *value)
{
    /* A helper's name has the result's type only where that differs from the operand's. */
    static const Operation widen = {"f64", 1, FOR_FLOATS("to_double_$T_$R($0)", HELPERS),
                                    FOR_KIND(KIND_SIGNED, "to_double_$T_$R($0)", HELPERS),
                                    FOR_KIND(KIND_UNSIGNED, "to_double_$T($0)", HELPERS)};
    clave_type type = type_is_float(value->type) ? CLAVE_F32
                      : value->type == CLAVE_U64 ? CLAVE_U64
                                                 : CLAVE_I64;
    return apply(graph, &widen, graph_cast(graph, value, type), CLAVE_U64);
}
