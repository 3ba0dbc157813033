#include "compiler/ir/builder/arithmetic.h"

#include "compiler/ir/builder/view.h"

/* Up to here, multiplying is faster than pow and within its error bound. */
enum { LARGEST_MULTIPLIED_POWER = 8 };

clave_type graph_common_type(const Graph *graph, Node *const *nodes, size_t count)
{
    clave_type of_arrays = NO_TYPE, of_numbers = CLAVE_BOOL;
    for (size_t i = 0; i < count; i++) {
        clave_type type = nodes[i]->type;
        if (!node_is_number(nodes[i]))
            of_arrays =
                type_promote(of_arrays == NO_TYPE ? type : of_arrays, type, graph->default_float);
        else if (type_info[type].kind > type_info[of_numbers].kind)
            of_numbers = type;
    }
    if (of_arrays == NO_TYPE || of_arrays == CLAVE_BOOL)
        return of_numbers;
    return type_is_float(of_numbers) && !type_is_float(of_arrays) ? of_numbers : of_arrays;
}

clave_type graph_float_type(const Graph *graph, const Node *node)
{
    return type_is_float(node->type) ? type_info[node->type].computes_as : graph->default_float;
}

Node *graph_cast(Graph *graph, Node *node, clave_type type)
{
    if (node->type == type && !node_is_number(node))
        return node;
    /* The host converts numbers, so that f32([0.1]) needs no double on the device. */
    clave_type plain = type_info[type].computes_as;
    if (node_is_number(node)) {
        node =
            graph_add(graph, (Node){NODE_CONSTANT, plain, .operands = &node, .operand_count = 1});
    } else if (node->kind == NODE_TABLE && node->type == CLAVE_F64 && type_is_float(type)) {
        Node table = *node;
        table.type = plain;
        node = graph_add(graph, table);
    }
    if (node->type == type)
        return node;
    return graph_add(graph,
                     (Node){NODE_CAST, type, node->shape, .operands = &node, .operand_count = 1});
}

Node *graph_convert(Graph *graph, Node *node, clave_type type)
{
    if (node_is_number(node) && type_is_integer(type) && !graph_fits(graph, node, type))
        GRAPH_FAIL(graph, "%s is out of range for %s; cast the array to a wider type, such as %s",
                   number_text(node->number).text, type_info[type].name,
                   number_fits(node->number, CLAVE_I64) ? "i64(a)" : "f64(a)");
    return graph_cast(graph, node, type);
}

Node *graph_array(Graph *graph, Node *node)
{
    return graph_convert(graph, node, node->type);
}

Node *graph_fill(Graph *graph, Node *value, clave_type type, const Shape *shape)
{
    return graph_broadcast(graph, graph_convert(graph, value, type), shape);
}

Node *graph_truth(Graph *graph, Node *node)
{
    if (node->type == CLAVE_BOOL)
        return node;
    return graph_binary(graph, &operation_not_equal, node, graph_literal(graph, number_integer(0)));
}

static bool are_numbers(Node *const *nodes, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (!node_is_number(nodes[i]))
            return false;
    }
    return true;
}

static Node *add_applied(Graph *graph, const Operation *operation, Node **operands, clave_type type)
{
    Shape shape = graph_broadcast_together(graph, operands, operation->arity);
    return graph_add(
        graph, (Node){NODE_APPLY, type, shape, operands, operation->arity, .operation = operation});
}

static Node *apply_in_common_type(Graph *graph, const Operation *operation, Node *const *operands,
                                  size_t count)
{
    clave_type type = graph_common_type(graph, operands, count);
    bool is_on_host = are_numbers(operands, count);
    if (operation->needs_float && !type_is_float(type))
        type = graph->default_float;
    if (type == CLAVE_BOOL && (operation->widens_bool || is_on_host))
        type = CLAVE_I8;
    if (!operation->code[type_info[type].kind].text)
        GRAPH_FAIL(graph, "%s does not work on %s values; %s", operation->name,
                   type_info[type].name,
                   type == CLAVE_BOOL ? "use 'not' or xor(), or cast them with i32()"
                                      : "for conditions use and, or and not, or cast with i64()");
    if (is_on_host)
        return graph_compute(graph, operation, operands);
    Node *converted[MOST_OPERANDS];
    for (size_t i = 0; i < count; i++)
        converted[i] = graph_convert(graph, operands[i], type);
    return add_applied(graph, operation, converted, operation->gives_bool ? CLAVE_BOOL : type);
}

/* Integers compare by value, even where no one type holds them both. */
static Node *compare_integers(Graph *graph, const Operation *operation, Node *const *operands)
{
    Node *sides[2] = {operands[0], operands[1]};
    for (size_t i = 0; i < 2; i++) {
        if (node_is_number(sides[i]) && !node_is_number(sides[1 - i]) &&
            !graph_fits(graph, sides[i], sides[1 - i]->type))
            sides[i] = graph_array(graph, sides[i]);
    }
    if (!type_is_float(graph_common_type(graph, sides, 2)))
        return apply_in_common_type(graph, operation, sides, 2);
    size_t signed_side = sides[0]->type == CLAVE_U64;
    Node *zero = graph_literal(graph, number_integer(0));
    Node *is_negative = graph_binary(graph, &operation_less, sides[signed_side], zero);
    Node *signs[2] = {zero, zero};
    signs[signed_side] = graph_literal(graph, number_integer(-1));
    sides[signed_side] = graph_cast(graph, sides[signed_side], CLAVE_U64);
    return graph_select(graph, is_negative, graph_compute(graph, operation, signs),
                        apply_in_common_type(graph, operation, sides, 2));
}

Node *graph_unary(Graph *graph, const Operation *operation, Node *a)
{
    return apply_in_common_type(graph, operation, &a, 1);
}

Node *graph_binary(Graph *graph, const Operation *operation, Node *a, Node *b)
{
    Node *operands[] = {a, b};
    if (operation->gives_bool && type_is_integer(a->type) && type_is_integer(b->type))
        return compare_integers(graph, operation, operands);
    return apply_in_common_type(graph, operation, operands, 2);
}

Node *graph_select(Graph *graph, Node *condition, Node *a, Node *b)
{
    Node *operands[] = {graph_truth(graph, condition), a, b};
    if (are_numbers(operands, 3))
        return graph_compute(graph, &operation_select, operands);
    bool keeps_storage_type = a->type == b->type && !are_numbers(operands + 1, 2);
    clave_type type = keeps_storage_type ? a->type : graph_common_type(graph, operands + 1, 2);
    operands[0] = graph_array(graph, operands[0]);
    operands[1] = graph_convert(graph, a, type);
    operands[2] = graph_convert(graph, b, type);
    return add_applied(graph, &operation_select, operands, type);
}

Node *graph_require(Graph *graph, Node *value, Node *condition, const char *complaint)
{
    Node *operands[] = {value, condition};
    Shape shape = graph_broadcast_together(graph, operands, 2);
    return graph_add(graph,
                     (Node){NODE_REQUIRE, value->type, shape, operands, 2, .complaint = complaint});
}

bool graph_holds(Graph *graph, Node *number, const Operation *comparison, double other)
{
    Node *answer =
        graph_binary(graph, comparison, number, graph_literal(graph, number_float(other)));
    return graph_pin(graph, answer).magnitude != 0;
}

static Node *multiply_out(Graph *graph, Node *base, int exponent)
{
    if (exponent == 1)
        return base;
    Node *root = multiply_out(graph, base, exponent / 2);
    Node *square = graph_binary(graph, &operation_multiply, root, root);
    return exponent % 2 ? graph_binary(graph, &operation_multiply, square, base) : square;
}

static Node *power_of_number(Graph *graph, Node *base, Node *exponent)
{
    clave_type type = graph_common_type(graph, (Node *[]){base, exponent}, 2);
    if (!type_is_float(type) && graph_holds(graph, exponent, &operation_less, 0))
        type = graph->default_float;
    base = graph_cast(graph, base, type == CLAVE_BOOL ? CLAVE_I8 : type);
    /* One kernel must serve every round of a loop. */
    if (exponent->follows_round)
        return graph_binary(graph, &operation_power, base, exponent);
    for (int whole = 1; whole <= LARGEST_MULTIPLIED_POWER; whole++) {
        if (graph_holds(graph, exponent, &operation_equal, whole))
            return multiply_out(graph, base, whole);
    }
    if (graph_holds(graph, exponent, &operation_equal, 0.5))
        return graph_unary(graph, &operation_sqrt, base);
    if (graph_holds(graph, exponent, &operation_equal, -1))
        return graph_binary(graph, &operation_divide, graph_literal(graph, number_integer(1)),
                            base);
    return graph_binary(graph, &operation_power, base, exponent);
}

Node *graph_power(Graph *graph, Node *base, Node *exponent)
{
    if (node_is_number(exponent) && !node_is_number(base))
        return power_of_number(graph, base, exponent);
    clave_type type = graph_common_type(graph, (Node *[]){base, exponent}, 2);
    if (!node_is_number(exponent) && type_info[exponent->type].kind == KIND_SIGNED &&
        !type_is_float(type)) {
        Node *zero = graph_literal(graph, number_integer(0));
        exponent = graph_require(
            graph, exponent, graph_binary(graph, &operation_less_equal, zero, exponent),
            "an integer cannot be raised to the negative power {}; make the base a float");
    }
    return graph_binary(graph, &operation_power, base, exponent);
}
