/* A loop as a stage for each round.
 *
 * The intermediates say which round is next and hold its names, so checking goes through the body
 * just once, and pauses to hand on the next round's. Rounds with equal shapes therefore share a
 * cached plan. The last round of a count does not pause, and runs on into the rest of the formula.
 * Where the rounds are all alike, the compiler may ask for several in a stage, to share a tile.
 */
#include "compiler/frontend/decomposition.h"
#include "compiler/frontend/repeat.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/await.h"
#include "compiler/ir/builder/complex.h"
#include "compiler/ir/builder/view.h"

#include "core/integer.h"

/* The record that one round hands to the next. */
enum {
    ALLOWED, /* of a `while`: how many times in a row its condition has held, as a number */
    ALLOWED_ON_DEVICE,
    IS_LAST, /* of a count */
    ROUND,
    STREAMS, /* the most random streams that any round has come to */
    FIRST_NAME
};

typedef struct Rounds {
    const Repeat *repeat;
    Builder *builder;
    Node **initial; /* the carried names' values before the loop */
    Node **record;
    size_t place, length;  /* of the record, among the intermediates */
    bool needs_last_round; /* in the stage that follows the loop, for names that are not carried */
} Rounds;

/* ---- What is carried ------------------------------------------------------------------------- */

/* Besides what the body reads, a round hands on whatever later rounds may not assign again, if the
 * rest of the formula may read that. Returns whether that reads anything else of the last round. */
static bool carry_what_may_be_needed(Repeat *repeat)
{
    const Uses *uses = &repeat->uses;
    const Request *request = repeat->checker->request;
    NameSet later = syntax_reads_outside(repeat->builder->arena, repeat->checker->scope->formula,
                                         repeat->statement);
    for (size_t i = 0; i < request->added_count; i++)
        name_set_add(&later, request->added_results[i]);
    bool reads_more = false;
    for (size_t i = 0; i < uses->assigned.list.count; i++) {
        const char *name = uses->assigned.list.items[i];
        bool is_renewed = repeat->count && name_set_has(&uses->certain, name);
        if (name_set_has(&uses->read, name) || (!is_renewed && name_set_has(&later, name)))
            repeat_carry(repeat, name);
        else
            reads_more |= name_set_has(&later, name);
    }
    return reads_more;
}

static Node **values_of_names(const Repeat *repeat)
{
    Node **nodes = ARENA_NEW(repeat->builder->arena, Node *, repeat->carried.list.count);
    for (size_t i = 0; i < repeat->carried.list.count; i++)
        nodes[i] = repeat_value(repeat, repeat->carried.list.items[i]);
    return nodes;
}

/* The arrays of earlier loops, and of those around this one, that only this one's names reach. */
static Pause find_spent(const Repeat *repeat)
{
    const Scope *scope = repeat->checker->scope;
    const Graph *graph = repeat->builder->graph;
    bool *is_reached = ARENA_NEW(graph->arena, bool, graph->nodes.count);
    for (size_t i = 0; i < scope->value_names.count; i++) {
        const char *name = scope->value_names.items[i];
        const Value *value = map_find_name(&scope->values, name);
        if (value && !name_set_has(&repeat->uses.assigned, name))
            value_mark(value, is_reached);
    }
    graph_mark_sources(graph, is_reached);
    Pause pause = {0};
    for (size_t i = 0; i < scope->intermediates.count; i++) {
        if (!is_reached[scope->intermediates.items[i]->id])
            LIST_PUSH(graph->arena, pause.spent, scope->intermediates.items[i]);
    }
    return pause;
}

static bool is_spent(const Pause *pause, const Node *node)
{
    for (size_t i = 0; i < pause->spent.count; i++) {
        if (pause->spent.items[i] == node)
            return true;
    }
    return false;
}

/* ---- The record ------------------------------------------------------------------------------ */

static Node *plus_one(Builder *builder, Node *number)
{
    return builder_binary(builder, &operation_add, number,
                          builder_literal(builder, number_integer(1)));
}

/* A name that still stands for the input that it began as is left NULL, to spare a copy. So is a
 * complex number, which would come back as an array. */
static void fill_record(const Rounds *rounds, const Pause *pause, Node *round)
{
    Builder *builder = rounds->builder;
    const Repeat *repeat = rounds->repeat;
    Node **now = values_of_names(repeat), **record = rounds->record;
    Node *streams = builder_size(builder, builder->graph->random_streams);
    record[ROUND] = round;
    record[STREAMS] = record[STREAMS]
                          ? builder_binary(builder, &operation_maximum, record[STREAMS], streams)
                          : streams;
    if (repeat->count)
        record[IS_LAST] =
            builder_binary(builder, &operation_less_equal, repeat->count, plus_one(builder, round));
    for (size_t i = 0; i < repeat->carried.list.count; i++) {
        bool is_unchanged = now[i] && now[i] == rounds->initial[i] &&
                            (now[i]->kind == NODE_INPUT || node_is_complex_number(now[i]));
        record[FIRST_NAME + i] = is_unchanged && !is_spent(pause, now[i]) ? NULL : now[i];
    }
}

static void take_names(const Rounds *rounds)
{
    const Repeat *repeat = rounds->repeat;
    for (size_t i = 0; i < repeat->carried.list.count; i++) {
        Node *handed_on = rounds->record[FIRST_NAME + i];
        Node *node = handed_on ? handed_on : rounds->initial[i];
        if (node && node_is_number(node))
            node = builder_changing(rounds->builder, node);
        else if (handed_on)
            LIST_PUSH(rounds->builder->arena, repeat->checker->scope->intermediates, node);
        if (node)
            repeat_set_value(repeat, repeat->carried.list.items[i], node);
    }
}

/* Gives the names their values in the round that is next. */
static Rounds enter(const Repeat *repeat)
{
    Builder *builder = repeat->builder;
    Rounds rounds = {repeat, builder, values_of_names(repeat)};
    Invariants invariants = invariants_find(repeat, rounds.initial);
    size_t stored = invariants.stored.count;
    rounds.length = FIRST_NAME + repeat->carried.list.count;
    rounds.place = builder_intermediate_count(builder) + stored;
    Node **nodes = ARENA_NEW(builder->arena, Node *, stored + rounds.length);
    rounds.record = nodes + stored;
    for (size_t i = 0; i < stored; i++)
        nodes[i] = invariants.stored.items[i];
    Pause pause = repeat->uses.updated.list.count ? find_spent(repeat) : (Pause){0};
    fill_record(&rounds, &pause, builder_size(builder, 0));
    if (!repeat->count)
        rounds.record[ALLOWED] = rounds.record[ALLOWED_ON_DEVICE] = builder_size(builder, 1);
    builder_break(builder, pause, nodes, stored + rounds.length);
    invariants_use_copies(repeat, &invariants, nodes);
    take_names(&rounds);
    return rounds;
}

/* ---- The rounds ------------------------------------------------------------------------------ */

static void run_round(const Repeat *repeat, Node *round)
{
    repeat->builder->graph->is_odd_round =
        DECOMPOSE(repeat->builder, "round % 2", {"round", round});
    repeat_round(repeat, round);
}

/* The condition is computed in the stage of the round that it follows. */
static void count_condition(const Rounds *rounds, Pause *pause)
{
    Builder *builder = rounds->builder;
    const Repeat *repeat = rounds->repeat;
    Node **record = rounds->record;
    Node *holds = checker_condition(repeat->checker, repeat->statement->children.items[0]);
    record[ALLOWED] = record[ALLOWED_ON_DEVICE] = DECOMPOSE(
        builder, "allowed + (allowed > round and holds)", {"allowed", record[ALLOWED_ON_DEVICE]},
        {"round", record[ROUND]}, {"holds", holds});
    pause->has_size = !node_is_number(record[ALLOWED]);
    if (pause->has_size)
        pause->guess = plus_one(builder, plus_one(builder, record[ROUND]));
}

static _Noreturn void go_round(const Rounds *rounds, Node *round)
{
    Pause pause = {.kept = rounds->place};
    if (!rounds->repeat->count)
        count_condition(rounds, &pause);
    fill_record(rounds, &pause, plus_one(rounds->builder, round));
    builder_break_again(rounds->builder, pause, rounds->record, rounds->length);
}

static bool has_round(const Rounds *rounds)
{
    Builder *builder = rounds->builder;
    Node *const *record = rounds->record;
    Node *end = rounds->repeat->count ? rounds->repeat->count : record[ALLOWED];
    return builder_guard(builder, builder_binary(builder, &operation_less, record[ROUND], end))
        .magnitude;
}

/* ---- Several rounds in a stage --------------------------------------------------------------- */

/* By id, whether it follows from a number that differs between rounds. */
static bool *find_changing(const Rounds *rounds)
{
    const Graph *graph = rounds->builder->graph;
    bool *changes = ARENA_NEW(graph->arena, bool, graph->nodes.count);
    for (size_t i = ROUND; i < rounds->length; i++) {
        if (rounds->record[i] && node_is_number(rounds->record[i]))
            changes[rounds->record[i]->id] = true;
    }
    for (size_t id = 0; id < graph->nodes.count; id++) {
        const Node *node = graph->nodes.items[id];
        for (size_t i = 0; i < node->operand_count; i++)
            changes[id] |= changes[node->operands[i]->id];
    }
    return changes;
}

/* Whether the next round would do to its arrays just what this one has. */
static bool is_like_next(const Rounds *rounds, Node *const *before, size_t first_guard)
{
    Builder *builder = rounds->builder;
    const Graph *graph = builder->graph;
    Node *const *after = values_of_names(rounds->repeat);
    const bool *changes = find_changing(rounds);
    bool is_alike = builder_intermediate_count(builder) == rounds->place + rounds->length;
    for (size_t i = first_guard; i < graph->guards.count; i++)
        is_alike &= !changes[graph->guards.items[i].number->id];
    for (size_t i = 0; is_alike && i < rounds->repeat->carried.list.count; i++)
        is_alike = before[i] && after[i] && before[i]->type == after[i]->type &&
                   shape_equal(&before[i]->shape, &after[i]->shape) &&
                   node_is_number(before[i]) == node_is_number(after[i]) &&
                   (node_is_number(after[i]) || !changes[after[i]->id]);
    return is_alike;
}

static void store_carried(const Repeat *repeat)
{
    Node *const *values = values_of_names(repeat);
    for (size_t i = 0; i < repeat->carried.list.count; i++) {
        if (!node_is_number(values[i]) && values[i]->kind != NODE_INPUT &&
            values[i]->kind != NODE_STORED)
            repeat_set_value(repeat, repeat->carried.list.items[i],
                             builder_stored(repeat->builder, values[i]));
    }
}

/* The rounds that are left are shared evenly among the fewest stages, which then have two plans at
 * most. Returns the last round of this one. */
static Node *run_more_rounds(const Rounds *rounds)
{
    Builder *builder = rounds->builder;
    Node *round = rounds->record[ROUND];
    Node *share = DECOMPOSE(builder, "left = count - round - spared; -(-left // -(-left // most))",
                            {"count", rounds->repeat->count}, {"round", round},
                            {"spared", builder_size(builder, rounds->needs_last_round)},
                            {"most", builder_size(builder, builder->rounds_wanted)});
    for (int64_t more = (int64_t)builder_guard(builder, share).real; more > 1; more--) {
        store_carried(rounds->repeat);
        repeat_round(rounds->repeat, round = plus_one(builder, round));
        builder->graph->is_unrolled = true;
    }
    store_carried(rounds->repeat);
    return round;
}

/* Returns only after the last round of a count. */
static void run_stage(const Rounds *rounds)
{
    const Repeat *repeat = rounds->repeat;
    Builder *builder = rounds->builder;
    Node *const *before = values_of_names(repeat);
    Node *round = rounds->record[ROUND];
    size_t first_guard = builder->graph->guards.count;
    run_round(repeat, round);
    bool may_unroll = repeat->count && !builder->request->takes_single_rounds &&
                      is_like_next(rounds, before, first_guard);
    if (repeat->count && builder_guard(builder, rounds->record[IS_LAST]).magnitude)
        return;
    if (may_unroll && builder->rounds_wanted > 1)
        round = run_more_rounds(rounds);
    else
        builder->graph->may_unroll = may_unroll;
    go_round(rounds, round);
}

void repeat_in_stages(Repeat *repeat)
{
    Builder *builder = repeat->builder;
    Graph *graph = builder->graph;
    if (repeat->count && builder_holds(builder, repeat->count, &operation_equal, 1)) {
        run_round(repeat, builder_size(builder, 0));
        return;
    }
    bool needs_last_round = carry_what_may_be_needed(repeat);
    Rounds rounds = enter(repeat);
    rounds.needs_last_round = needs_last_round;
    bool is_outermost = !graph->rounds_done;
    if (is_outermost) {
        graph->rounds_done = rounds.record[ROUND];
        graph->round_count = repeat->count;
    }
    if (has_round(&rounds))
        run_stage(&rounds);
    graph->random_streams = max_i64(
        graph->random_streams, (int64_t)builder_guard(builder, rounds.record[STREAMS]).magnitude);
    if (is_outermost)
        graph->rounds_done = graph->round_count = NULL;
}
