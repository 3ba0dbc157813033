#include "compiler/frontend/operators.h"

#include "compiler/frontend/function.h"
#include "compiler/ir/builder/absence.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/complex.h"

static const Operation *const plain_operators[TOKEN_KIND_COUNT] = {
    [TOKEN_LESS] = &operation_less,
    [TOKEN_LESS_EQUAL] = &operation_less_equal,
    [TOKEN_EQUAL] = &operation_equal,
    [TOKEN_NOT_EQUAL] = &operation_not_equal,
    [TOKEN_BAR] = &operation_or,
    [TOKEN_AMPERSAND] = &operation_and,
    [TOKEN_SHIFT_LEFT] = &operation_shift_left,
    [TOKEN_SHIFT_RIGHT] = &operation_shift_right,
    [TOKEN_PLUS] = &operation_add,
    [TOKEN_MINUS] = &operation_subtract,
    [TOKEN_STAR] = &operation_multiply,
    [TOKEN_TWO_SLASHES] = &operation_floor_divide,
    [TOKEN_PERCENT] = &operation_remainder,
};

Node *operator_unary(Builder *builder, TokenKind symbol, Node *a)
{
    if (symbol == TOKEN_PLUS)
        return a;
    if (symbol == TOKEN_MINUS)
        return builder_unary(builder, &operation_negate, a);
    return builder_unary(builder, &operation_invert,
                         symbol == TOKEN_NOT ? builder_truth(builder, a) : a);
}

static bool is_integer_array(const Node *node)
{
    return !node_is_number(node) && type_info[node->type].kind < KIND_FLOAT;
}

static Node *call(Builder *builder, const char *name, Node *a, Node *b)
{
    return function_call(builder, function_find(builder->catalogue, name),
                         (Argument[]){{value_of(a)}, {value_of(b)}}, 2)
        .node;
}

static Node *power(Builder *builder, Node *a, Node *b)
{
    return node_is_complex(a) || node_is_complex(b) ? call(builder, "pow", a, b)
                                                    : builder_power(builder, a, b);
}

Node *operator_binary(Builder *builder, TokenKind symbol, Node *a, Node *b)
{
    switch (symbol) {
    case TOKEN_OR:
    case TOKEN_AND:
        a = builder_truth(builder, a);
        b = absence_excuse(builder, b, a, symbol == TOKEN_AND);
        return builder_binary(builder, symbol == TOKEN_OR ? &operation_or : &operation_and, a,
                              builder_truth(builder, b));
    case TOKEN_GREATER:
        return builder_binary(builder, &operation_less, b, a);
    case TOKEN_GREATER_EQUAL:
        return builder_binary(builder, &operation_less_equal, b, a);
    case TOKEN_CARET:
        if (is_integer_array(a) && is_integer_array(b))
            BUILDER_FAIL(builder, "^ between two integer arrays is ambiguous; write a ** b for a "
                                  "power, or xor(a, b) for the bits");
        return power(builder, a, b);
    case TOKEN_TWO_STARS:
        return power(builder, a, b);
    case TOKEN_AT:
        return call(builder, "matmul", a, b);
    case TOKEN_SLASH:
        return node_is_complex(b) ? call(builder, "divide", a, b)
                                  : builder_binary(builder, &operation_divide, a, b);
    default:
        return builder_binary(builder, plain_operators[symbol], a, b);
    }
}
