/* Calls of functions that take text. */
#include "compiler/frontend/categorical.h"
#include "compiler/frontend/decomposition.h"
#include "compiler/ir/builder/arithmetic.h"

#include <string.h>

ValueList categorical_arguments(Call *call)
{
    Arena *arena = call->builder->arena;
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
static bool holds_text(Builder *builder, const ValueList *group)
{
    size_t strings = 0, numerals = 0;
    for (size_t i = 0; i < group->count; i++) {
        const Categories *categories = group->items[i]->categories;
        for (size_t j = 0; categories && categories->origin && j < group->count; j++)
            categorical_check_is_text(builder, group->items[j], categories);
        numerals += categories != NULL;
        strings += group->items[i]->kind == VALUE_STRING;
    }
    return (numerals || strings > 1) && numerals + strings == group->count;
}

/* Numbers that are known beforehand can join numerals as words. False if there are any others. */
static bool spell_numbers(Builder *builder, const ValueList *group)
{
    const char **words = ARENA_NEW(builder->arena, const char *, group->count);
    for (size_t i = 0; i < group->count; i++) {
        const Value *value = group->items[i];
        words[i] = numerals_spell(builder, value);
        if (!words[i] && value->kind != VALUE_CATEGORICAL && value->kind != VALUE_STRING)
            return false;
    }
    for (size_t i = 0; i < group->count; i++)
        if (words[i])
            *group->items[i] =
                (Value){VALUE_STRING, .string = words[i], .span = group->items[i]->span};
    return true;
}

/* No result could hold both exactly. */
static void refuse_long_integers(Builder *builder, const ValueList *group)
{
    for (size_t i = 0; i < group->count; i++) {
        const Value *value = group->items[i];
        if (value->kind == VALUE_NODE && !node_is_number(value->node) &&
            (value->node->type == CLAVE_I64 || value->node->type == CLAVE_U64))
            VALUE_FAIL(builder, value,
                       "these integers go with others that no type holds exactly, being too long "
                       "or having missing cells; cast those with i64(), u64() or f64()");
    }
}

/* Of numerals beside plain numbers: whether all have become words. If not, `build` takes them for
 * numbers, which are ranks if it only compares them and numbers would be rounded. */
static bool join_numerals(const Call *call, const ValueList *group)
{
    Builder *builder = call->builder;
    bool has_numerals = false, are_rounded = false;
    for (size_t i = 0; i < group->count; i++) {
        has_numerals |= value_has_numerals(group->items[i]);
        are_rounded |= numerals_are_rounded(builder, group->items[i]);
    }
    bool has_result = call->function->text & TEXT_RESULT;
    if (has_numerals && has_result && spell_numbers(builder, group))
        return true;
    if (are_rounded && has_result)
        refuse_long_integers(builder, group);
    else if (are_rounded)
        numerals_rank(builder, group);
    return false;
}

/* Their codes are the greatest. They come last in a sort, and are skipped in seeking the least or
 * the greatest; except that among numerals they are NaN, which only the nan functions skip. */
static bool puts_missing_first(const Call *call, const Categories *categories)
{
    const Function *function = call->function;
    bool skips = !categories->numerals || strncmp(function->name, "nan", strlen("nan")) == 0;
    if (function->text & (TEXT_LEAST | TEXT_GREATEST))
        return function->text & (skips ? TEXT_GREATEST : TEXT_LEAST);
    return call_descends(call);
}

/* Moves the codes round, as roll does. */
static Node *rotate(Builder *builder, Node *codes, size_t first, const Categories *categories)
{
    return DECOMPOSE(builder, "where(codes < first, codes + (count - first), codes - first)",
                     {"codes", codes}, {"first", builder_size(builder, (int64_t)first)},
                     {"count", builder_size(builder, (int64_t)categories->count)});
}

Value categorical_call(Call *call)
{
    Builder *builder = call->builder;
    const Function *function = call->function;
    if (function->text & TEXT_DIFFERENCES)
        return numerals_call_differences(call);
    ValueList group = categorical_arguments(call);
    if (!holds_text(builder, &group) && !join_numerals(call, &group))
        return function->build(call);
    const Categories *categories = categorical_unify(builder, &group);
    if (function->text & (TEXT_LEAST | TEXT_GREATEST))
        categorical_check_has_order(builder, categories);
    size_t missing = categories->count - categories->present_count;
    bool rotates = missing > 0 && puts_missing_first(call, categories);
    for (size_t i = 0; rotates && i < group.count; i++)
        group.items[i]->node =
            rotate(builder, group.items[i]->node, categories->present_count, categories);
    /* Of two spellings of the least or the greatest, the first in the array has the position. */
    bool ranks = categories->numerals && !rotates && !(function->text & TEXT_RESULT) &&
                 function->text & (TEXT_LEAST | TEXT_GREATEST);
    for (size_t i = 0; ranks && i < group.count; i++)
        group.items[i]->node = numerals_rank_codes(builder, group.items[i]->node, categories);
    Value result = function->build(call);
    if (!(function->text & TEXT_RESULT))
        return result;
    Value *first = value_first_result(builder, &result);
    Node *codes = rotates ? rotate(builder, first->node, missing, categories) : first->node;
    *first = categorical_value(builder, codes, categories);
    return result;
}
