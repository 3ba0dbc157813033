#include "compiler/ir/graph.h"

void graph_mark_sources(const Graph *graph, bool *marks)
{
    for (size_t id = graph->nodes.count; id--;) {
        const Node *node = graph->nodes.items[id];
        for (size_t i = 0; marks[id] && i < node->operand_count; i++)
            marks[node->operands[i]->id] = true;
    }
}

clave_type graph_number_type(const Graph *graph, Number number)
{
    return number.kind == KIND_BOOL                               ? CLAVE_BOOL
           : number.kind == KIND_FLOAT                            ? graph->default_float
           : number.is_negative || number_fits(number, CLAVE_I64) ? CLAVE_I64
                                                                  : CLAVE_U64;
}

Number numbers_compute(const Operation *operation, Node *const *numbers)
{
    Number operands[MAX_OPERANDS] = {{0}};
    for (size_t i = 0; i < operation->arity; i++)
        operands[i] = numbers[i]->number;
    return operation_on_host(operation, operands);
}

bool number_can_become(const Graph *graph, const Node *node, Number number)
{
    return number.kind == node->number.kind && graph_number_type(graph, number) == node->type;
}

bool guard_holds(const Guard *guard, Number now)
{
    return guard->fits == NO_TYPE ? number_identical(now, guard->value)
                                  : number_fits(now, guard->fits);
}

bool graph_renew_numbers(Graph *graph, Number (*input)(const void *state, int64_t index),
                         const void *state)
{
    for (size_t i = 0; i < graph->changing_numbers.count; i++) {
        Node *node = graph->changing_numbers.items[i];
        Number number = node->operation ? numbers_compute(node->operation, node->operands)
                                        : input(state, node->input);
        if (!number_can_become(graph, node, number))
            return false;
        node->number = number;
    }
    for (size_t i = 0; i < graph->guards.count; i++) {
        const Guard *guard = &graph->guards.items[i];
        if (!guard_holds(guard, guard->number->number))
            return false;
    }
    return true;
}
