/* Comparisons of text, as comparisons of its codes. */
#include "compiler/frontend/operators.h"
#include "compiler/frontend/recipe.h"
#include "compiler/frontend/words.h"
#include "compiler/ir/builder/arithmetic.h"
#include "core/date.h"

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
        words_check_have_order(graph, categories);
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
    return words_translate(graph, codes, firsts, categories->count);
}

static Node *compare_texts(Graph *graph, TokenKind comparison, Value left, Value right)
{
    if (is_about_order(comparison)) {
        words_check_have_order(graph, left.categories);
        words_check_have_order(graph, right.categories);
    }
    const Categories *categories = words_unify(graph, &(ValueList){(Value *[]){&left, &right}, 2});
    Node *holds = operator_binary(graph, comparison, by_meaning(graph, left.node, categories),
                                  by_meaning(graph, right.node, categories));
    if (!is_about_order(comparison))
        return holds;
    words_check_have_order(graph, categories);
    return RECIPE(graph, "holds and max(left, right) < end", {"holds", holds}, {"left", left.node},
                  {"right", right.node},
                  {"end", graph_size(graph, (int64_t)categories->present_count)});
}

/* A missing cell is NaN, which is equal to nothing and in no order. */
static Node *unless_missing(Graph *graph, TokenKind comparison, Node *holds, const Value *value)
{
    if (!value_has_numerals(value) || value->categories->present_count == value->categories->count)
        return holds;
    return RECIPE(graph,
                  comparison == TOKEN_NOT_EQUAL ? "holds or missing" : "holds and not missing",
                  {"holds", holds}, {"missing", words_are_missing(graph, value)});
}

/* Numerals are equal to each other, and to a string, in their spelling. All else goes by value. */
static Node *compare_numerals(Graph *graph, TokenKind comparison, const Value *left,
                              const Value *right)
{
    Value a = *left, b = *right;
    ValueList both = {(Value *[]){&a, &b}, 2};
    bool is_spelt = right->kind == VALUE_TEXT || right->kind == VALUE_STRING;
    if (right->kind == VALUE_STRING && !is_about_order(comparison))
        return compare_with_string(graph, comparison, left, right);
    if (is_spelt && !is_about_order(comparison))
        words_unify(graph, &both);
    else if (is_spelt || numerals_are_rounded(graph, left))
        numerals_rank(graph, &both);
    Node *first = value_node(graph, &a);
    Node *holds = operator_binary(graph, comparison, first, value_node(graph, &b));
    return unless_missing(graph, comparison, unless_missing(graph, comparison, holds, left), right);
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
    if (value_has_numerals(left) && (right->kind != VALUE_TEXT || value_has_numerals(right)))
        return compare_numerals(graph, comparison, left, right);
    words_check_is_text(graph, right, left->categories);
    return right->kind == VALUE_STRING ? compare_with_string(graph, comparison, left, right)
                                       : compare_texts(graph, comparison, *left, *right);
}
