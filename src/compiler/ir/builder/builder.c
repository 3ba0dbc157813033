#include "compiler/ir/builder/builder.h"

#include "compiler/ir/builder/complex.h"
#include "compiler/ir/builder/doubles.h"

#include <string.h>

enum { MAX_NODES = 1 << 19 };

void builder_start(Builder *builder, Graph *graph, Arena *arena, Catalogue catalogue,
                   const Request *request)
{
    *graph = (Graph){arena, request->prefers_f32 ? CLAVE_F32 : CLAVE_F64};
    *builder = (Builder){graph, arena, request, catalogue};
    builder->known_nodes.arena = builder->known_parts.arena = builder->known_tables.arena =
        builder->awaited.arena = arena;
}

const void *builder_intern(Builder *builder, const void *part, size_t bytes)
{
    if (!part || !bytes)
        return NULL;
    void **known = map_place(&builder->known_parts, part, bytes);
    if (!*known)
        *known = memcpy(arena_allocate(builder->arena, 1, bytes), part, bytes);
    return *known;
}

static bool involves_complex(const Node *node)
{
    bool does = type_is_complex(node->type) && !node_is_complex(node);
    for (size_t i = 0; i < node->operand_count; i++)
        does |= node_is_complex(node->operands[i]);
    return does;
}

Node *builder_add(Builder *builder, Node node)
{
    if (involves_complex(&node))
        return complex_add_node(builder, node);
    if (shape_is_too_large(&node.shape))
        BUILDER_FAIL(builder, "an array of shape %s is past the limit of 2^59 elements",
                     shape_text(&node.shape).text);
    node.operands = builder_intern(builder, node.operands, node.operand_count * sizeof(Node *));
    node.mapping = builder_intern(builder, node.mapping, sizeof(Mapping));
    void **known = map_place(&builder->known_nodes, &node, offsetof(Node, id));
    if (*known)
        return *known;
    if (builder->graph->nodes.count == MAX_NODES)
        BUILDER_FAIL(builder, "the formula is past the limit of %d operations; split it up",
                     MAX_NODES);
    Node *added = *known = ARENA_NEW(builder->arena, Node, 1);
    *added = node;
    added->id = builder->graph->nodes.count;
    added->span = builder->span;
    added->update = NULL;
    for (size_t i = 0; node.kind == NODE_NUMBER && i < node.operand_count; i++) {
        added->follows_round |= node.operands[i]->follows_round;
        added->changes_in_kernel |= node.operands[i]->changes_in_kernel;
    }
    LIST_PUSH(builder->arena, builder->graph->nodes, added);
    if (node.kind == NODE_NUMBER && (node.operation || node.input != NO_INPUT))
        LIST_PUSH(builder->arena, builder->graph->changing_numbers, added);
    return added;
}

static Node number_node(const Builder *builder, Number number, bool is_variable)
{
    return (Node){.kind = NODE_NUMBER,
                  .type = graph_number_type(builder->graph, number),
                  .input = NO_INPUT,
                  .is_variable = is_variable,
                  .number = number};
}

Node *builder_literal(Builder *builder, Number number)
{
    return builder_add(builder, number_node(builder, number, false));
}

Node *builder_variable(Builder *builder, Number number)
{
    return builder_add(builder, number_node(builder, number, true));
}

Node *builder_size(Builder *builder, int64_t size)
{
    return builder_variable(builder, number_integer(size));
}

Node *builder_number_input(Builder *builder, int64_t input, Number number)
{
    Node node = number_node(builder, number, true);
    node.input = input;
    return builder_add(builder, node);
}

Node *builder_input(Builder *builder, const Input *input)
{
    int64_t index = input - builder->request->inputs;
    if (input->kind == INPUT_NUMBER)
        return builder_number_input(builder, index, input->number);
    Node *node = builder_add(
        builder, (Node){NODE_INPUT, input->layout->type, input->layout->shape, .input = index});
    node = input->is_double_bits ? builder_from_double_bits(builder, node) : node;
    return input->is_complex ? complex_from_interleaved(builder, node) : node;
}

static Number same_number(const Number *operands)
{
    return operands[0];
}

Node *builder_changing(Builder *builder, Node *number)
{
    static const Operation unchanged = {"carry", 1, .on_numbers = same_number};
    Node node = number_node(builder, number->number, true);
    node.operation = &unchanged;
    node.operands = &number;
    node.operand_count = 1;
    node.variant = (int64_t)builder->graph->nodes.count;
    node.follows_round = true;
    return builder_add(builder, node);
}

Node *builder_compute(Builder *builder, const Operation *operation, Node *const *numbers)
{
    bool is_variable = false;
    for (size_t i = 0; i < operation->arity; i++)
        is_variable |= numbers[i]->is_variable != 0;
    Node node = number_node(builder, numbers_compute(operation, numbers), is_variable);
    if (is_variable) {
        node.operation = operation;
        node.operands = numbers;
        node.operand_count = operation->arity;
    }
    return builder_add(builder, node);
}

static void add_guard(Builder *builder, const Node *number, clave_type fits)
{
    if (number->operation || number->input != NO_INPUT)
        LIST_PUSH(builder->arena, builder->graph->guards, (Guard){number, fits, number->number});
}

Number builder_guard(Builder *builder, const Node *number)
{
    add_guard(builder, number, NO_TYPE);
    return number->number;
}

bool builder_fits(Builder *builder, const Node *number, clave_type type)
{
    bool fits = number_fits(number->number, type);
    add_guard(builder, number, fits ? type : NO_TYPE);
    return fits;
}
