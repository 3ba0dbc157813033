/* Numerals: words that spell numbers. They are text as keys and in results, and numbers otherwise.
 */
#include "compiler/frontend/categorical.h"
#include "compiler/frontend/decomposition.h"
#include "compiler/frontend/operators.h"
#include "compiler/ir/builder/arithmetic.h"

#include <math.h>

/* ---- As numbers ------------------------------------------------------------------------------ */

static uint64_t bits_of(const Numeral *numeral)
{
    return numeral->is_negative ? -numeral->magnitude : numeral->magnitude;
}

/* The type of a column of the same numbers. */
static clave_type plain_type(const Builder *builder, const Categories *categories)
{
    return categories_are_i64(categories) ? CLAVE_I64 : builder->graph->default_float;
}

bool numerals_are_rounded(const Builder *builder, const Value *value)
{
    return value_has_numerals(value) &&
           categories_are_rounded(value->categories, plain_type(builder, value->categories));
}

/* Equal tables become one node. */
static Node *table_of(Builder *builder, clave_type type, const void *elements, size_t count)
{
    elements = builder_intern(builder, elements, count * type_info[type].size);
    return builder_add(builder,
                       (Node){NODE_TABLE, type, {1, {(int64_t)count}}, .elements = elements});
}

static Node *look_up(Builder *builder, const Value *value, clave_type type, const void *elements)
{
    return DECOMPOSE(builder, "table[codes]", {"codes", value->node},
                     {"table", table_of(builder, type, elements, value->categories->count + 1)});
}

/* The low 64 bits of each whole part. */
static Node *wrapped(Builder *builder, const Value *value)
{
    const Categories *categories = value->categories;
    uint64_t *bits = ARENA_NEW(builder->arena, uint64_t, categories->count + 1);
    for (size_t i = 0; i < categories->count; i++)
        bits[i] = bits_of(&categories->numerals[i]);
    return look_up(builder, value, CLAVE_I64, bits);
}

static Node *rounded(Builder *builder, const Value *value, clave_type type)
{
    const Categories *categories = value->categories;
    void *reals = arena_allocate(builder->arena, categories->count + 1, type_info[type].size);
    for (size_t i = 0; i < categories->count; i++) {
        if (type == CLAVE_F32)
            ((float *)reals)[i] = (float)categories->numerals[i].real;
        else
            ((double *)reals)[i] = categories->numerals[i].real;
    }
    return look_up(builder, value, type, reals);
}

Node *numerals_as_numbers(Builder *builder, const Value *value)
{
    clave_type type = plain_type(builder, value->categories);
    return type == CLAVE_I64 ? wrapped(builder, value) : rounded(builder, value, type);
}

Value numerals_plain(Builder *builder, const Value *value)
{
    if (!value_has_numerals(value))
        return *value;
    return (Value){VALUE_NODE, .node = numerals_as_numbers(builder, value), .span = value->span};
}

/* -1 if the whole part is below the type's range, 1 if above it, and otherwise 0. */
static int side_of_range(const Numeral *numeral, uint64_t magnitude, clave_type type)
{
    uint64_t most = numeral->is_negative ? (type == CLAVE_I64 ? UINT64_C(1) << 63 : 0)
                                         : (type == CLAVE_I64 ? INT64_MAX : UINT64_MAX);
    bool is_inside = !numeral->is_huge && magnitude >= numeral->magnitude && magnitude <= most;
    return is_inside ? 0 : numeral->is_negative ? -1 : 1;
}

Node *numerals_cast(Builder *builder, const Value *value, clave_type type)
{
    if (value->kind == VALUE_TIME && type == CLAVE_I64)
        return value->node;
    if (numerals_are_rounded(builder, value) && type == CLAVE_F64)
        return rounded(builder, value, type);
    if (!numerals_are_rounded(builder, value) || (type != CLAVE_I64 && type != CLAVE_U64))
        return builder_cast(builder, value_node(builder, value), type);
    const Categories *categories = value->categories;
    uint64_t *bits = ARENA_NEW(builder->arena, uint64_t, categories->count + 1);
    uint64_t least = type == CLAVE_I64 ? UINT64_C(1) << 63 : 0;
    for (size_t i = 0; i < categories->present_count; i++) {
        const Numeral *numeral = &categories->numerals[i];
        int side = side_of_range(numeral, numeral->magnitude, type);
        bits[i] = side == 0 ? bits_of(numeral) : side < 0 ? least : least - 1;
    }
    return look_up(builder, value, type, bits);
}

/* ---- Arithmetic that keeps the last digits --------------------------------------------------- */

/* NULL unless the value is whole numbers, and small enough for numerals_refine. */
static Node *low_bits(Builder *builder, const Value *value)
{
    if (value_has_numerals(value))
        return value->categories->are_integers && value->categories->largest < 0x1p80
                   ? wrapped(builder, value)
                   : NULL;
    Numeral numeral;
    if (value->digits && numeral_parse(value->digits, &numeral) && fabs(numeral.real) < 0x1p80)
        return builder_literal(builder, number_integer((int64_t)bits_of(&numeral)));
    Node *node = value_node(builder, value);
    return type_is_float(node->type) ? NULL : builder_cast(builder, node, CLAVE_I64);
}

/* Integers that wrap have the exact result wherever the rough one shows it to be small. */
static Node *refine(Builder *builder, Node *rough, Node *exact)
{
    return DECOMPOSE(builder, "where(abs(rough) < 2.0 ** 62, exact, rough)", {"rough", rough},
                     {"exact", builder_cast(builder, exact, rough->type)});
}

static bool fits_i64(const Value *value)
{
    if (value_has_numerals(value))
        return value->categories->fit_i64;
    return value->kind == VALUE_NODE && value->node->type != CLAVE_U64 && !value->digits;
}

Node *numerals_binary(Builder *builder, TokenKind symbol, const Value *left, const Value *right)
{
    Node *first = value_node(builder, left);
    Node *rough = operator_binary(builder, symbol, first, value_node(builder, right));
    bool divides = (symbol == TOKEN_PERCENT || symbol == TOKEN_TWO_SLASHES) && fits_i64(left) &&
                   fits_i64(right);
    if (!(symbol == TOKEN_PLUS || symbol == TOKEN_MINUS || divides) ||
        !(numerals_are_rounded(builder, left) || numerals_are_rounded(builder, right)))
        return rough;
    Node *a = low_bits(builder, left), *b = low_bits(builder, right);
    if (!a || !b)
        return rough;
    if (divides)
        b = DECOMPOSE(builder, "b + (b == 0)", {"b", b});
    return refine(builder, rough, operator_binary(builder, symbol, a, b));
}

Value numerals_call_differences(Call *call)
{
    static const char *const operands[] = {"a", "prepend", "append"};
    Builder *builder = call->builder;
    Value rough = call->function->build(call);
    if (!numerals_are_rounded(builder, &call->arguments[0]))
        return rough;
    for (size_t i = 0; i < COUNT_OF(operands); i++) {
        Value *operand = (Value *)call_argument(call, operands[i]);
        if (!operand || !value_is_given(operand))
            continue;
        Node *bits = low_bits(builder, operand);
        if (!bits)
            return rough;
        *operand = value_of(bits);
    }
    return value_of(refine(builder, rough.node, call->function->build(call).node));
}

/* ---- Exact order, beside plain numbers ------------------------------------------------------- */

const char *numerals_spell(Builder *builder, const Value *value)
{
    if (value->digits)
        return value->digits;
    if (value->kind != VALUE_NODE || !node_is_number(value->node) || value->node->follows_round ||
        value->node->type == CLAVE_BOOL)
        return NULL;
    return arena_text(builder->arena, number_text(builder_guard(builder, value->node)).text);
}

/* A rank is how many words are less, plus how many are no greater. */
static int64_t rank_of_word(const Categories *categories, const char *word)
{
    CodeRange range = categories_find_value(categories, word);
    return range.first + range.end;
}

Node *numerals_rank_codes(Builder *builder, Node *codes, const Categories *categories)
{
    int64_t *ranks = ARENA_NEW(builder->arena, int64_t, categories->count + 1);
    for (size_t first = 0, end; first < categories->count; first = end) {
        for (end = first + 1;
             end < categories->count && categories_have_one_value(categories, first, end);)
            end++;
        for (size_t i = first; i < end; i++)
            ranks[i] = (int64_t)(first + end);
    }
    return look_up(builder, &(Value){.node = codes, .categories = categories}, CLAVE_I64, ranks);
}

/* A word is less than an integer if its floor is, and no greater if its ceiling is. */
static Node *rank_integers(Builder *builder, Node *integers, const Categories *categories)
{
    clave_type type = integers->type == CLAVE_U64 ? CLAVE_U64 : CLAVE_I64;
    uint64_t *floors = ARENA_NEW(builder->arena, uint64_t, categories->count + 1);
    uint64_t *ceilings = ARENA_NEW(builder->arena, uint64_t, categories->count + 1);
    size_t below = 0, count = 0;
    for (size_t i = 0; i < categories->present_count; i++) {
        const Numeral *numeral = &categories->numerals[i];
        int side = side_of_range(numeral, numeral->magnitude + numeral->has_fraction, type);
        below += side < 0;
        floors[count] = bits_of(numeral) - (numeral->has_fraction && numeral->is_negative);
        ceilings[count] = floors[count] + numeral->has_fraction;
        count += side == 0;
    }
    return DECOMPOSE(builder,
                     "2 * below + searchsorted(floors, x) + searchsorted(ceilings, x, \"right\")",
                     {"below", builder_size(builder, (int64_t)below)},
                     {"x", builder_cast(builder, integers, type)},
                     {"floors", table_of(builder, type, floors, count)},
                     {"ceilings", table_of(builder, type, ceilings, count)});
}

static bool can_be_ranked(Builder *builder, const Value *value)
{
    if (value_has_numerals(value) || value->kind == VALUE_STRING)
        return true;
    const char *word = numerals_spell(builder, value);
    Numeral numeral;
    return word ? numeral_parse(word, &numeral) && !isnan(numeral.real)
                : !type_is_float(value_node(builder, value)->type);
}

const Categories *numerals_rank(Builder *builder, const ValueList *group)
{
    ValueList spelt = {0}, plain = {0};
    for (size_t i = 0; i < group->count; i++) {
        Value *value = group->items[i];
        if (!can_be_ranked(builder, value))
            return NULL;
        if (value_has_numerals(value))
            LIST_PUSH(builder->arena, spelt, value);
        else
            LIST_PUSH(builder->arena, plain, value);
    }
    const Categories *categories = categorical_unify(builder, &spelt);
    for (size_t i = 0; i < spelt.count; i++)
        spelt.items[i]->node = numerals_rank_codes(builder, spelt.items[i]->node, categories);
    for (size_t i = 0; i < plain.count; i++) {
        Value *value = plain.items[i];
        const char *word =
            value->kind == VALUE_STRING ? value->string : numerals_spell(builder, value);
        if (word && !numeral_parse(word, &(Numeral){0}))
            VALUE_FAIL(builder, value, "this is not a number, as what it goes with is");
        Node *ranks = word ? builder_size(builder, rank_of_word(categories, word))
                           : rank_integers(builder, value_node(builder, value), categories);
        *value = (Value){VALUE_NODE, .node = ranks, .span = value->span};
    }
    return categories;
}
