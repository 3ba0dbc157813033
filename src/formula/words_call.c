/* Calls of functions that take text. */
#include "formula/recipe.h"
#include "formula/words.h"

#include <string.h>

/* The arguments that may be text, with a copy of the items of any that is a sequence. */
static ValueList group_arguments(Call *call)
{
    Arena *arena = call->graph->arena;
    ValueList group = {0};
    for (size_t i = 0; TEXT_FIRST << i <= TEXT_THIRD; i++) {
        Value *argument = &call->arguments[i];
        if (!(call->function->text & TEXT_FIRST << i) || !value_is_given(argument))
            continue;
        size_t count;
        const Value *given = value_items(argument, &count);
        Value *items = argument;
        if (given != argument && count)
            argument->items = items =
                memcpy(ARENA_NEW(arena, Value, count), given, count * sizeof *given);
        for (size_t j = 0; j < count; j++)
            LIST_PUSH(arena, group, &items[j]);
    }
    return group;
}

/* A string by itself is more likely a name in the wrong quotes, and gets that error. */
static bool holds_text(Graph *graph, const ValueList *group)
{
    size_t strings = 0;
    for (size_t i = 0; i < group->count; i++) {
        const Categories *categories = group->items[i]->categories;
        for (size_t j = 0; categories && j < group->count; j++)
            words_check_is_text(graph, group->items[j], categories);
        if (categories)
            return true;
        strings += group->items[i]->kind == VALUE_STRING;
    }
    return strings > 1 && strings == group->count;
}

/* Moves the codes round, as roll does. */
static Node *rotate(Graph *graph, Node *codes, size_t first, const Categories *categories)
{
    return RECIPE(graph, "where(codes < first, codes + (count - first), codes - first)",
                  {"codes", codes}, {"first", graph_size(graph, (int64_t)first)},
                  {"count", graph_size(graph, (int64_t)categories->count)});
}

/* Of several results, only the first. */
static Value as_text(Graph *graph, Value result, const Categories *categories)
{
    if (result.kind == VALUE_NODE)
        return words_value(graph, result.node, categories);
    Value *items = ARENA_NEW(graph->arena, Value, result.count);
    result.items = memcpy(items, result.items, result.count * sizeof *items);
    items[0] = words_value(graph, items[0].node, categories);
    return result;
}

Value words_call(Call *call)
{
    Graph *graph = call->graph;
    const Function *function = call->function;
    ValueList group = group_arguments(call);
    if (!holds_text(graph, &group))
        return function->build(call);
    const Categories *categories = words_unify(graph, &group);
    if (function->text & (TEXT_LEAST | TEXT_GREATEST))
        words_check_have_order(graph, categories);
    /* Missing cells are skipped, so for the greatest they go first. */
    size_t missing = categories->count - categories->present_count;
    bool rotates = (function->text & TEXT_GREATEST) && missing > 0;
    for (size_t i = 0; rotates && i < group.count; i++)
        group.items[i]->node =
            rotate(graph, group.items[i]->node, categories->present_count, categories);
    Value result = function->build(call);
    if (!(function->text & TEXT_RESULT))
        return result;
    if (rotates)
        result.node = rotate(graph, result.node, missing, categories);
    return as_text(graph, result, categories);
}
