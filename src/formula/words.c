#include "formula/words.h"

#include "base/date.h"
#include "formula/arithmetic.h"
#include "formula/operators.h"
#include "formula/recipe.h"

#include <string.h>

Value words_value(Graph *graph, Node *codes, const Categories *categories)
{
    if (!categories)
        return value_of(codes);
    return (Value){VALUE_TEXT, .node = graph_cast(graph, codes, CLAVE_I32),
                   .categories = categories};
}

Value words_codes(const Value *value)
{
    Value codes = *value;
    codes.kind = value->kind == VALUE_TEXT ? VALUE_NODE : value->kind;
    codes.categories = NULL;
    return codes;
}

static Node *table_of(Graph *graph, const int32_t *codes, size_t count)
{
    return graph_add(graph,
                     (Node){NODE_TABLE, CLAVE_I32, {1, {(int64_t)count}}, .elements = codes});
}

static Node *translate(Graph *graph, Node *codes, const int32_t *table, size_t count)
{
    if (count == 0)
        return codes;
    return RECIPE(graph, "table[codes]", {"table", table_of(graph, table, count)},
                  {"codes", codes});
}

static const char *origin_of(Graph *graph, const char *word)
{
    return text_format(graph->arena, "'%.40s' is not a number", word);
}

Value words_from_list(Graph *graph, Value list)
{
    for (size_t i = 0; i < list.count; i++) {
        if (list.items[i].kind != VALUE_STRING)
            return list;
    }
    if (list.count == 0)
        return list;
    const char **words = ARENA_NEW(graph->arena, const char *, list.count);
    int32_t *codes = ARENA_NEW(graph->arena, int32_t, list.count);
    for (size_t i = 0; i < list.count; i++)
        words[i] = list.items[i].string;
    const Categories *categories =
        categories_make(graph->arena, words, list.count, origin_of(graph, words[0]), codes);
    return words_value(graph, table_of(graph, codes, list.count), categories);
}

Node *words_are_missing(Graph *graph, const Value *text)
{
    return graph_binary(graph, &operation_less_equal,
                        graph_size(graph, (int64_t)text->categories->present_count), text->node);
}

/* ---- Giving several values the same categories ----------------------------------------------- */

typedef LIST(Value *) Group;

static void check_is_text(Graph *graph, const Value *value, const Categories *beside)
{
    if (value->kind != VALUE_TEXT && value->kind != VALUE_STRING)
        VALUE_FAIL(graph, value, "expected text, or a word in \"quotes\", to go with text: %s",
                   beside->origin);
}

/* The categories of one of them if those serve all, since a loop must keep its own. */
static const Categories *shared_by(const Group *group)
{
    const Categories *shared = NULL;
    for (size_t i = 0; i < group->count; i++) {
        const Categories *own = group->items[i]->categories;
        if (own && shared && own != shared)
            return NULL;
        shared = own ? own : shared;
    }
    for (size_t i = 0; shared && i < group->count; i++) {
        const char *word = group->items[i]->string;
        CodeRange range = word ? categories_find(shared, word) : (CodeRange){0, 1};
        if (range.first == range.end)
            return NULL;
    }
    return shared;
}

static const Categories *merge(Graph *graph, const Group *group)
{
    LIST(const char *) words = {0};
    const char *origin = NULL;
    for (size_t i = 0; i < group->count; i++) {
        const Categories *own = group->items[i]->categories;
        for (size_t code = 0; code < (own ? own->count : 1); code++)
            LIST_PUSH(graph->arena, words, own ? own->words[code] : group->items[i]->string);
        origin = own && !origin ? own->origin : origin;
    }
    int32_t *codes = ARENA_NEW(graph->arena, int32_t, words.count);
    const Categories *merged =
        categories_make(graph->arena, words.items, words.count,
                        origin ? origin : origin_of(graph, group->items[0]->string), codes);
    for (size_t i = 0; i < group->count; i++) {
        Value *value = group->items[i];
        if (value->categories)
            value->node = translate(graph, value->node, codes, value->categories->count);
        codes += value->categories ? value->categories->count : 1;
    }
    return merged;
}

/* Replaces text and strings by their codes among the categories that it returns. */
static const Categories *unify(Graph *graph, const Group *group)
{
    const Categories *categories = shared_by(group);
    categories = categories ? categories : merge(graph, group);
    for (size_t i = 0; i < group->count; i++) {
        Value *value = group->items[i];
        Node *codes = value->kind == VALUE_TEXT
                          ? value->node
                          : graph_size(graph, categories_find(categories, value->string).first);
        *value = (Value){VALUE_NODE, .node = codes, .place = value->place};
    }
    return categories;
}

static void check_has_order(Graph *graph, const Categories *categories)
{
    if (categories->not_a_date)
        GRAPH_FAIL(graph,
                   "text has a greater and a less only if it is dates such as 2012-03-04, which "
                   "'%.40s' is not; this is text because %s",
                   categories->not_a_date, categories->origin);
}

/* ---- Calls ----------------------------------------------------------------------------------- */

/* The arguments that may be text, with a copy of the items of any that is a sequence. */
static Group group_arguments(Call *call)
{
    Arena *arena = call->graph->arena;
    Group group = {0};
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
static bool holds_text(Graph *graph, const Group *group)
{
    size_t strings = 0;
    for (size_t i = 0; i < group->count; i++) {
        const Categories *categories = group->items[i]->categories;
        for (size_t j = 0; categories && j < group->count; j++)
            check_is_text(graph, group->items[j], categories);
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
    Group group = group_arguments(call);
    if (!holds_text(graph, &group))
        return function->build(call);
    const Categories *categories = unify(graph, &group);
    if (function->text & (TEXT_LEAST | TEXT_GREATEST))
        check_has_order(graph, categories);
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

/* ---- Comparisons ----------------------------------------------------------------------------- */

static bool is_about_order(TokenKind comparison)
{
    return comparison != TOKEN_EQUAL && comparison != TOKEN_NOT_EQUAL;
}

/* Every comparison with a string is a range of codes. */
static Node *compare_with_string(Graph *graph, TokenKind comparison, const Value *text,
                                 const Value *string)
{
    const Categories *categories = text->categories;
    CodeRange range = categories_find(categories, string->string);
    if (is_about_order(comparison)) {
        check_has_order(graph, categories);
        if (!date_parse(string->string, &(Instant){0}))
            VALUE_FAIL(graph, string, "this is not a date; write one such as \"2012-03-04\"");
    }
    int64_t end = (int64_t)categories->present_count;
    range = comparison == TOKEN_LESS            ? (CodeRange){0, range.first}
            : comparison == TOKEN_LESS_EQUAL    ? (CodeRange){0, range.end}
            : comparison == TOKEN_GREATER       ? (CodeRange){range.end, end}
            : comparison == TOKEN_GREATER_EQUAL ? (CodeRange){range.first, end}
                                                : range;
    Node *holds =
        RECIPE(graph, "first <= codes < end", {"codes", text->node},
               {"first", graph_size(graph, range.first)}, {"end", graph_size(graph, range.end)});
    return comparison == TOKEN_NOT_EQUAL ? operator_unary(graph, TOKEN_NOT, holds) : holds;
}

/* One code for all the spellings of an instant. */
static Node *by_meaning(Graph *graph, Node *codes, const Categories *categories)
{
    if (categories->not_a_date)
        return codes;
    int32_t *firsts = ARENA_NEW(graph->arena, int32_t, categories->count);
    for (size_t code = 0; code < categories->count; code++)
        firsts[code] = (int32_t)categories_find(categories, categories->words[code]).first;
    return translate(graph, codes, firsts, categories->count);
}

static Node *compare_texts(Graph *graph, TokenKind comparison, Value left, Value right)
{
    if (is_about_order(comparison)) {
        check_has_order(graph, left.categories);
        check_has_order(graph, right.categories);
    }
    const Categories *categories = unify(graph, &(Group){(Value *[]){&left, &right}, 2});
    Node *holds = operator_binary(graph, comparison, by_meaning(graph, left.node, categories),
                                  by_meaning(graph, right.node, categories));
    if (!is_about_order(comparison))
        return holds;
    return RECIPE(graph, "holds and max(left, right) < end", {"holds", holds}, {"left", left.node},
                  {"right", right.node},
                  {"end", graph_size(graph, (int64_t)categories->present_count)});
}

Node *words_compare(Graph *graph, TokenKind comparison, const Value *left, const Value *right)
{
    static const TokenKind mirrored[TOKEN_KIND_COUNT] = {
        [TOKEN_LESS] = TOKEN_GREATER, [TOKEN_LESS_EQUAL] = TOKEN_GREATER_EQUAL,
        [TOKEN_GREATER] = TOKEN_LESS, [TOKEN_GREATER_EQUAL] = TOKEN_LESS_EQUAL,
        [TOKEN_EQUAL] = TOKEN_EQUAL,  [TOKEN_NOT_EQUAL] = TOKEN_NOT_EQUAL,
    };
    /* A table with no rows has no word to show that a column is text. */
    if (left->kind == VALUE_NODE && right->kind == VALUE_STRING) {
        if (shape_size(&left->node->shape) > 0)
            VALUE_FAIL(graph, right,
                       "this is text, but what it is compared with holds numbers; write a number "
                       "without quotes, and a name that has spaces in `backticks`");
        return graph_truth(graph, left->node);
    }
    if (left->kind != VALUE_TEXT)
        return words_compare(graph, mirrored[comparison], right, left);
    check_is_text(graph, right, left->categories);
    return right->kind == VALUE_STRING ? compare_with_string(graph, comparison, left, right)
                                       : compare_texts(graph, comparison, *left, *right);
}
