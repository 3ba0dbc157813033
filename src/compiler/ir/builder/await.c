#include "compiler/ir/builder/await.h"

static _Noreturn void pause_for(Graph *graph, Pause pause, Node *const *nodes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        LIST_PUSH(graph->arena, pause.nodes, nodes[i]);
    graph->pause = pause;
    arena_abandon(graph->arena, CLAVE_OK);
}

/* The next carried inputs, which stand for these nodes. */
static const Input *take_carried(Graph *graph, Node *const *nodes, size_t count, bool has_size)
{
    const Request *request = graph->request;
    if (graph->cannot_pause)
        arena_abandon(graph->arena, CLAVE_ERROR_FORMULA);
    if (graph->carried_count == request->carried_count)
        pause_for(graph, (Pause){.kept = graph->carried_count, has_size}, nodes, count);
    const Input *first = &request->inputs[request->input_count + graph->carried_count];
    graph->carried_count += count;
    return first;
}

int64_t graph_await(Graph *graph, Node *size, Node **arrays, size_t count)
{
    Node **nodes = ARENA_NEW(graph->arena, Node *, 1 + count);
    graph->computes_twice = true;
    nodes[0] = size;
    for (size_t i = 0; i < count; i++)
        nodes[1 + i] = arrays[i];

    void **known = map_place(&graph->awaited, nodes, (1 + count) * sizeof(Node *));
    if (!*known)
        *known = (void *)take_carried(graph, nodes, 1 + count, true);
    const Input *carried = *known;
    for (size_t i = 0; i < count; i++)
        arrays[i] = graph_input(graph, &carried[1 + i]);
    return (int64_t)graph_pin(graph, graph_input(graph, carried)).magnitude;
}

void graph_carry(Graph *graph, Node **nodes, size_t count)
{
    const Input *carried = take_carried(graph, nodes, count, false);
    for (size_t i = 0; i < count; i++) {
        nodes[i] = carried[i].kind == INPUT_OFFERED ? NULL : graph_input(graph, &carried[i]);
    }
}

size_t graph_carried_count(const Graph *graph)
{
    return graph->carried_count;
}

void graph_carry_again(Graph *graph, size_t first, Node *const *nodes, size_t count)
{
    pause_for(graph, (Pause){.kept = first}, nodes, count);
}
