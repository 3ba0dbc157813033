/* Whole keys that lie close together need no search: a key's slot is its distance from the least.
 * Any others are looked up among the distinct keys. */
#include "ops/group/grouping.h"

#include "compiler/frontend/recipe.h"
#include "compiler/frontend/words.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/await.h"
#include "compiler/ir/builder/view.h"
#include "core/integer.h"
#include "ops/group/lookup.h"
#include "ops/group/unique.h"
#include "ops/scan/scan.h"
#include "ops/scatter_add/bins.h"
#include "ops/search/search.h"

#include <inttypes.h>

enum { MOST_NARROW_SLOTS = 1 << 30, NOT_GIVEN = -1 };
enum { FEWEST_SAMPLED_KEYS = 1 << 16, SAMPLE_STEP = 61, LEAST_REPEATS = 3 };

/* ---- Slots ----------------------------------------------------------------------------------- */

static void use_keys_as_slots(Grouping *grouping, Node *keys, int64_t count)
{
    Graph *graph = grouping->graph;
    bool is_float = type_is_float(keys->type);
    Node *whole = keys;
    if (is_float || keys->type == CLAVE_BOOL)
        whole = graph_cast(graph, keys, is_float ? CLAVE_I64 : CLAVE_I32);
    /* Comparing 64-bit keys is dear enough on a CPU to do it just once. */
    const char *test = is_float                  ? "0 <= whole < count and whole == k"
                       : keys->type == CLAVE_I64 ? "u64(k) < count"
                                                 : "0 <= k < count";
    Node *is_sound =
        RECIPE(graph, test, {"k", keys}, {"whole", whole}, {"count", graph_size(graph, count)});
    const char *complaint =
        text_format(graph->arena,
                    is_float ? "with groups=%" PRId64 ", keys must be whole, from 0 to %" PRId64
                             : "the key {} is out of range: with groups=%" PRId64
                               ", keys must be from 0 to %" PRId64,
                    count, count - 1);
    grouping->slots = graph_cast(graph, graph_require(graph, whole, is_sound, complaint),
                                 count <= MOST_NARROW_SLOTS ? CLAVE_I32 : CLAVE_I64);
    grouping->count = count;
}

/* False if there would be more slots than keys. Float keys get a last slot for NaN. */
static bool find_slots_by_distance(Grouping *grouping, Node *keys)
{
    Graph *graph = grouping->graph;
    bool is_float = type_is_float(keys->type);
    Node *whole = is_float ? graph_cast(graph, keys, CLAVE_I32) : keys;
    Value facts =
        graph_recipe(graph,
                     is_float ? "i32(nanmin(k)), i32(nanmax(k)), all(k == whole or k != k)"
                              : "min(k), max(k), true",
                     (Ingredient[]){{"k", keys}, {"whole", whole}, {0}});
    /* One wait gives one number. Distances wrap, so they need only 32 bits of the least key. */
    int64_t most = lesser(shape_size(&keys->shape), MOST_NARROW_SLOTS - 1);
    Node *packed = RECIPE(graph,
                          "span = u64(high) - u64(low)\n"
                          "i64(where(are_whole and span < most, (span + 1) << 32 | u32(low), 0))",
                          {"low", facts.items[0].node}, {"high", facts.items[1].node},
                          {"are_whole", facts.items[2].node}, {"most", graph_size(graph, most)});
    int64_t answer = graph_await(graph, packed, NULL, 0), count = answer >> 32;
    if (count == 0)
        return false;
    grouping->slots = RECIPE(graph, "i32(u32(whole) - low)", {"whole", whole},
                             {"low", graph_size(graph, answer & UINT32_MAX)});
    if (is_float)
        grouping->slots = RECIPE(graph, "where(k == k, slots, last)", {"k", keys},
                                 {"slots", grouping->slots}, {"last", graph_size(graph, count)});
    grouping->count = count + is_float;
    grouping->has_gaps = is_float || count > 2;
    return true;
}

static void find_slots_among(Grouping *grouping, Node *keys, Node *distinct)
{
    Graph *graph = grouping->graph;
    grouping->count = shape_size(&distinct->shape);
    grouping->slots = grouping->count <= MOST_LOOKUP_ENTRIES
                          ? lookup_positions(graph, distinct, keys)
                          : search_sorted(graph, distinct, keys, false);
}

/* Where keys repeat often, a sample has nearly all of them, which saves sorting the rest. */
static bool find_slots_by_sample(Grouping *grouping, Node *keys)
{
    Graph *graph = grouping->graph;
    int64_t length = shape_size(&keys->shape);
    if (length < FEWEST_SAMPLED_KEYS)
        return false;
    Node *sample =
        RECIPE(graph, "k[::step]", {"k", keys}, {"step", graph_size(graph, SAMPLE_STEP)});
    Node *seen = unique_by_sorting(graph, sample);
    if (shape_size(&seen->shape) >
        lesser(length / SAMPLE_STEP / LEAST_REPEATS, MOST_LOOKUP_ENTRIES))
        return false;
    find_slots_among(grouping, keys, seen);
    Node *is_missed = RECIPE(graph, "slots < 0", {"slots", grouping->slots});
    Node *missed = scan_nonzero(graph, is_missed, &grouping->slots);
    if (shape_size(&missed->shape) > 0) {
        Node *all = RECIPE(graph, "concat(seen, k[missed])", {"k", keys}, {"seen", seen},
                           {"missed", missed});
        find_slots_among(grouping, keys, unique_by_sorting(graph, all));
    }
    return true;
}

static Grouping *group_keys(Graph *graph, Node *keys, int64_t count)
{
    static const char tag = 0; /* sets these apart from the graph's own parts */
    int64_t identity[] = {(intptr_t)&tag, (intptr_t)keys, count};
    void **known = map_place(&graph->known_parts, identity, sizeof identity);
    if (*known)
        return *known;
    Grouping *grouping = ARENA_NEW(graph->arena, Grouping, 1);
    *grouping = (Grouping){graph, keys->shape};
    keys = graph_flatten(graph, keys);
    if (count != NOT_GIVEN)
        use_keys_as_slots(grouping, keys, count);
    else if (shape_size(&keys->shape) == 0)
        grouping->slots = graph_cast(graph, keys, CLAVE_I32);
    else if (!find_slots_by_distance(grouping, keys) && !find_slots_by_sample(grouping, keys))
        find_slots_among(grouping, keys, unique_by_sorting(graph, keys));
    return *known = grouping;
}

Node *grouping_close_keys(Graph *graph, Node *keys)
{
    Node *flat = graph_flatten(graph, keys);
    if (!find_slots_by_distance(&(Grouping){graph}, flat))
        return NULL;
    Grouping *grouping = group_keys(graph, keys, NOT_GIVEN);
    Node *distances = graph_positions(graph, &(Shape){1, {grouping->count}});
    Node *distinct = RECIPE(graph, "u64(k[0]) - u64(slots[0]) + u64(distances)", {"k", flat},
                            {"slots", grouping->slots}, {"distances", distances});
    return grouping_keep(grouping, graph_cast(graph, distinct, keys->type), NULL);
}

/* ---- Arguments ------------------------------------------------------------------------------- */

/* Text is grouped by its codes, which are in its order. */
static Node *keys_of(Graph *graph, const Value *by)
{
    Value codes = words_codes(by);
    Node *keys = value_array(graph, &codes);
    if (keys->shape.rank == 0)
        VALUE_FAIL(graph, by, "by= needs an array with a key for each row, not a single value");
    return keys;
}

static int64_t count_of(Graph *graph, const Value *groups, const Node *keys)
{
    if (!value_is_given(groups))
        return NOT_GIVEN;
    int64_t count = value_integer(graph, groups, "groups");
    if (count < 0)
        VALUE_FAIL(graph, groups, "groups cannot be negative");
    if (count == 0 && shape_size(&keys->shape) > 0)
        VALUE_FAIL(graph, groups, "there are keys, so groups must be at least 1");
    return count;
}

Grouping *grouping_of(Graph *graph, const Value *by, const Value *groups, const Value *axis,
                      const Value *keepdims)
{
    if (!value_is_given(by)) {
        if (value_is_given(groups))
            VALUE_FAIL(graph, groups, "groups= says how many groups by= makes, so give by= too");
        return NULL;
    }
    if (value_is_given(axis))
        VALUE_FAIL(
            graph, axis,
            "by= groups rows, and takes no axis; transpose the values to group their columns");
    if (value_flag(graph, keepdims, "keepdims", false))
        VALUE_FAIL(graph, keepdims, "by= gives a row for each group, and takes no keepdims");
    Node *keys = keys_of(graph, by);
    return group_keys(graph, keys, count_of(graph, groups, keys));
}

/* ---- Rows and tables ------------------------------------------------------------------------- */

Node *grouping_values(const Grouping *grouping, const Value *given)
{
    Graph *graph = grouping->graph;
    const Shape *shape = &grouping->shape;
    Node *values = value_array(graph, given);
    if (values->shape.rank == 0)
        return graph_broadcast(graph, values, shape);
    bool matches = values->shape.rank >= shape->rank;
    for (int64_t axis = 0; axis < shape->rank; axis++)
        matches &= values->shape.lengths[axis] == shape->lengths[axis];
    if (!matches)
        VALUE_FAIL(graph, given,
                   "the values have shape %s, but the keys %s; by= needs a key for each row",
                   shape_text(&values->shape).text, shape_text(shape).text);
    return values;
}

Node *grouping_rows(const Grouping *grouping, Node *values)
{
    Shape shape = grouping->slots->shape;
    for (int64_t axis = grouping->shape.rank; axis < values->shape.rank; axis++)
        shape.lengths[shape.rank++] = values->shape.lengths[axis];
    return graph_reshape(grouping->graph, values, &shape);
}

Node *grouping_column(const Grouping *grouping, Node *vector, const Node *rows)
{
    Shape shape = vector->shape;
    while (shape.rank < rows->shape.rank)
        shape.lengths[shape.rank++] = 1;
    return graph_reshape(grouping->graph, vector, &shape);
}

Node *grouping_spread(const Grouping *grouping, Node *table)
{
    Graph *graph = grouping->graph;
    return graph_take(graph, graph_stored(graph, table), 0,
                      grouping_column(grouping, grouping->slots, table));
}

Node *grouping_counts(const Grouping *grouping)
{
    return bins_count(grouping->graph, grouping->slots, grouping->count);
}

Node *grouping_keep(Grouping *grouping, Node *table, Node *counts)
{
    Graph *graph = grouping->graph;
    if (!grouping->has_gaps)
        return table;
    if (!grouping->used) {
        if (!counts || shape_size(&counts->shape) == 0)
            counts = grouping_counts(grouping);
        Node *is_used = RECIPE(graph, "reshape(counts, slots, -1)[:, 0] != 0", {"counts", counts},
                               {"slots", graph_size(graph, grouping->count)});
        grouping->used = scan_nonzero(graph, is_used, &table);
    }
    if (shape_size(&grouping->used->shape) == grouping->count)
        return table;
    return graph_take(graph, table, 0, grouping_column(grouping, grouping->used, table));
}
