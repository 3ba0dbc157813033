#include "compiler/ir/builder/await.h"

void builder_break_again(Builder *builder, Pause pause, Node *const *nodes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        LIST_PUSH(builder->arena, pause.nodes, nodes[i]);
    builder->graph->pause = pause;
    arena_abandon(builder->arena, CLAVE_OK);
}

/* The next intermediates, which stand for these nodes. */
static const Input *take_intermediates(Builder *builder, Pause pause, Node *const *nodes,
                                       size_t count)
{
    const Request *request = builder->request;
    if (builder->cannot_pause)
        arena_abandon(builder->arena, CLAVE_ERROR_FORMULA);
    pause.kept = builder->intermediate_count;
    if (pause.kept == request->intermediate_count)
        builder_break_again(builder, pause, nodes, count);
    const Input *first = &request->inputs[request->input_count + builder->intermediate_count];
    builder->intermediate_count += count;
    return first;
}

static Node *await(Builder *builder, Node *size, Node **arrays, size_t count)
{
    Node **nodes = ARENA_NEW(builder->arena, Node *, 1 + count);
    builder->graph->computes_twice = true;
    nodes[0] = size;
    for (size_t i = 0; i < count; i++)
        nodes[1 + i] = arrays[i];

    void **known = map_place(&builder->awaited, nodes, (1 + count) * sizeof(Node *));
    if (!*known)
        *known = (void *)take_intermediates(builder, (Pause){.has_size = true}, nodes, 1 + count);
    const Input *intermediates = *known;
    for (size_t i = 0; i < count; i++)
        arrays[i] = builder_input(builder, &intermediates[1 + i]);
    return builder_input(builder, intermediates);
}

int64_t builder_await(Builder *builder, Node *size, Node **arrays, size_t count)
{
    return (int64_t)builder_guard(builder, await(builder, size, arrays, count)).magnitude;
}

Node *builder_await_number(Builder *builder, Node *value)
{
    return await(builder, value, NULL, 0);
}

void builder_break(Builder *builder, Pause pause, Node **nodes, size_t count)
{
    const Input *intermediates = take_intermediates(builder, pause, nodes, count);
    for (size_t i = 0; i < count; i++) {
        nodes[i] = intermediates[i].kind == INPUT_OFFERED
                       ? NULL
                       : builder_input(builder, &intermediates[i]);
    }
}

size_t builder_intermediate_count(const Builder *builder)
{
    return builder->intermediate_count;
}
