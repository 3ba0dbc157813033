/* Categoricals: arrays of text, as codes into their categories. The graph sees only their codes;
 * their Values keep the categories.
 *
 * value_node refuses them, or gives the numbers that numerals spell, so whatever does not go
 * through these calls cannot mistake a code for a number. */
#ifndef CLAVE_COMPILER_FRONTEND_CATEGORICAL_H
#define CLAVE_COMPILER_FRONTEND_CATEGORICAL_H

#include "compiler/frontend/function.h"
#include "compiler/syntax/lexer.h"

/* Text, or a plain value if `categories` is NULL. */
Value categorical_value(Builder *builder, Node *codes, const Categories *categories);

/* A list that holds only quoted strings is an array of text; any other stays as it is. */
Value categorical_from_list(Builder *builder, Value list);

/* Builds a call, with codes in the place of the text that the function says it takes. */
Value categorical_call(Call *call);

/* At least one of them is text, or the right is a string. */
Node *categorical_compare(Builder *builder, TokenKind comparison, const Value *left,
                          const Value *right);

/* Whether each element stands for a missing cell. */
Node *categorical_are_missing(Builder *builder, const Value *text);

/* ---- Numerals. Each of these takes other values too -------------------------------------------
 */

/* The numbers of numerals, and any other value as it is. */
Value numerals_plain(Builder *builder, const Value *value);

/* As builder_cast and operator_binary, but with no digit lost on the way to the result. */
Node *numerals_cast(Builder *builder, const Value *value, clave_type type);
Node *numerals_binary(Builder *builder, TokenKind symbol, const Value *left, const Value *right);

/* ---- Shared by the categorical*.c files ------------------------------------------------------ */

typedef LIST(Value *) ValueList;

/* The arguments that may be text, with a copy of the items of any that is a sequence. */
ValueList categorical_arguments(Call *call);
/* Replaces text and strings by their codes among the categories that it returns. */
const Categories *categorical_unify(Builder *builder, const ValueList *group);
/* table[codes] */
Node *categorical_translate(Builder *builder, Node *codes, const int32_t *table, size_t count);
void categorical_check_is_text(Builder *builder, const Value *value, const Categories *beside);
void categorical_refuse_ambiguity(Builder *builder, const Categories *categories);
void categorical_check_has_order(Builder *builder, const Categories *categories);

/* In the type of a column of the same numbers: i64 if that holds them all, or the default float. */
Node *numerals_as_numbers(Builder *builder, const Value *value);
/* Whether the value is numerals, of which that would lose digits. */
bool numerals_are_rounded(const Builder *builder, const Value *value);
/* The word for a number that is known beforehand; NULL for any other value. */
const char *numerals_spell(Builder *builder, const Value *value);
Value numerals_call_differences(Call *call);

/* Integers in the order of the values, and equal where those are. A missing cell has the greatest.
 */
Node *numerals_rank_codes(Builder *builder, Node *codes, const Categories *categories);
/* Replaces numerals, and the numbers and strings beside them, by such ranks among the categories
 * that it returns. It does nothing, and returns NULL, if any is NaN or an array of floats. */
const Categories *numerals_rank(Builder *builder, const ValueList *group);

#endif
