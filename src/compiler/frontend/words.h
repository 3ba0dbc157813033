/* Arrays of text. The graph sees only their codes; their Values keep the categories.
 *
 * value_node refuses them, or gives the numbers that numerals spell, so whatever does not go
 * through these calls cannot mistake a code for a number. */
#ifndef CLAVE_COMPILER_FRONTEND_WORDS_H
#define CLAVE_COMPILER_FRONTEND_WORDS_H

#include "compiler/frontend/function.h"
#include "compiler/syntax/lexer.h"

/* Text, or a plain value if `categories` is NULL. */
Value words_value(Graph *graph, Node *codes, const Categories *categories);
/* The codes of text, and any other value as it is. */
Value words_codes(const Value *value);

/* A list that holds only quoted strings is an array of text; any other stays as it is. */
Value words_from_list(Graph *graph, Value list);

/* Builds a call, with codes in the place of the text that the function says it takes. */
Value words_call(Call *call);

/* At least one of them is text, or the right is a string. */
Node *words_compare(Graph *graph, TokenKind comparison, const Value *left, const Value *right);

/* Whether each element stands for a missing cell. */
Node *words_are_missing(Graph *graph, const Value *text);

/* ---- Numerals. Each of these takes other values too -------------------------------------------
 */

/* The numbers of numerals, and any other value as it is. */
Value numerals_plain(Graph *graph, const Value *value);

/* As graph_cast and operator_binary, but with no digit lost on the way to the result. */
Node *numerals_cast(Graph *graph, const Value *value, clave_type type);
Node *numerals_binary(Graph *graph, TokenKind symbol, const Value *left, const Value *right);

/* ---- Shared by the words*.c files ------------------------------------------------------------ */

typedef LIST(Value *) ValueList;

/* Replaces text and strings by their codes among the categories that it returns. */
const Categories *words_unify(Graph *graph, const ValueList *group);
/* table[codes] */
Node *words_translate(Graph *graph, Node *codes, const int32_t *table, size_t count);
void words_check_is_text(Graph *graph, const Value *value, const Categories *beside);
void words_check_have_order(Graph *graph, const Categories *categories);

/* In the type of a column of the same numbers: i64 if that holds them all, or the default float. */
Node *numerals_as_numbers(Graph *graph, const Value *value);
/* Whether the value is numerals, of which that would lose digits. */
bool numerals_are_rounded(const Graph *graph, const Value *value);
/* The word for a number that is known beforehand; NULL for any other value. */
const char *numerals_spell(Graph *graph, const Value *value);
Value numerals_call_differences(Call *call);

/* Integers in the order of the values, and equal where those are. A missing cell has the greatest.
 */
Node *numerals_rank_codes(Graph *graph, Node *codes, const Categories *categories);
/* Replaces numerals, and the numbers and strings beside them, by such ranks among the categories
 * that it returns. It does nothing, and returns NULL, if any is NaN or an array of floats. */
const Categories *numerals_rank(Graph *graph, const ValueList *group);

#endif
