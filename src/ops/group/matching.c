#include "ops/group/matching.h"

#include "compiler/frontend/categorical.h"
#include "compiler/frontend/decomposition.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/await.h"
#include "compiler/ir/builder/complex.h"
#include "compiler/ir/builder/view.h"
#include "core/integer.h"
#include "core/system.h"
#include "ops/group/grouping.h"
#include "ops/group/lookup.h"
#include "ops/group/unique.h"
#include "ops/order/key.h"
#include "ops/several.h"

#include <string.h>

/* A direct table with so many places for each key is still no larger than a hash table. */
enum { MAX_PLACES_FOR_A_KEY = 8 };
enum { MIN_WORDS_FOR_A_THREAD = 1 << 16 };

Node *sides_match(Builder *builder, Sides sides)
{
    int64_t count = shape_size(&sides.keys->shape);
    if (count == 0 || shape_size(&sides.wanted->shape) == 0)
        return builder_fill(builder, builder_size(builder, -1), CLAVE_I32, &sides.wanted->shape);
    if (count > MAX_LOOKUP_ENTRIES)
        return DECOMPOSE(builder, "i64(u64(find(keys, wanted)))",
                         {"keys", key_of(builder, sides.keys, false)},
                         {"wanted", key_of(builder, sides.wanted, false)});
    int64_t places = 0;
    if (!type_is_float(sides.keys->type)) {
        Node *most = builder_size(builder, min_i64(count * MAX_PLACES_FOR_A_KEY, INT32_MAX));
        places = builder_await(
            builder,
            DECOMPOSE(builder,
                      "span = u64(max(k)) - u64(min(k)); i64(where(span < most, span + 1, 0))",
                      {"k", sides.keys}, {"most", most}),
            NULL, 0);
    }
    if (!places)
        return lookup_positions(builder, sides.keys, sides.wanted);
    Node *low = DECOMPOSE(builder, "u64(min(k))", {"k", sides.keys});
    Node *table = lookup_inverse(
        builder, DECOMPOSE(builder, "i32(u64(k) - low)", {"k", sides.keys}, {"low", low}), places);
    Node *at = DECOMPOSE(builder, "u64(v) - low", {"v", sides.wanted}, {"low", low});
    Node *is_inside = builder_binary(builder, &operation_less, at, builder_size(builder, places));
    Node *found = builder_take(
        builder, builder_stored(builder, table), 0,
        DECOMPOSE(builder, "where(is_inside, i32(at), 0)", {"is_inside", is_inside}, {"at", at}));
    return builder_select(builder, is_inside, found, builder_literal(builder, number_integer(-1)));
}

/* ---- One key from several -------------------------------------------------------------------- */

/* Each side's places among the distinct keys, which it counts. */
static Sides as_slots(Builder *builder, Sides sides, int64_t *count)
{
    Node *distinct = unique_by_sorting(builder, sides.keys);
    *count = shape_size(&distinct->shape);
    return (Sides){sides_match(builder, (Sides){sides.wanted, distinct}),
                   sides_match(builder, (Sides){sides.keys, distinct})};
}

static Sides both(Builder *builder, Sides first, Sides second)
{
    static const char digits[] = "where(a < 0 or b < 0, -1, i64(a) * n + b)";
    if (!first.keys)
        return second;
    int64_t count;
    first = as_slots(builder, first, &count);
    second = as_slots(builder, second, &count);
    Node *base = builder_size(builder, count);
    return (Sides){
        DECOMPOSE(builder, digits, {"a", first.wanted}, {"b", second.wanted}, {"n", base}),
        DECOMPOSE(builder, digits, {"a", first.keys}, {"b", second.keys}, {"n", base})};
}

/* ---- Keys of each kind ----------------------------------------------------------------------- */

static Sides flat(Builder *builder, Node *wanted, Node *keys)
{
    return (Sides){builder_flatten(builder, builder_array(builder, wanted)),
                   builder_flatten(builder, builder_array(builder, keys))};
}

static Sides cast_to(Builder *builder, const Value *wanted, const Value *keys, clave_type type)
{
    return flat(builder, numerals_cast(builder, wanted, type), numerals_cast(builder, keys, type));
}

static bool is_long(Builder *builder, const Value *value)
{
    if (value_has_numerals(value))
        return numerals_are_rounded(builder, value) || categories_are_i64(value->categories);
    clave_type type = value_array(builder, value)->type;
    return type == CLAVE_I64 || type == CLAVE_U64;
}

/* Where no type holds both, numbers are equal if they are so both as floats and as integers. */
static Sides of_numbers(Builder *builder, const Value *wanted, const Value *keys)
{
    Node *nodes[] = {value_node(builder, wanted), value_array(builder, keys)};
    if (node_is_complex(nodes[0]) || node_is_complex(nodes[1]))
        BUILDER_FAIL(builder, "keys cannot be complex; match real(z) and imag(z) as two keys");
    if (node_is_number(nodes[0]) && !type_is_float(nodes[0]->type))
        nodes[0] = builder_array(builder, nodes[0]);
    clave_type type = type_info[builder_common_type(builder, nodes, 2)].computes_as;
    if (!type_is_float(type))
        return cast_to(builder, wanted, keys, type == CLAVE_BOOL ? CLAVE_I32 : type);
    if (!is_long(builder, wanted) && !is_long(builder, keys))
        return cast_to(builder, wanted, keys,
                       type_is_float(nodes[0]->type) && type_is_float(nodes[1]->type) ? type
                                                                                      : CLAVE_F64);
    bool is_unsigned = nodes[0]->type == CLAVE_U64 || nodes[1]->type == CLAVE_U64;
    return both(builder, cast_to(builder, wanted, keys, CLAVE_F64),
                cast_to(builder, wanted, keys, is_unsigned ? CLAVE_U64 : CLAVE_I64));
}

typedef struct Translation {
    const Categories *own, *keys;
    int32_t *codes;
    int64_t shares;
} Translation;

/* Both lists of words are in order, so one walk finds a share of the wanted words among the keys'.
 */
static void translate_share(void *state, size_t share)
{
    const Translation *translation = state;
    const Categories *own = translation->own, *keys = translation->keys;
    int64_t count = (int64_t)own->present_count;
    int64_t code = share_start(count, (int64_t)share, translation->shares);
    int64_t end = share_start(count, (int64_t)share + 1, translation->shares);
    size_t at = 0;
    for (size_t high = keys->present_count; code < end && at < high;) {
        size_t middle = at + (high - at) / 2;
        if (strcmp(keys->words[middle], own->words[code]) < 0)
            at = middle + 1;
        else
            high = middle;
    }
    while (code < end) {
        int order = at < keys->present_count ? strcmp(keys->words[at], own->words[code]) : 1;
        if (order >= 0)
            translation->codes[code++] = order == 0 ? (int32_t)at : -1;
        at += order <= 0;
    }
}

/* A word that stands for a missing cell on one side may be a plain one on the other. */
static void translate_missing(const Categories *own, const Categories *keys, int32_t *codes)
{
    for (size_t code = own->present_count; code < own->count; code++) {
        CodeRange range = categories_find(keys, own->words[code]);
        codes[code] = range.first < range.end ? (int32_t)range.first : -1;
    }
    for (size_t key = keys->present_count; key < keys->count; key++) {
        CodeRange range = categories_find(own, keys->words[key]);
        if (range.first < range.end)
            codes[range.first] = (int32_t)key;
    }
}

static Node *in_codes_of(Builder *builder, const Value *wanted, const Categories *keys)
{
    const Categories *own = wanted->categories;
    int32_t *codes = ARENA_NEW(builder->arena, int32_t, own->count + 1);
    size_t shares = system_threads_for(own->count, MIN_WORDS_FOR_A_THREAD, SIZE_MAX);
    system_run_parallel(shares, translate_share, &(Translation){own, keys, codes, (int64_t)shares});
    translate_missing(own, keys, codes);
    return categorical_translate(builder, wanted->node,
                                 builder_intern(builder, codes, own->count * sizeof *codes),
                                 own->count);
}

static bool is_plain_text(const Value *value)
{
    return value->categories && value->categories->not_a_date && !value->categories->numerals;
}

static Sides of_text(Builder *builder, Value wanted, Value keys)
{
    if (is_plain_text(&wanted) && is_plain_text(&keys))
        wanted.node = in_codes_of(builder, &wanted, keys.categories);
    else
        categorical_unify(builder, &(ValueList){(Value *[]){&wanted, &keys}, 2});
    return flat(builder, builder_cast(builder, wanted.node, CLAVE_I32), keys.node);
}

static bool are_dates(const Value *value)
{
    return value->kind == VALUE_TIME || (value->categories && !value->categories->not_a_date &&
                                         value->categories->present_count > 0);
}

static bool is_empty(const Value *value)
{
    return value->node && shape_size(&value->node->shape) == 0;
}

static Sides of_one_key(Builder *builder, Value wanted, Value keys)
{
    if (wanted.kind == VALUE_TIME || keys.kind == VALUE_TIME ||
        (value_is_temporal(&wanted) && value_is_temporal(&keys) &&
         (are_dates(&wanted) || are_dates(&keys))) ||
        (are_dates(&keys) && wanted.string)) {
        temporal_unify(builder, (Value *[]){&wanted, &keys}, 2, true);
        return flat(builder, wanted.node, keys.node);
    }
    if (keys.categories && (wanted.categories || wanted.string))
        return of_text(builder, wanted, keys);
    /* A table with no rows has no word to show that a column is text. */
    if (is_empty(&wanted) || is_empty(&keys))
        return flat(builder, builder_cast(builder, several_elements(builder, &wanted), CLAVE_I32),
                    several_elements(builder, &keys));
    return of_numbers(builder, &wanted, &keys);
}

static Shape shape_of(Builder *builder, const Value *key)
{
    return key->kind == VALUE_STRING ? (Shape){0} : several_elements(builder, key)->shape;
}

Sides sides_of(Builder *builder, const Value *given_wanted, const Value *given_keys, Shape *shape)
{
    size_t count, wanted_count = 1;
    const Value *keys = grouping_keys(given_keys, &count);
    const Value *wanted =
        keys == given_keys ? given_wanted : value_items(given_wanted, &wanted_count);
    if (wanted_count != count)
        VALUE_FAIL(builder, given_wanted,
                   "the other side has %zu keys, so this needs a list of as many", count);
    *shape = shape_of(builder, wanted);
    Shape rows = shape_of(builder, keys);
    Sides sides = {0};
    for (size_t i = 0; i < count; i++) {
        Shape own = shape_of(builder, &keys[i]), other = shape_of(builder, &wanted[i]);
        if (own.rank != 1 || !shape_equal(&own, &rows))
            VALUE_FAIL(builder, &keys[i],
                       "these keys have shape %s, but must be a vector with one for each row",
                       shape_text(&own).text);
        if (!shape_equal(&other, shape))
            VALUE_FAIL(builder, &wanted[i], "these keys have shape %s, but the first %s",
                       shape_text(&other).text, shape_text(shape).text);
        sides = both(builder, sides, of_one_key(builder, wanted[i], keys[i]));
    }
    return sides;
}

/* ---- Messages -------------------------------------------------------------------------------- */

static const char *spell(Builder *builder, const Value *key, Node *row)
{
    if (key->kind == VALUE_STRING)
        return text_format(builder->arena, "'%.80s'", key->string);
    Node *element =
        DECOMPOSE(builder, "ravel(a)[row]", {"a", several_elements(builder, key)}, {"row", row});
    clave_type type = type_info[element->type].computes_as;
    Node *bits = builder_cast(
        builder, type_is_float(type) ? key_reversible(builder, element, false) : element,
        CLAVE_I64);
    int64_t value =
        (int64_t)number_bits(builder_guard(builder, builder_await_number(builder, bits)));
    if (key->categories)
        return text_format(builder->arena, "'%.80s'", key->categories->words[value]);
    if (key->kind == VALUE_TIME) {
        char *text = ARENA_NEW(builder->arena, char, TIME_TEXT_CAPACITY);
        time_format(key->time, value, time_unit_needed(key->time.unit, &value, 1), text);
        return text;
    }
    Number number = type_is_float(type)  ? key_number((uint64_t)value, type)
                    : type == CLAVE_U64  ? number_unsigned((uint64_t)value)
                    : type == CLAVE_BOOL ? number_bool(value != 0)
                                         : number_integer(value);
    return text_format(builder->arena, "%s", number_text(number).text);
}

const char *keys_spell(Builder *builder, const Value *keys, size_t count, Node *row)
{
    Text text = {builder->arena};
    for (size_t i = 0; i < count; i++)
        text_add(&text, "%s%s", i ? ", " : "", spell(builder, &keys[i], row));
    return text_format(builder->arena, count > 1 ? "[%s]" : "%s", text_string(&text));
}
