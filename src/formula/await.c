#include "formula/await.h"

#include "formula/checker.h"

static _Noreturn void pause_for(Graph *graph, Node *const *nodes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        LIST_PUSH(graph->arena, graph->awaited, nodes[i]);
    arena_abandon(graph->arena, CLAVE_OK);
}

int64_t graph_await(Graph *graph, Node *size, Node **arrays, size_t count)
{
    Checker *checker = graph->checker;
    const Request *request = checker->request;
    Node **nodes = ARENA_NEW(graph->arena, Node *, 1 + count);
    graph->computes_twice = true;
    nodes[0] = size;
    for (size_t i = 0; i < count; i++)
        nodes[1 + i] = arrays[i];

    void **known = map_place(&checker->carried, nodes, (1 + count) * sizeof(Node *));
    if (!*known) {
        if (checker->carried_count == request->carried_count)
            pause_for(graph, nodes, 1 + count);
        *known = (void *)&request->inputs[request->input_count + checker->carried_count];
        checker->carried_count += 1 + count;
    }
    const Input *carried = *known;
    for (size_t i = 0; i < count; i++)
        arrays[i] = checker_input(checker, &carried[1 + i]).node;
    return (int64_t)graph_pin(graph, checker_input(checker, carried).node).magnitude;
}
