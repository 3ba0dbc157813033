/* Calls of functions that take text. */
#include "compiler/frontend/recipe.h"
#include "compiler/frontend/words.h"
#include "compiler/ir/builder/arithmetic.h"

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
    size_t strings = 0, numerals = 0;
    for (size_t i = 0; i < group->count; i++) {
        const Categories *categories = group->items[i]->categories;
        for (size_t j = 0; categories && categories->origin && j < group->count; j++)
            words_check_is_text(graph, group->items[j], categories);
        numerals += categories != NULL;
        strings += group->items[i]->kind == VALUE_STRING;
    }
    return (numerals || strings > 1) && numerals + strings == group->count;
}

/* Numbers that are known beforehand can join numerals as words. False if there are any others. */
static bool spell_numbers(Graph *graph, const ValueList *group)
{
    const char **words = ARENA_NEW(graph->arena, const char *, group->count);
    for (size_t i = 0; i < group->count; i++) {
        const Value *value = group->items[i];
        words[i] = numerals_spell(graph, value);
        if (!words[i] && value->kind != VALUE_TEXT && value->kind != VALUE_STRING)
            return false;
    }
    for (size_t i = 0; i < group->count; i++)
        if (words[i])
            *group->items[i] =
                (Value){VALUE_STRING, .string = words[i], .place = group->items[i]->place};
    return true;
}

/* No result could hold both exactly. */
static void refuse_long_integers(Graph *graph, const ValueList *group)
{
    for (size_t i = 0; i < group->count; i++) {
        const Value *value = group->items[i];
        if (value->kind == VALUE_NODE && !node_is_number(value->node) &&
            (value->node->type == CLAVE_I64 || value->node->type == CLAVE_U64))
            VALUE_FAIL(graph, value,
                       "these integers go with others that no type holds exactly, being too long "
                       "or having missing cells; cast those with i64(), u64() or f64()");
    }
}

/* Of numerals beside plain numbers: whether all have become words. If not, `build` takes them for
 * numbers, which are ranks if it only compares them and numbers would be rounded. */
static bool join_numerals(const Call *call, const ValueList *group)
{
    Graph *graph = call->graph;
    bool has_numerals = false, are_rounded = false;
    for (size_t i = 0; i < group->count; i++) {
        has_numerals |= value_has_numerals(group->items[i]);
        are_rounded |= numerals_are_rounded(graph, group->items[i]);
    }
    bool has_result = call->function->text & TEXT_RESULT;
    if (has_numerals && has_result && spell_numbers(graph, group))
        return true;
    if (are_rounded && has_result)
        refuse_long_integers(graph, group);
    else if (are_rounded)
        numerals_rank(graph, group);
    return false;
}

static bool flag_of(const Call *call, const char *name, bool otherwise)
{
    const Value *value = call_argument(call, name);
    return value && value_flag(call->graph, value, name, otherwise);
}

/* Their codes are the greatest. They come last in a sort, and are skipped in seeking the least or
 * the greatest; except that among numerals they are NaN, which only the nan functions skip. */
static bool puts_missing_first(const Call *call, const Categories *categories)
{
    const Function *function = call->function;
    bool skips = !categories->numerals || strncmp(function->name, "nan", strlen("nan")) == 0;
    if (function->text & (TEXT_LEAST | TEXT_GREATEST))
        return function->text & (skips ? TEXT_GREATEST : TEXT_LEAST);
    return flag_of(call, "descending", false) || flag_of(call, "largest", true);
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
    if (function->text & TEXT_DIFFERENCES)
        return numerals_call_differences(call);
    ValueList group = group_arguments(call);
    if (!holds_text(graph, &group) && !join_numerals(call, &group))
        return function->build(call);
    const Categories *categories = words_unify(graph, &group);
    if (function->text & (TEXT_LEAST | TEXT_GREATEST))
        words_check_have_order(graph, categories);
    size_t missing = categories->count - categories->present_count;
    bool rotates = missing > 0 && puts_missing_first(call, categories);
    for (size_t i = 0; rotates && i < group.count; i++)
        group.items[i]->node =
            rotate(graph, group.items[i]->node, categories->present_count, categories);
    /* Of two spellings of the least or the greatest, the first in the array has the position. */
    bool ranks = categories->numerals && !rotates && !(function->text & TEXT_RESULT) &&
                 function->text & (TEXT_LEAST | TEXT_GREATEST);
    for (size_t i = 0; ranks && i < group.count; i++)
        group.items[i]->node = numerals_rank_codes(graph, group.items[i]->node, categories);
    Value result = function->build(call);
    if (!(function->text & TEXT_RESULT))
        return result;
    if (rotates)
        result.node = rotate(graph, result.node, missing, categories);
    return as_text(graph, result, categories);
}
