/* The functions of tables: lookups, joins, ranks and shifts. */
#include "compiler/frontend/decomposition.h"
#include "compiler/ir/builder/absence.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/await.h"
#include "compiler/ir/builder/view.h"
#include "ops/along.h"
#include "ops/group/grouping.h"
#include "ops/group/lineup.h"
#include "ops/group/matching.h"
#include "ops/group/unique.h"
#include "ops/groups.h"
#include "ops/order/key.h"
#include "ops/order/sort.h"
#include "ops/scan/scan.h"
#include "ops/several.h"

#include <inttypes.h>

enum { MAX_PAIR_BITS = 36 };

static Value call_named(Builder *builder, const char *name, const Value *values, size_t count)
{
    Argument arguments[MAX_PARAMETERS] = {0};
    for (size_t i = 0; i < count; i++)
        arguments[i].value = values[i];
    return function_call(builder, function_find(builder->catalogue, name), arguments, count);
}

/* values[rows], and the filling where a row is -1. Without one, that is a missing cell. */
static Value take_or_fill(Builder *builder, const Value *values, Node *rows, Value filling,
                          bool has_gaps)
{
    Node *elements = several_elements(builder, values);
    Shape column = rows->shape, whole = rows->shape;
    for (int64_t axis = 1; axis < elements->shape.rank; axis++) {
        builder_add_axis(builder, &column, 1);
        builder_add_axis(builder, &whole, elements->shape.lengths[axis]);
    }
    Value at = value_of(has_gaps ? DECOMPOSE(builder, "maximum(i, 0)", {"i", rows}) : rows);
    Value taken =
        elements->shape.lengths[0] > 0
            ? value_subscript(builder, &(Value){VALUE_NODE, .node = elements}, &at, 1)
            : value_of(builder_fill(builder, builder_size(builder, 0), elements->type, &whole));
    taken = value_like(builder, taken.node, values);
    if (!has_gaps)
        return taken;
    if (!value_is_given(&filling))
        filling = builder_decompose(
            builder, values->categories && !value_has_numerals(values) ? "\"\"" : "nan", NULL);
    Value is_there =
        value_of(DECOMPOSE(builder, "i >= 0", {"i", builder_reshape(builder, rows, &column)}));
    return call_named(builder, "where", (Value[]){is_there, taken, filling}, 3);
}

/* ---- lookup and join ------------------------------------------------------------------------- */

static _Noreturn void fail_on_data(Builder *builder, const Value *value, const char *message)
{
    SourceSpan span = value->span.source ? value->span : builder->span;
    arena_abandon(builder->arena,
                  FAIL(CLAVE_ERROR_DATA, "%s%s", message, source_span_quote(builder->arena, span)));
}

static void refuse_repeats(Builder *builder, const Value *given, Node *keys)
{
    if (shape_size(&unique_by_sorting(builder, keys)->shape) == shape_size(&keys->shape))
        return;
    Node *row = DECOMPOSE(
        builder,
        "order = argsort(k); s = k[order]; min(where(s[1:] == s[:-1], order[1:], size(k)))",
        {"k", key_of(builder, keys, false)});
    size_t count;
    const Value *several = grouping_keys(given, &count);
    fail_on_data(builder, given,
                 text_format(builder->arena,
                             "the key %s is there more than once, so lookup cannot choose; for "
                             "every match, write i, j = join(wanted, keys)",
                             keys_spell(builder, several, count, row)));
}

/* Returns the rows again, as the next stage has them. */
static Node *refuse_absent(Builder *builder, const Value *given, Node *rows)
{
    Node *absent = scan_nonzero(builder, DECOMPOSE(builder, "i < 0", {"i", rows}), &rows);
    if (shape_size(&absent->shape) == 0)
        return rows;
    size_t count;
    bool are_several = grouping_keys(&given[1], &count) != &given[1];
    const char *key = keys_spell(builder, are_several ? given->items : given, count,
                                 DECOMPOSE(builder, "i[0]", {"i", absent}));
    int64_t others = shape_size(&absent->shape) - 1;
    const char *more =
        others ? text_format(builder->arena, ", nor are those of %" PRId64 " more row%s", others,
                             others > 1 ? "s" : "")
               : "";
    fail_on_data(builder, given,
                 text_format(builder->arena,
                             "the key %s is not among the keys%s; give default=, as in default=nan",
                             key, more));
}

static Value build_lookup(const Call *call)
{
    Builder *builder = call->builder;
    const Value *given = call->arguments;
    Shape shape;
    Sides sides = sides_of(builder, &given[0], &given[1], &shape);
    const Shape *table = &several_elements(builder, &given[2])->shape;
    if (table->rank == 0 || table->lengths[0] != shape_size(&sides.keys->shape))
        VALUE_FAIL(builder, &given[2],
                   "the values have shape %s, but the keys %s; each key needs a row",
                   shape_text(table).text, shape_text(&sides.keys->shape).text);
    refuse_repeats(builder, &given[1], sides.keys);
    Node *rows = sides_match(builder, sides);
    if (!call->is_bound[3])
        rows = refuse_absent(builder, given, rows);
    return take_or_fill(builder, &given[2], builder_reshape(builder, rows, &shape), given[3],
                        call->is_bound[3]);
}

/* With distinct keys, each row on the left has at most one match. */
static void join_distinct(Builder *builder, Sides sides, bool keeps_all, Node *rows[2])
{
    rows[1] = sides_match(builder, sides);
    rows[0] = builder_positions(builder, &rows[1]->shape);
    if (keeps_all)
        return;
    rows[0] = scan_nonzero(builder, DECOMPOSE(builder, "j >= 0", {"j", rows[1]}), &rows[1]);
    if (!shape_equal(&rows[0]->shape, &rows[1]->shape))
        rows[1] = along_take(builder, rows[1], rows[0]);
}

/* Sorted, the rows of each key on the right are a run, of which a row on the left takes all. */
static void join_runs(Builder *builder, Sides sides, Node *distinct, bool keeps_all, Node *rows[2])
{
    Node *order = sort_positions(builder, sides.keys, false);
    Binding bindings[] = {{"k", key_of(builder, sides.keys, false)},
                          {"distinct", key_of(builder, distinct, false)},
                          {"order", order},
                          {"run", sides_match(builder, (Sides){sides.wanted, distinct})},
                          {"least", builder_size(builder, keeps_all)},
                          {0}};
    const Value *found =
        builder_decompose(builder,
                          "bounds = append(searchsorted(k[order], distinct), size(k))\n"
                          "at = maximum(run, 0); stop = where(run < 0, -1, bounds[at + 1])\n"
                          "cumsum(where(run < 0, least, stop - bounds[at])), stop",
                          bindings)
            .items;
    Node *kept[] = {found[0].node, found[1].node, order};
    builder_break(builder, (Pause){0}, kept, COUNT_OF(kept));
    int64_t total =
        builder_await(builder, DECOMPOSE(builder, "ends[-1]", {"ends", kept[0]}), NULL, 0);
    if (total > INT64_C(1) << MAX_PAIR_BITS)
        fail_on_data(
            builder, &(Value){0},
            text_format(builder->arena,
                        "this join has %" PRId64 " pairs, past the limit of 2^%d, because "
                        "keys repeat on both sides; join on more keys, as in join([a, b], [c, d])",
                        total, MAX_PAIR_BITS));
    found = builder_decompose(
                builder,
                "place = arange(total); i = searchsorted(ends, place, \"right\")\n"
                "at = stop[i] - (ends[i] - place); i, where(at < 0, -1, order[maximum(at, 0)])",
                (Binding[]){{"ends", kept[0]},
                            {"stop", kept[1]},
                            {"order", kept[2]},
                            {"total", builder_size(builder, total)},
                            {0}})
                .items;
    rows[0] = found[0].node;
    rows[1] = found[1].node;
}

static Value build_join(const Call *call)
{
    static const char *const kinds[] = {"inner", "left", NULL}, *const fields[] = {"i", "j", NULL};
    Builder *builder = call->builder;
    const Value *given = call->arguments;
    bool keeps_all = value_choice(builder, &given[2], "how", kinds);
    Shape shape;
    Sides sides = sides_of(builder, &given[0], &given[1], &shape);
    if (shape.rank > 1)
        VALUE_FAIL(builder, &given[0],
                   "these keys have shape %s, but must be a vector with one for each row",
                   shape_text(&shape).text);
    Node *distinct = unique_by_sorting(builder, sides.keys), *rows[2];
    if (shape_equal(&distinct->shape, &sides.keys->shape) || shape_size(&shape) == 0)
        join_distinct(builder, sides, keeps_all, rows);
    else
        join_runs(builder, sides, distinct, keeps_all, rows);
    Value *results = ARENA_NEW(builder->arena, Value, 2);
    for (size_t side = 0; side < 2; side++)
        results[side] = value_of(builder_cast(builder, rows[side], CLAVE_I64));
    if (keeps_all)
        results[1].node = absence_mark(builder, results[1].node,
                                       "join gave -1 for a row with no match, which is no index; "
                                       "test for it, as in where(j >= 0, b[j], nan)");
    return (Value){VALUE_TUPLE, .items = results, .count = 2, .fields = fields};
}

/* ---- shift and rank -------------------------------------------------------------------------- */

static const Shape *rows_of(const Call *call)
{
    const Shape *shape = &several_elements(call->builder, call->arguments)->shape;
    if (shape->rank == 0)
        VALUE_FAIL(call->builder, call->arguments, "%s needs an array, not a single value",
                   call->function->name);
    return shape;
}

static Value build_shift(const Call *call)
{
    Builder *builder = call->builder;
    const Value *given = call->arguments;
    Node *length = builder_size(builder, rows_of(call)->lengths[0]);
    int64_t distance = value_is_given(&given[1]) ? value_integer(builder, &given[1], "n") : 1;
    Lineup lineup;
    Node *rows = lineup_of(call, &lineup)
                     ? lineup_earlier_rows(&lineup, distance)
                     : DECOMPOSE(builder, "i = arange(length) - n; where(i < length, i, -1)",
                                 {"length", length}, {"n", builder_size(builder, distance)});
    return take_or_fill(builder, &given[0], rows, given[3], true);
}

#define RUNS                                                                                       \
    "i = arange(size(a)); v = a[order]; opens_group = g != roll(g, 1) or i == 0\n"                 \
    "opens = opens_group or v != roll(v, 1); start = cummax(where(opens_group, i, 0))\n"           \
    "low = cummax(where(opens, i, 0)) - start + 1; runs = cumsum(opens)\n"                         \
    "high = cummin(where(roll(opens, -1), i, size(a))[::-1])[::-1] - start + 1\n"

static Value build_rank(const Call *call)
{
    static const char *const methods[] = {"average", "min", "max", "first", "dense", NULL};
    static const char *const ranks[] = {RUNS "(low + high) / 2", RUNS "low", RUNS "high",
                                        RUNS "i - start + 1",
                                        RUNS "runs - cummax(where(opens_group, runs, 0)) + 1"};
    Builder *builder = call->builder;
    const Value *given = call->arguments, none = {0};
    const Shape *shape = rows_of(call);
    const Grouping *grouping = grouping_of(builder, &given[1], &none, &none, &none);
    if (shape->rank > 1 || (grouping && !shape_equal(&grouping->shape, shape)))
        VALUE_FAIL(builder, given,
                   "rank needs a vector, with a value for each key, but this has shape %s",
                   shape_text(shape).text);
    size_t method = value_choice(builder, &given[2], "method", methods);
    Lineup lineup = {builder, call_decompose(call, "argsort(a, descending=descending)", NULL).node,
                     builder_fill(builder, builder_size(builder, 0), CLAVE_I32, shape)};
    if (grouping) {
        Node *slots = builder_stored(builder, along_take(builder, grouping->slots, lineup.order));
        lineup.order = builder_stored(
            builder, along_take(builder, lineup.order, sort_positions(builder, slots, false)));
        lineup.slots = sort_values(builder, slots, false);
    }
    Node *sorted =
        CALL_DECOMPOSE(call, ranks[method], {"order", lineup.order}, {"g", lineup.slots}).node;
    return CALL_DECOMPOSE(call, "where(isnan(a), nan, ranks)",
                          {"ranks", lineup_restore(&lineup, sorted)});
}

static const Function functions[] = {
    {"lookup", "wanted, keys, values, default=None",
     "The value that goes with each wanted key. A key that repeats is an error, and so is an "
     "absent "
     "one with no default.",
     "lookup([7, 5, 6], [5, 7], [50, 70], default=0)", "70 50 0", build_lookup},
    {"join", "left, right, how=\"inner\"",
     "The rows i and j of each pair of equal keys, in order. With how=\"left\", a row with no "
     "match "
     "gets j = -1.",
     "i, j = join([5, 6, 7], [7, 5, 7]); j", "1 0 2", build_join},
    {"shift", "a, n=1, *, by=None, fill=None",
     "The row that comes n before each, in its group; missing where there is none.",
     "shift([1, 2, 3])", "nan 1.0 2.0", build_shift},
    {"rank", "a, *, by=None, method=\"average\", descending=false",
     "Each value's place in its group's order, from 1. Ties may also get \"min\", \"max\", "
     "\"first\" "
     "or \"dense\".",
     "rank([30, 10, 30])", "2.5 1.0 2.5", build_rank},
};

const FunctionGroup table_functions = {"Tables", functions, COUNT_OF(functions)};
