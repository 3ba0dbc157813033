#include "compiler/ir/builder/await.h"

#include "compiler/frontend/checker.h"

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
    Checker *checker = graph->checker;
    const Request *request = checker->request;
    if (checker->cannot_pause)
        arena_abandon(graph->arena, CLAVE_ERROR_FORMULA);
    if (checker->carried_count == request->carried_count)
        pause_for(graph, (Pause){.kept = checker->carried_count, has_size}, nodes, count);
    const Input *first = &request->inputs[request->input_count + checker->carried_count];
    checker->carried_count += count;
    return first;
}

int64_t graph_await(Graph *graph, Node *size, Node **arrays, size_t count)
{
    Checker *checker = graph->checker;
    Node **nodes = ARENA_NEW(graph->arena, Node *, 1 + count);
    graph->computes_twice = true;
    nodes[0] = size;
    for (size_t i = 0; i < count; i++)
        nodes[1 + i] = arrays[i];

    void **known = map_place(&checker->carried, nodes, (1 + count) * sizeof(Node *));
    if (!*known)
        *known = (void *)take_carried(graph, nodes, 1 + count, true);
    const Input *carried = *known;
    for (size_t i = 0; i < count; i++)
        arrays[i] = checker_input(checker, &carried[1 + i]).node;
    return (int64_t)graph_pin(graph, checker_input(checker, carried).node).magnitude;
}

void graph_carry(Graph *graph, Node **nodes, size_t count)
{
    const Input *carried = take_carried(graph, nodes, count, false);
    for (size_t i = 0; i < count; i++) {
        nodes[i] = carried[i].kind == INPUT_OFFERED
                       ? NULL
                       : checker_input(graph->checker, &carried[i]).node;
    }
}

size_t graph_carried_count(const Graph *graph)
{
    return graph->checker->carried_count;
}

void graph_carry_again(Graph *graph, size_t first, Node *const *nodes, size_t count)
{
    pause_for(graph, (Pause){.kept = first}, nodes, count);
}
