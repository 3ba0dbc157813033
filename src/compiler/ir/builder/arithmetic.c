#include "compiler/ir/builder/arithmetic.h"

#include "compiler/ir/builder/complex.h"
#include "compiler/ir/builder/view.h"

#include <math.h>

/* Up to here, multiplying is faster than pow and within its error bound. */
enum { LARGEST_MULTIPLIED_POWER = 8 };

clave_type builder_common_type(const Builder *builder, Node *const *nodes, size_t count)
{
    clave_type of_arrays = NO_TYPE, of_numbers = CLAVE_BOOL;
    bool is_complex = false;
    for (size_t i = 0; i < count; i++) {
        clave_type type = type_of_parts(nodes[i]->type);
        is_complex |= type_is_complex(nodes[i]->type);
        if (!node_is_number(nodes[i]) && !node_is_complex_number(nodes[i]))
            of_arrays = type_promote(of_arrays == NO_TYPE ? type : of_arrays, type,
                                     builder->graph->default_float);
        else if (type_info[type].kind > type_info[of_numbers].kind)
            of_numbers = type;
    }
    bool numbers_decide = of_arrays == NO_TYPE || of_arrays == CLAVE_BOOL ||
                          (type_is_float(of_numbers) && !type_is_float(of_arrays));
    clave_type type = numbers_decide ? of_numbers : of_arrays;
    return is_complex ? type_complex_of(type) : type;
}

clave_type builder_float_type(const Builder *builder, const Node *node)
{
    return type_is_float(node->type) ? type_info[node->type].computes_as
                                     : builder->graph->default_float;
}

Node *builder_cast(Builder *builder, Node *node, clave_type type)
{
    if (node_is_complex(node) || type_is_complex(type))
        return complex_cast(builder, node, type);
    if (node->type == type && !node_is_number(node))
        return node;
    /* The host converts numbers, so that f32([0.1]) needs no double on the device. */
    clave_type plain = type_info[type].computes_as;
    if (node_is_number(node)) {
        node = builder_add(builder,
                           (Node){NODE_CONSTANT, plain, .operands = &node, .operand_count = 1});
    } else if (node->kind == NODE_TABLE && node->type == CLAVE_F64 && type_is_float(type)) {
        Node table = *node;
        table.type = plain;
        node = builder_add(builder, table);
    }
    if (node->type == type)
        return node;
    return builder_add(builder,
                       (Node){NODE_CAST, type, node->shape, .operands = &node, .operand_count = 1});
}

Node *builder_convert(Builder *builder, Node *node, clave_type type)
{
    if (node_is_number(node) && type_is_integer(type) && !builder_fits(builder, node, type))
        BUILDER_FAIL(builder,
                     "%s is out of range for %s; cast the array to a wider type, such as %s",
                     number_text(node->number).text, type_info[type].name,
                     number_fits(node->number, CLAVE_I64) ? "i64(a)" : "f64(a)");
    return builder_cast(builder, node, type);
}

Node *builder_array(Builder *builder, Node *node)
{
    return builder_convert(builder, node, node->type);
}

Node *builder_fill(Builder *builder, Node *value, clave_type type, const Shape *shape)
{
    return builder_broadcast(builder, builder_convert(builder, value, type), shape);
}

Node *builder_truth(Builder *builder, Node *node)
{
    if (node->type == CLAVE_BOOL)
        return node;
    return builder_binary(builder, &operation_not_equal, node,
                          builder_literal(builder, number_integer(0)));
}

static bool are_numbers(Node *const *nodes, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (!node_is_number(nodes[i]))
            return false;
    }
    return true;
}

static Node *add_applied(Builder *builder, const Operation *operation, Node **operands,
                         clave_type type)
{
    Shape shape = builder_broadcast_together(builder, operands, operation->arity);
    return builder_add(builder, (Node){NODE_APPLY, type, shape, operands, operation->arity,
                                       .operation = operation});
}

static Node *apply_in_common_type(Builder *builder, const Operation *operation,
                                  Node *const *operands, size_t count)
{
    clave_type type = builder_common_type(builder, operands, count);
    if (type_is_complex(type))
        return complex_apply(builder, operation, operands);
    bool is_on_host = are_numbers(operands, count);
    if (operation->needs_float && !type_is_float(type))
        type = builder->graph->default_float;
    if (type == CLAVE_BOOL && (operation->widens_bool || is_on_host))
        type = CLAVE_I8;
    if (!operation->code[type_info[type].kind].text)
        BUILDER_FAIL(builder, "%s does not work on %s values; %s", operation->name,
                     type_info[type].name,
                     type == CLAVE_BOOL ? "use 'not' or xor(), or cast them with i32()"
                                        : "for conditions use and, or and not, or cast with i64()");
    if (is_on_host)
        return builder_compute(builder, operation, operands);
    Node *converted[MAX_OPERANDS];
    for (size_t i = 0; i < count; i++)
        converted[i] = builder_convert(builder, operands[i], type);
    return add_applied(builder, operation, converted, operation->gives_bool ? CLAVE_BOOL : type);
}

/* Integers compare by value, even where no one type holds them both. */
static Node *compare_integers(Builder *builder, const Operation *operation, Node *const *operands)
{
    Node *sides[2] = {operands[0], operands[1]};
    for (size_t i = 0; i < 2; i++) {
        if (node_is_number(sides[i]) && !node_is_number(sides[1 - i]) &&
            !builder_fits(builder, sides[i], sides[1 - i]->type))
            sides[i] = builder_array(builder, sides[i]);
    }
    if (!type_is_float(builder_common_type(builder, sides, 2)))
        return apply_in_common_type(builder, operation, sides, 2);
    size_t signed_side = sides[0]->type == CLAVE_U64;
    Node *zero = builder_literal(builder, number_integer(0));
    Node *is_negative = builder_binary(builder, &operation_less, sides[signed_side], zero);
    Node *signs[2] = {zero, zero};
    signs[signed_side] = builder_literal(builder, number_integer(-1));
    sides[signed_side] = builder_cast(builder, sides[signed_side], CLAVE_U64);
    return builder_select(builder, is_negative, builder_compute(builder, operation, signs),
                          apply_in_common_type(builder, operation, sides, 2));
}

Node *builder_unary(Builder *builder, const Operation *operation, Node *a)
{
    return apply_in_common_type(builder, operation, &a, 1);
}

static Number multiply_add(const Number *operands)
{
    return number_float(fma(operands[0].real, operands[1].real, operands[2].real));
}

Node *builder_multiply_add(Builder *builder, Node *a, Node *b, Node *c)
{
    static const Operation fused = {"*", 3, FOR_FLOATS("fma($0, $1, $2)"), .needs_float = true,
                                    .on_numbers = multiply_add};
    return apply_in_common_type(builder, &fused, (Node *[]){a, b, c}, 3);
}

Node *builder_binary(Builder *builder, const Operation *operation, Node *a, Node *b)
{
    Node *operands[] = {a, b};
    if (operation->gives_bool && type_is_integer(a->type) && type_is_integer(b->type))
        return compare_integers(builder, operation, operands);
    return apply_in_common_type(builder, operation, operands, 2);
}

Node *builder_select(Builder *builder, Node *condition, Node *a, Node *b)
{
    Node *operands[] = {builder_truth(builder, condition), a, b};
    if (node_is_complex(a) || node_is_complex(b))
        return complex_apply(builder, &operation_select, operands);
    if (are_numbers(operands, 3))
        return builder_compute(builder, &operation_select, operands);
    bool keeps_storage_type = a->type == b->type && !are_numbers(operands + 1, 2);
    clave_type type = keeps_storage_type ? a->type : builder_common_type(builder, operands + 1, 2);
    operands[0] = builder_array(builder, operands[0]);
    operands[1] = builder_convert(builder, a, type);
    operands[2] = builder_convert(builder, b, type);
    return add_applied(builder, &operation_select, operands, type);
}

Node *builder_require(Builder *builder, Node *value, Node *condition, const char *deferred_error)
{
    /* Only an integer can carry a fault. */
    if (type_info[value->type].kind >= KIND_FLOAT) {
        Node *one = builder_cast(builder, builder_literal(builder, number_integer(1)), CLAVE_I32);
        return builder_binary(builder, &operation_multiply, value,
                              builder_require(builder, one, condition, deferred_error));
    }
    Node *operands[] = {value, condition};
    Shape shape = builder_broadcast_together(builder, operands, 2);
    return builder_add(builder, (Node){NODE_REQUIRE, value->type, shape, operands, 2,
                                       .deferred_error = deferred_error});
}

bool builder_holds(Builder *builder, Node *number, const Operation *comparison, double other)
{
    Node *answer =
        builder_binary(builder, comparison, number, builder_literal(builder, number_float(other)));
    return builder_guard(builder, answer).magnitude != 0;
}

static Node *multiply_out(Builder *builder, Node *base, int exponent)
{
    if (exponent == 1)
        return base;
    Node *root = multiply_out(builder, base, exponent / 2);
    Node *square = builder_binary(builder, &operation_multiply, root, root);
    return exponent % 2 ? builder_binary(builder, &operation_multiply, square, base) : square;
}

/* As of a squared distance. It takes back what the root has rounded away, to be as exact as pow. */
static const Operation cubed_root = {
    "** 1.5", 1, FOR_FLOATS("cubed_root_$T($0)", "compiler/codegen/kernels/cubed_root.cl"),
    .needs_float = true};

static Node *power_of_number(Builder *builder, Node *base, Node *exponent)
{
    clave_type type = builder_common_type(builder, (Node *[]){base, exponent}, 2);
    if (!type_is_float(type) && builder_holds(builder, exponent, &operation_less, 0))
        type = builder->graph->default_float;
    base = builder_cast(builder, base, type == CLAVE_BOOL ? CLAVE_I8 : type);
    /* One kernel must serve every round of a loop. */
    if (exponent->follows_round)
        return builder_binary(builder, &operation_power, base, exponent);
    for (int whole = 1; whole <= LARGEST_MULTIPLIED_POWER; whole++) {
        if (builder_holds(builder, exponent, &operation_equal, whole))
            return multiply_out(builder, base, whole);
    }
    if (builder_holds(builder, exponent, &operation_equal, 0.5))
        return builder_unary(builder, &operation_sqrt, base);
    if (builder_holds(builder, exponent, &operation_equal, 1.5))
        return builder_unary(builder, &cubed_root, base);
    if (builder_holds(builder, exponent, &operation_equal, -1))
        return builder_binary(builder, &operation_divide,
                              builder_literal(builder, number_integer(1)), base);
    return builder_binary(builder, &operation_power, base, exponent);
}

Node *builder_power(Builder *builder, Node *base, Node *exponent)
{
    if (node_is_number(exponent) && !node_is_number(base))
        return power_of_number(builder, base, exponent);
    clave_type type = builder_common_type(builder, (Node *[]){base, exponent}, 2);
    if (!node_is_number(exponent) && type_info[exponent->type].kind == KIND_SIGNED &&
        !type_is_float(type)) {
        Node *zero = builder_literal(builder, number_integer(0));
        exponent = builder_require(
            builder, exponent, builder_binary(builder, &operation_less_equal, zero, exponent),
            "an integer cannot be raised to the negative power {}; make the base a float");
    }
    return builder_binary(builder, &operation_power, base, exponent);
}
