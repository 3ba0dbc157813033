#include "compiler/frontend/categorical.h"

#include "compiler/frontend/decomposition.h"
#include "compiler/ir/builder/arithmetic.h"

Value categorical_value(Builder *builder, Node *codes, const Categories *categories)
{
    if (!categories)
        return value_of(codes);
    return (Value){VALUE_CATEGORICAL, .node = builder_cast(builder, codes, CLAVE_I32),
                   .categories = categories};
}

static Node *table_of(Builder *builder, const int32_t *codes, size_t count)
{
    return builder_add(builder,
                       (Node){NODE_TABLE, CLAVE_I32, {1, {(int64_t)count}}, .elements = codes});
}

Node *categorical_translate(Builder *builder, Node *codes, const int32_t *table, size_t count)
{
    if (count == 0)
        return codes;
    return DECOMPOSE(builder, "table[codes]", {"table", table_of(builder, table, count)},
                     {"codes", codes});
}

static const char *origin_of(Builder *builder, const char *word)
{
    return text_format(builder->arena, "'%.40s' is not a number", word);
}

/* The values' words, one value after another, are those that have the `codes`. */
static void note_quoted(Builder *builder, Categories *categories, const Value *const *values,
                        size_t count, const int32_t *codes)
{
    bool *are_quoted = ARENA_NEW(builder->arena, bool, categories->count);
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

Value categorical_from_list(Builder *builder, Value list)
{
    for (size_t i = 0; i < list.count; i++) {
        if (list.items[i].kind != VALUE_STRING)
            return list;
    }
    if (list.count == 0)
        return list;
    const char **words = ARENA_NEW(builder->arena, const char *, list.count);
    int32_t *codes = ARENA_NEW(builder->arena, int32_t, list.count);
    const Value **items = ARENA_NEW(builder->arena, const Value *, list.count);
    for (size_t i = 0; i < list.count; i++) {
        items[i] = &list.items[i];
        words[i] = items[i]->string;
    }
    Categories *categories =
        categories_make(builder->arena,
                        (Vocabulary){words, list.count, origin_of(builder, words[0]),
                                     builder->request->date_orders},
                        codes);
    note_quoted(builder, categories, items, list.count, codes);
    return categorical_value(builder, table_of(builder, codes, list.count), categories);
}

Node *categorical_are_missing(Builder *builder, const Value *text)
{
    return builder_binary(builder, &operation_less_equal,
                          builder_size(builder, (int64_t)text->categories->present_count),
                          text->node);
}

/* ---- Giving several values the same categories ----------------------------------------------- */

void categorical_check_is_text(Builder *builder, const Value *value, const Categories *beside)
{
    if (value->kind != VALUE_CATEGORICAL && value->kind != VALUE_STRING)
        VALUE_FAIL(builder, value, "expected text, or a word in \"quotes\", to go with text: %s",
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
static const char *origin_of_group(Builder *builder, const ValueList *group)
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
    return has_numerals && !word ? NULL : origin_of(builder, word ? word : group->items[0]->string);
}

static const Categories *merge(Builder *builder, const ValueList *group)
{
    LIST(const char *) words = {0};
    DateOrders orders = builder->request->date_orders;
    bool is_literal = false;
    for (size_t i = 0; i < group->count; i++) {
        const Categories *own = group->items[i]->categories;
        orders |= own ? own->allowed_orders : 0;
        is_literal |= own && own->is_literal;
        for (size_t code = 0; code < (own ? own->count : 1); code++)
            LIST_PUSH(builder->arena, words, own ? own->words[code] : group->items[i]->string);
    }
    int32_t *codes = ARENA_NEW(builder->arena, int32_t, words.count);
    Categories *merged = categories_make(
        builder->arena,
        (Vocabulary){words.items, words.count, origin_of_group(builder, group), orders, is_literal},
        codes);
    note_quoted(builder, merged, (const Value *const *)group->items, group->count, codes);
    for (size_t i = 0; i < group->count; i++) {
        Value *value = group->items[i];
        if (value->categories)
            value->node =
                categorical_translate(builder, value->node, codes, value->categories->count);
        codes += value->categories ? value->categories->count : 1;
    }
    return merged;
}

const Categories *categorical_unify(Builder *builder, const ValueList *group)
{
    const Categories *categories = shared_by(group);
    categories = categories ? categories : merge(builder, group);
    for (size_t i = 0; i < group->count; i++) {
        Value *value = group->items[i];
        Node *codes = value->kind == VALUE_CATEGORICAL
                          ? value->node
                          : builder_size(builder, categories_find(categories, value->string).first);
        *value = (Value){VALUE_NODE, .node = codes, .span = value->span};
    }
    return categories;
}

void categorical_refuse_ambiguity(Builder *builder, const Categories *categories)
{
    if (categories_are_ambiguous(categories))
        BUILDER_FAIL(builder,
                     "in dates such as '%.40s' the day or the month may come first, and none of "
                     "them settles which; give --date-order dmy or --date-order mdy, or write "
                     "date(a, order=\"dmy\")",
                     categories->not_a_date);
}

void categorical_check_has_order(Builder *builder, const Categories *categories)
{
    categorical_refuse_ambiguity(builder, categories);
    if (categories->not_a_date && !categories->numerals)
        BUILDER_FAIL(builder,
                     "text has a greater and a less only if it is dates such as 2012-03-04, which "
                     "'%.40s' is not; this is text because %s",
                     categories->not_a_date, categories->origin);
}
