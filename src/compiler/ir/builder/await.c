#include "compiler/ir/builder/await.h"

static _Noreturn void pause_for(Builder *builder, Pause pause, Node *const *nodes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        LIST_PUSH(builder->arena, pause.nodes, nodes[i]);
    builder->graph->pause = pause;
    arena_abandon(builder->arena, CLAVE_OK);
}

/* The next intermediates, which stand for these nodes. */
static const Input *take_intermediates(Builder *builder, Node *const *nodes, size_t count,
                                       bool has_size)
{
    const Request *request = builder->request;
    if (builder->cannot_pause)
        arena_abandon(builder->arena, CLAVE_ERROR_FORMULA);
    if (builder->intermediate_count == request->intermediate_count)
        pause_for(builder, (Pause){.kept = builder->intermediate_count, has_size}, nodes, count);
    const Input *first = &request->inputs[request->input_count + builder->intermediate_count];
    builder->intermediate_count += count;
    return first;
}

int64_t builder_await(Builder *builder, Node *size, Node **arrays, size_t count)
{
    Node **nodes = ARENA_NEW(builder->arena, Node *, 1 + count);
    builder->graph->computes_twice = true;
    nodes[0] = size;
    for (size_t i = 0; i < count; i++)
        nodes[1 + i] = arrays[i];

    void **known = map_place(&builder->awaited, nodes, (1 + count) * sizeof(Node *));
    if (!*known)
        *known = (void *)take_intermediates(builder, nodes, 1 + count, true);
    const Input *intermediates = *known;
    for (size_t i = 0; i < count; i++)
        arrays[i] = builder_input(builder, &intermediates[1 + i]);
    return (int64_t)builder_guard(builder, builder_input(builder, intermediates)).magnitude;
}

void builder_break(Builder *builder, Node **nodes, size_t count)
{
    const Input *intermediates = take_intermediates(builder, nodes, count, false);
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

void builder_break_again(Builder *builder, size_t first, Node *const *nodes, size_t count)
{
    pause_for(builder, (Pause){.kept = first}, nodes, count);
}
