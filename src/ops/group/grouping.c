/* Whole keys that lie close together need no search: a key's slot is its distance from the least.
 * Any others are looked up among the distinct keys. The slots of several keys are the digits of one
 * number, which is a key in its turn. */
#include "ops/group/grouping.h"

#include "compiler/frontend/decomposition.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/await.h"
#include "compiler/ir/builder/view.h"
#include "core/integer.h"
#include "ops/group/lookup.h"
#include "ops/group/unique.h"
#include "ops/scan/scan.h"
#include "ops/scatter_add/scatter_add.h"
#include "ops/search/search.h"
#include "ops/several.h"

#include <inttypes.h>

enum { MAX_NARROW_SLOTS = 1 << 30, NOT_GIVEN = -1 };
enum { MIN_SAMPLED_KEYS = 1 << 16, SAMPLE_STEP = 61, LEAST_REPEATS = 3 };

/* ---- Slots ----------------------------------------------------------------------------------- */

static void use_keys_as_slots(Grouping *grouping, Node *keys, int64_t count)
{
    Builder *builder = grouping->builder;
    bool is_float = type_is_float(keys->type);
    Node *whole = keys;
    if (is_float || keys->type == CLAVE_BOOL)
        whole = builder_cast(builder, keys, is_float ? CLAVE_I64 : CLAVE_I32);
    /* Comparing 64-bit keys is dear enough on a CPU to do it just once. */
    const char *test = is_float                  ? "0 <= whole < count and whole == k"
                       : keys->type == CLAVE_I64 ? "u64(k) < count"
                                                 : "0 <= k < count";
    Node *is_sound = DECOMPOSE(builder, test, {"k", keys}, {"whole", whole},
                               {"count", builder_size(builder, count)});
    const char *deferred_error =
        text_format(builder->arena,
                    is_float ? "with groups=%" PRId64 ", keys must be whole, from 0 to %" PRId64
                             : "the key {} is out of range: with groups=%" PRId64
                               ", keys must be from 0 to %" PRId64,
                    count, count - 1);
    grouping->slots =
        builder_cast(builder, builder_require(builder, whole, is_sound, deferred_error),
                     count <= MAX_NARROW_SLOTS ? CLAVE_I32 : CLAVE_I64);
    grouping->count = count;
}

/* False if there would be more slots than keys. Float keys get a last slot for NaN. */
static bool find_slots_by_distance(Grouping *grouping, Node *keys)
{
    Builder *builder = grouping->builder;
    bool is_float = type_is_float(keys->type);
    Node *whole = is_float ? builder_cast(builder, keys, CLAVE_I32) : keys;
    Value facts =
        builder_decompose(builder,
                          is_float ? "i32(nanmin(k)), i32(nanmax(k)), all(k == whole or k != k)"
                                   : "min(k), max(k), true",
                          (Binding[]){{"k", keys}, {"whole", whole}, {0}});
    /* One wait gives one number. Distances wrap, so they need only 32 bits of the least key. */
    int64_t most = min_i64(shape_size(&keys->shape), MAX_NARROW_SLOTS - 1);
    Node *packed =
        DECOMPOSE(builder,
                  "span = u64(high) - u64(low)\n"
                  "i64(where(are_whole and span < most, (span + 1) << 32 | u32(low), 0))",
                  {"low", facts.items[0].node}, {"high", facts.items[1].node},
                  {"are_whole", facts.items[2].node}, {"most", builder_size(builder, most)});
    int64_t answer = builder_await(builder, packed, NULL, 0), count = answer >> 32;
    if (count == 0)
        return false;
    grouping->slots = DECOMPOSE(builder, "i32(u32(whole) - low)", {"whole", whole},
                                {"low", builder_size(builder, answer & UINT32_MAX)});
    if (is_float)
        grouping->slots =
            DECOMPOSE(builder, "where(k == k, slots, last)", {"k", keys},
                      {"slots", grouping->slots}, {"last", builder_size(builder, count)});
    grouping->count = count + is_float;
    grouping->has_gaps = is_float || count > 2;
    return true;
}

static void find_slots_among(Grouping *grouping, Node *keys, Node *distinct)
{
    Builder *builder = grouping->builder;
    grouping->count = shape_size(&distinct->shape);
    grouping->slots = grouping->count <= MAX_LOOKUP_ENTRIES
                          ? lookup_positions(builder, distinct, keys)
                          : search_sorted(builder, distinct, keys, false);
}

/* Where keys repeat often, a sample has nearly all of them, which saves sorting the rest. */
static bool find_slots_by_sample(Grouping *grouping, Node *keys)
{
    Builder *builder = grouping->builder;
    int64_t length = shape_size(&keys->shape);
    if (length < MIN_SAMPLED_KEYS)
        return false;
    Node *sample =
        DECOMPOSE(builder, "k[::step]", {"k", keys}, {"step", builder_size(builder, SAMPLE_STEP)});
    Node *seen = unique_by_sorting(builder, sample);
    if (shape_size(&seen->shape) >
        min_i64(length / SAMPLE_STEP / LEAST_REPEATS, MAX_LOOKUP_ENTRIES))
        return false;
    find_slots_among(grouping, keys, seen);
    Node *is_missed = DECOMPOSE(builder, "slots < 0", {"slots", grouping->slots});
    Node *missed = scan_nonzero(builder, is_missed, &grouping->slots);
    if (shape_size(&missed->shape) > 0) {
        Node *all = DECOMPOSE(builder, "concat(seen, k[missed])", {"k", keys}, {"seen", seen},
                              {"missed", missed});
        find_slots_among(grouping, keys, unique_by_sorting(builder, all));
    }
    return true;
}

/* With `are_slots`, the keys are known to lie below the count, though not to use all of it. */
static Grouping *group_keys(Builder *builder, Node *keys, int64_t count, bool are_slots)
{
    static const char tag = 0; /* sets these apart from the graph's own parts */
    int64_t identity[] = {(intptr_t)&tag, (intptr_t)keys, count, are_slots};
    void **known = map_place(&builder->known_parts, identity, sizeof identity);
    if (*known)
        return *known;
    Grouping *grouping = ARENA_NEW(builder->arena, Grouping, 1);
    *grouping = (Grouping){builder, keys->shape};
    keys = builder_flatten(builder, keys);
    if (are_slots)
        *grouping = (Grouping){builder, grouping->shape, keys, count, .has_gaps = true};
    else if (count != NOT_GIVEN)
        use_keys_as_slots(grouping, keys, count);
    else if (shape_size(&keys->shape) == 0)
        grouping->slots = builder_cast(builder, keys, CLAVE_I32);
    else if (!find_slots_by_distance(grouping, keys) && !find_slots_by_sample(grouping, keys))
        find_slots_among(grouping, keys, unique_by_sorting(builder, keys));
    return *known = grouping;
}

Node *grouping_close_keys(Builder *builder, Node *keys)
{
    Node *flat = builder_flatten(builder, keys);
    if (!find_slots_by_distance(&(Grouping){builder}, flat))
        return NULL;
    Grouping *grouping = group_keys(builder, keys, NOT_GIVEN, false);
    Node *distances = builder_positions(builder, &(Shape){1, {grouping->count}});
    Node *distinct = DECOMPOSE(builder, "u64(k[0]) - u64(slots[0]) + u64(distances)", {"k", flat},
                               {"slots", grouping->slots}, {"distances", distances});
    return grouping_keep(grouping, builder_cast(builder, distinct, keys->type), NULL);
}

/* ---- Arguments ------------------------------------------------------------------------------- */

static Node *keys_of(Builder *builder, const Value *by)
{
    Node *keys = several_keys(builder, by);
    if (keys->shape.rank == 0)
        VALUE_FAIL(builder, by, "by= needs an array with a key for each row, not a single value");
    return keys;
}

/* Lists that are written out inside a list are the rows of one key. */
const Value *grouping_keys(const Value *by, size_t *count)
{
    bool are_several = value_is_sequence(by) && by->count > 0;
    for (size_t i = 0; are_several && i < by->count; i++) {
        const Value *key = &by->items[i];
        are_several = !key->is_written_out &&
                      (key->node ? key->node->shape.rank > 0 : value_is_sequence(key));
    }
    *count = are_several ? by->count : 1;
    return are_several ? by->items : by;
}

static Grouping *refine(const Grouping *outer, const Grouping *inner)
{
    Builder *builder = outer->builder;
    int64_t count = saturated_product(outer->count, inner->count);
    bool are_close = count <= min_i64(shape_size(&outer->shape), MAX_NARROW_SLOTS);
    Node *both = DECOMPOSE(builder, are_close ? "i32(a) * n + i32(b)" : "i64(a) * n + i64(b)",
                           {"a", outer->slots}, {"b", inner->slots},
                           {"n", builder_size(builder, inner->count)});
    return group_keys(builder, builder_reshape(builder, both, &outer->shape),
                      are_close ? count : NOT_GIVEN, are_close);
}

Grouping *grouping_by(Builder *builder, const Value *keys, size_t count)
{
    Grouping *all = NULL;
    for (const Value *key = keys; key < keys + count; key++) {
        Node *node = keys_of(builder, key);
        if (all && !shape_equal(&node->shape, &all->shape))
            VALUE_FAIL(builder, key,
                       "these keys have shape %s, but the first %s; each needs one for each row",
                       shape_text(&node->shape).text, shape_text(&all->shape).text);
        Grouping *own = group_keys(builder, node, NOT_GIVEN, false);
        all = all ? refine(all, own) : own;
    }
    return all;
}

static int64_t count_of(Builder *builder, const Value *groups, const Node *keys)
{
    int64_t count = value_count(builder, groups, "groups");
    if (count == 0 && shape_size(&keys->shape) > 0)
        VALUE_FAIL(builder, groups, "there are keys, so groups must be at least 1");
    return count;
}

Grouping *grouping_of(Builder *builder, const Value *by, const Value *groups, const Value *axis,
                      const Value *keepdims)
{
    if (!value_is_given(by)) {
        if (value_is_given(groups))
            VALUE_FAIL(builder, groups, "groups= says how many groups by= makes, so give by= too");
        return NULL;
    }
    if (value_is_given(axis))
        VALUE_FAIL(
            builder, axis,
            "by= groups rows, and takes no axis; transpose the values to group their columns");
    if (value_flag(builder, keepdims, "keepdims", false))
        VALUE_FAIL(builder, keepdims, "by= gives a row for each group, and takes no keepdims");
    size_t count;
    const Value *several = grouping_keys(by, &count);
    if (!value_is_given(groups))
        return grouping_by(builder, several, count);
    if (count > 1 || several->kind == VALUE_TIME)
        VALUE_FAIL(builder, groups, "with groups=, by= takes one array of whole numbers");
    Node *keys = keys_of(builder, several);
    return group_keys(builder, keys, count_of(builder, groups, keys), false);
}

/* ---- Rows and tables ------------------------------------------------------------------------- */

Node *grouping_values(const Grouping *grouping, const Value *given)
{
    Builder *builder = grouping->builder;
    const Shape *shape = &grouping->shape;
    Node *values = value_array(builder, given);
    if (values->shape.rank == 0)
        return builder_broadcast(builder, values, shape);
    bool matches = values->shape.rank >= shape->rank;
    for (int64_t axis = 0; axis < shape->rank; axis++)
        matches &= values->shape.lengths[axis] == shape->lengths[axis];
    if (!matches)
        VALUE_FAIL(builder, given,
                   "the values have shape %s, but the keys %s; by= needs a key for each row",
                   shape_text(&values->shape).text, shape_text(shape).text);
    return values;
}

Node *grouping_rows(const Grouping *grouping, Node *values)
{
    Shape shape = grouping->slots->shape;
    for (int64_t axis = grouping->shape.rank; axis < values->shape.rank; axis++)
        shape.lengths[shape.rank++] = values->shape.lengths[axis];
    return builder_reshape(grouping->builder, values, &shape);
}

Node *grouping_column(const Grouping *grouping, Node *vector, const Node *rows)
{
    Shape shape = vector->shape;
    while (shape.rank < rows->shape.rank)
        shape.lengths[shape.rank++] = 1;
    return builder_reshape(grouping->builder, vector, &shape);
}

Node *grouping_spread(const Grouping *grouping, Node *table)
{
    Builder *builder = grouping->builder;
    return builder_take(builder, builder_stored(builder, table), 0,
                        grouping_column(grouping, grouping->slots, table));
}

Node *grouping_counts(const Grouping *grouping)
{
    return scatter_add_counts(grouping->builder, grouping->slots, grouping->count);
}

Node *grouping_first_rows(Grouping *grouping)
{
    Builder *builder = grouping->builder;
    const Shape *shape = &grouping->slots->shape;
    Node *length = builder_size(builder, shape_size(shape));
    Node *from_end =
        builder_binary(builder, &operation_subtract, length, builder_positions(builder, shape));
    from_end =
        builder_cast(builder, from_end, shape_size(shape) <= UINT32_MAX ? CLAVE_U32 : CLAVE_U64);
    Node *farthest = scatter_add_peaks(builder, from_end, grouping->slots, grouping->count);
    return DECOMPOSE(builder, "length - i64(farthest)", {"length", length},
                     {"farthest", grouping_keep(grouping, farthest, farthest)});
}

Node *grouping_keep(Grouping *grouping, Node *table, Node *counts)
{
    Builder *builder = grouping->builder;
    if (!grouping->has_gaps)
        return table;
    if (!grouping->used) {
        if (!counts || shape_size(&counts->shape) == 0)
            counts = grouping_counts(grouping);
        Node *is_used =
            DECOMPOSE(builder, "reshape(counts, slots, -1)[:, 0] != 0", {"counts", counts},
                      {"slots", builder_size(builder, grouping->count)});
        grouping->used = scan_nonzero(builder, is_used, &table);
    }
    if (shape_size(&grouping->used->shape) == grouping->count)
        return table;
    return builder_take(builder, table, 0, grouping_column(grouping, grouping->used, table));
}
