#include "compiler/ir/graph.h"

#include <string.h>

enum { MOST_NODES = 1 << 19 };

void graph_start(Graph *graph, Arena *arena, Catalogue catalogue, const Request *request)
{
    *graph = (Graph){.arena = arena,
                     .default_float = request->prefers_f32 ? CLAVE_F32 : CLAVE_F64,
                     .request = request,
                     .catalogue = catalogue};
    graph->known_nodes.arena = graph->known_parts.arena = graph->awaited.arena = arena;
}

const void *graph_intern(Graph *graph, const void *part, size_t bytes)
{
    if (!part || !bytes)
        return NULL;
    void **known = map_place(&graph->known_parts, part, bytes);
    if (!*known)
        *known = memcpy(arena_allocate(graph->arena, 1, bytes), part, bytes);
    return *known;
}

Node *graph_add(Graph *graph, Node node)
{
    if (shape_is_too_large(&node.shape))
        GRAPH_FAIL(graph, "an array of shape %s is past the limit of 2^59 elements",
                   shape_text(&node.shape).text);
    node.operands = graph_intern(graph, node.operands, node.operand_count * sizeof(Node *));
    node.mapping = graph_intern(graph, node.mapping, sizeof(Mapping));
    void **known = map_place(&graph->known_nodes, &node, offsetof(Node, id));
    if (*known)
        return *known;
    if (graph->nodes.count == MOST_NODES)
        GRAPH_FAIL(graph, "the formula is past the limit of %d operations; split it up",
                   MOST_NODES);
    Node *added = *known = ARENA_NEW(graph->arena, Node, 1);
    *added = node;
    added->id = graph->nodes.count;
    added->place = graph->place;
    for (size_t i = 0; node.kind == NODE_NUMBER && i < node.operand_count; i++)
        added->follows_round |= node.operands[i]->follows_round;
    LIST_PUSH(graph->arena, graph->nodes, added);
    if (node.kind == NODE_NUMBER && (node.operation || node.input != NO_INPUT))
        LIST_PUSH(graph->arena, graph->changing_numbers, added);
    return added;
}

static Node number_node(const Graph *graph, Number number, bool is_variable)
{
    clave_type type = number.kind == KIND_BOOL                               ? CLAVE_BOOL
                      : number.kind == KIND_FLOAT                            ? graph->default_float
                      : number.is_negative || number_fits(number, CLAVE_I64) ? CLAVE_I64
                                                                             : CLAVE_U64;
    return (Node){.kind = NODE_NUMBER,
                  .type = type,
                  .input = NO_INPUT,
                  .is_variable = is_variable,
                  .number = number};
}

Node *graph_literal(Graph *graph, Number number)
{
    return graph_add(graph, number_node(graph, number, false));
}

Node *graph_variable(Graph *graph, Number number)
{
    return graph_add(graph, number_node(graph, number, true));
}

Node *graph_size(Graph *graph, int64_t size)
{
    return graph_variable(graph, number_integer(size));
}

Node *graph_number_input(Graph *graph, int64_t input, Number number)
{
    Node node = number_node(graph, number, true);
    node.input = input;
    return graph_add(graph, node);
}

Node *graph_input(Graph *graph, const Input *input)
{
    int64_t index = input - graph->request->inputs;
    if (input->kind == INPUT_NUMBER)
        return graph_number_input(graph, index, input->number);
    return graph_add(graph,
                     (Node){NODE_INPUT, input->layout->type, input->layout->shape, .input = index});
}

static Number same_number(const Number *operands)
{
    return operands[0];
}

Node *graph_changing(Graph *graph, Node *number)
{
    static const Operation unchanged = {"carry", 1, .on_numbers = same_number};
    Node node = number_node(graph, number->number, true);
    node.operation = &unchanged;
    node.operands = &number;
    node.operand_count = 1;
    node.variant = (int64_t)graph->nodes.count;
    node.follows_round = true;
    return graph_add(graph, node);
}

static Number compute(const Operation *operation, Node *const *numbers)
{
    Number operands[MOST_OPERANDS] = {{0}};
    for (size_t i = 0; i < operation->arity; i++)
        operands[i] = numbers[i]->number;
    return operation_on_host(operation, operands);
}

Node *graph_compute(Graph *graph, const Operation *operation, Node *const *numbers)
{
    bool is_variable = false;
    for (size_t i = 0; i < operation->arity; i++)
        is_variable |= numbers[i]->is_variable != 0;
    Node node = number_node(graph, compute(operation, numbers), is_variable);
    if (is_variable) {
        node.operation = operation;
        node.operands = numbers;
        node.operand_count = operation->arity;
    }
    return graph_add(graph, node);
}

static void assume(Graph *graph, const Node *number, clave_type fits)
{
    if (number->operation || number->input != NO_INPUT)
        LIST_PUSH(graph->arena, graph->assumptions, (Assumption){number, fits, number->number});
}

Number graph_pin(Graph *graph, const Node *number)
{
    assume(graph, number, NO_TYPE);
    return number->number;
}

bool graph_fits(Graph *graph, const Node *number, clave_type type)
{
    bool fits = number_fits(number->number, type);
    assume(graph, number, fits ? type : NO_TYPE);
    return fits;
}

bool number_can_become(const Graph *graph, const Node *node, Number number)
{
    return number.kind == node->number.kind && number_node(graph, number, true).type == node->type;
}

bool assumption_holds(const Assumption *assumption, Number now)
{
    return assumption->fits == NO_TYPE ? number_identical(now, assumption->value)
                                       : number_fits(now, assumption->fits);
}

bool graph_renew_numbers(Graph *graph, Number (*input)(const void *state, int64_t index),
                         const void *state)
{
    for (size_t i = 0; i < graph->changing_numbers.count; i++) {
        Node *node = graph->changing_numbers.items[i];
        Number number =
            node->operation ? compute(node->operation, node->operands) : input(state, node->input);
        if (!number_can_become(graph, node, number))
            return false;
        node->number = number;
    }
    for (size_t i = 0; i < graph->assumptions.count; i++) {
        const Assumption *assumption = &graph->assumptions.items[i];
        if (!assumption_holds(assumption, assumption->number->number))
            return false;
    }
    return true;
}
