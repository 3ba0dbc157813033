#include "compiler/frontend/words.h"

#include "compiler/frontend/recipe.h"
#include "compiler/ir/builder/arithmetic.h"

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

Node *words_translate(Graph *graph, Node *codes, const int32_t *table, size_t count)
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

/* The values' words, one value after another, are those that have the `codes`. */
static void note_quoted(Graph *graph, Categories *categories, const Value *const *values,
                        size_t count, const int32_t *codes)
{
    bool *are_quoted = ARENA_NEW(graph->arena, bool, categories->count);
    for (size_t code = 0; code < categories->count; code++)
        are_quoted[code] = true;
    for (size_t i = 0; i < count; i++) {
        const Categories *own = values[i]->categories;
        for (size_t code = 0; code < (own ? own->count : 1); code++)
            are_quoted[*codes++] &=
                own ? own->are_quoted && own->are_quoted[code] : !values[i]->is_raw;
    }
    categories->are_quoted = are_quoted;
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
    const Value **items = ARENA_NEW(graph->arena, const Value *, list.count);
    for (size_t i = 0; i < list.count; i++) {
        items[i] = &list.items[i];
        words[i] = items[i]->string;
    }
    Categories *categories =
        categories_make(graph->arena, words, list.count, origin_of(graph, words[0]), codes);
    note_quoted(graph, categories, items, list.count, codes);
    return words_value(graph, table_of(graph, codes, list.count), categories);
}

Node *words_are_missing(Graph *graph, const Value *text)
{
    return graph_binary(graph, &operation_less_equal,
                        graph_size(graph, (int64_t)text->categories->present_count), text->node);
}

/* ---- Giving several values the same categories ----------------------------------------------- */

void words_check_is_text(Graph *graph, const Value *value, const Categories *beside)
{
    if (value->kind != VALUE_TEXT && value->kind != VALUE_STRING)
        VALUE_FAIL(graph, value, "expected text, or a word in \"quotes\", to go with text: %s",
                   beside->origin);
}

/* The categories of one of them if those serve all, since a loop must keep its own. */
static const Categories *shared_by(const ValueList *group)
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

/* Why they are text together; NULL if they are numerals, perhaps with strings of numbers. */
static const char *origin_of_group(Graph *graph, const ValueList *group)
{
    const char *word = NULL;
    bool has_numerals = false;
    for (size_t i = 0; i < group->count; i++) {
        const Value *value = group->items[i];
        if (value->categories && value->categories->origin)
            return value->categories->origin;
        has_numerals |= value->categories != NULL;
        if (!word && value->string && !numeral_parse(value->string, &(Numeral){0}))
            word = value->string;
    }
    return has_numerals && !word ? NULL : origin_of(graph, word ? word : group->items[0]->string);
}

static const Categories *merge(Graph *graph, const ValueList *group)
{
    LIST(const char *) words = {0};
    for (size_t i = 0; i < group->count; i++) {
        const Categories *own = group->items[i]->categories;
        for (size_t code = 0; code < (own ? own->count : 1); code++)
            LIST_PUSH(graph->arena, words, own ? own->words[code] : group->items[i]->string);
    }
    int32_t *codes = ARENA_NEW(graph->arena, int32_t, words.count);
    Categories *merged = categories_make(graph->arena, words.items, words.count,
                                         origin_of_group(graph, group), codes);
    note_quoted(graph, merged, (const Value *const *)group->items, group->count, codes);
    for (size_t i = 0; i < group->count; i++) {
        Value *value = group->items[i];
        if (value->categories)
            value->node = words_translate(graph, value->node, codes, value->categories->count);
        codes += value->categories ? value->categories->count : 1;
    }
    return merged;
}

const Categories *words_unify(Graph *graph, const ValueList *group)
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

void words_check_have_order(Graph *graph, const Categories *categories)
{
    if (categories->not_a_date && !categories->numerals)
        GRAPH_FAIL(graph,
                   "text has a greater and a less only if it is dates such as 2012-03-04, which "
                   "'%.40s' is not; this is text because %s",
                   categories->not_a_date, categories->origin);
}
