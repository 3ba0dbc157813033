/* Comparisons of text, as comparisons of its codes. */
#include "compiler/frontend/categorical.h"
#include "compiler/frontend/decomposition.h"
#include "compiler/frontend/operators.h"
#include "compiler/frontend/temporal.h"
#include "compiler/ir/builder/arithmetic.h"

#include <string.h>

static bool is_about_order(TokenKind comparison)
{
    return comparison != TOKEN_EQUAL && comparison != TOKEN_NOT_EQUAL;
}

/* Every comparison with a string is a range of codes. */
static Node *compare_with_string(Builder *builder, TokenKind comparison, const Value *text,
                                 const Value *string)
{
    const Categories *categories = text->categories;
    CodeRange range = categories_find(categories, string->string);
    if (is_about_order(comparison)) {
        categorical_check_has_order(builder, categories);
        temporal_parse(builder, string, categories->orders);
    } else if (range.first == range.end && strspn(string->string, "0123456789") == 4) {
        categorical_refuse_ambiguity(builder, categories);
    }
    int64_t end = (int64_t)categories->present_count;
    range = comparison == TOKEN_LESS            ? (CodeRange){0, range.first}
            : comparison == TOKEN_LESS_EQUAL    ? (CodeRange){0, range.end}
            : comparison == TOKEN_GREATER       ? (CodeRange){range.end, end}
            : comparison == TOKEN_GREATER_EQUAL ? (CodeRange){range.first, end}
                                                : range;
    Node *holds = DECOMPOSE(builder, "first <= codes < end", {"codes", text->node},
                            {"first", builder_size(builder, range.first)},
                            {"end", builder_size(builder, range.end)});
    return comparison == TOKEN_NOT_EQUAL ? operator_unary(builder, TOKEN_NOT, holds) : holds;
}

/* One code for all the spellings of an instant. */
static Node *by_meaning(Builder *builder, Node *codes, const Categories *categories)
{
    if (categories->not_a_date)
        return codes;
    int32_t *firsts = ARENA_NEW(builder->arena, int32_t, categories->count);
    for (size_t code = 0; code < categories->count; code++)
        firsts[code] = (int32_t)categories_find(categories, categories->words[code]).first;
    return categorical_translate(builder, codes, firsts, categories->count);
}

static Node *compare_texts(Builder *builder, TokenKind comparison, Value left, Value right)
{
    if (left.categories->orders && right.categories->orders &&
        !(left.categories->orders & right.categories->orders))
        return temporal_compare(builder, comparison, &left, &right);
    if (is_about_order(comparison)) {
        categorical_check_has_order(builder, left.categories);
        categorical_check_has_order(builder, right.categories);
    }
    const Categories *categories =
        categorical_unify(builder, &(ValueList){(Value *[]){&left, &right}, 2});
    Node *holds = operator_binary(builder, comparison, by_meaning(builder, left.node, categories),
                                  by_meaning(builder, right.node, categories));
    if (!is_about_order(comparison))
        return holds;
    categorical_check_has_order(builder, categories);
    return DECOMPOSE(builder, "holds and max(left, right) < end", {"holds", holds},
                     {"left", left.node}, {"right", right.node},
                     {"end", builder_size(builder, (int64_t)categories->present_count)});
}

/* A missing cell is NaN, which is equal to nothing and in no order. */
static Node *unless_missing(Builder *builder, TokenKind comparison, Node *holds, const Value *value)
{
    if (!value_has_numerals(value) || value->categories->present_count == value->categories->count)
        return holds;
    return DECOMPOSE(builder,
                     comparison == TOKEN_NOT_EQUAL ? "holds or missing" : "holds and not missing",
                     {"holds", holds}, {"missing", categorical_are_missing(builder, value)});
}

/* Numerals are equal to each other, and to a string, in their spelling. All else goes by value. */
static Node *compare_numerals(Builder *builder, TokenKind comparison, const Value *left,
                              const Value *right)
{
    Value a = *left, b = *right;
    ValueList both = {(Value *[]){&a, &b}, 2};
    bool is_spelt = right->kind == VALUE_CATEGORICAL || right->kind == VALUE_STRING;
    if (right->kind == VALUE_STRING && !is_about_order(comparison))
        return compare_with_string(builder, comparison, left, right);
    if (is_spelt && !is_about_order(comparison))
        categorical_unify(builder, &both);
    else if (is_spelt || numerals_are_rounded(builder, left))
        numerals_rank(builder, &both);
    Node *first = value_node(builder, &a);
    Node *holds = operator_binary(builder, comparison, first, value_node(builder, &b));
    return unless_missing(builder, comparison, unless_missing(builder, comparison, holds, left),
                          right);
}

Node *categorical_compare(Builder *builder, TokenKind comparison, const Value *left,
                          const Value *right)
{
    static const TokenKind mirrored[TOKEN_KIND_COUNT] = {
        [TOKEN_LESS] = TOKEN_GREATER, [TOKEN_LESS_EQUAL] = TOKEN_GREATER_EQUAL,
        [TOKEN_GREATER] = TOKEN_LESS, [TOKEN_GREATER_EQUAL] = TOKEN_LESS_EQUAL,
        [TOKEN_EQUAL] = TOKEN_EQUAL,  [TOKEN_NOT_EQUAL] = TOKEN_NOT_EQUAL,
    };
    /* A table with no rows has no word to show that a column is text. */
    if (left->kind == VALUE_NODE && right->kind == VALUE_STRING) {
        if (shape_size(&left->node->shape) > 0)
            VALUE_FAIL(builder, right,
                       "this is text, but what it is compared with holds numbers; write a number "
                       "without quotes, and a name that has spaces in `backticks`");
        return builder_truth(builder, left->node);
    }
    if (left->kind != VALUE_CATEGORICAL)
        return categorical_compare(builder, mirrored[comparison], right, left);
    if (value_has_numerals(left) && (right->kind != VALUE_CATEGORICAL || value_has_numerals(right)))
        return compare_numerals(builder, comparison, left, right);
    categorical_check_is_text(builder, right, left->categories);
    return right->kind == VALUE_STRING ? compare_with_string(builder, comparison, left, right)
                                       : compare_texts(builder, comparison, *left, *right);
}
