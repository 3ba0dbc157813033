/* A loop as a stage for each round.
 *
 * The intermediates say which round is next and hold its names, so checking goes through the body
 * just once, and pauses to hand on the next round's. Rounds with equal shapes therefore share a
 * cached plan. The last round of a count does not pause, and runs on into the rest of the formula.
 */
#include "compiler/frontend/decomposition.h"
#include "compiler/frontend/repeat.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/await.h"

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
    size_t place, length; /* of the record, among the intermediates */
} Rounds;

/* ---- What is carried ------------------------------------------------------------------------- */

/* Besides what the body reads, a round hands on whatever later rounds may not assign again, if the
 * rest of the formula may read that. */
static void carry_what_may_be_needed(Repeat *repeat)
{
    const Uses *uses = &repeat->uses;
    const Request *request = repeat->checker->request;
    NameSet later = syntax_reads_outside(repeat->builder->arena, repeat->checker->scope->formula,
                                         repeat->statement);
    for (size_t i = 0; i < request->added_count; i++)
        name_set_add(&later, request->added_results[i]);
    for (size_t i = 0; i < uses->assigned.list.count; i++) {
        const char *name = uses->assigned.list.items[i];
        bool is_renewed = repeat->count && name_set_has(&uses->certain, name);
        if (name_set_has(&uses->read, name) || (!is_renewed && name_set_has(&later, name)))
            repeat_carry(repeat, name);
    }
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

/* A name that still stands for the input that it began as is left NULL, to spare a copy. */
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
        bool is_unchanged = now[i] && now[i] == rounds->initial[i] && now[i]->kind == NODE_INPUT;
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

static _Noreturn void go_round(const Rounds *rounds)
{
    Pause pause = {.kept = rounds->place};
    if (!rounds->repeat->count)
        count_condition(rounds, &pause);
    fill_record(rounds, &pause, plus_one(rounds->builder, rounds->record[ROUND]));
    builder_break_again(rounds->builder, pause, rounds->record, rounds->length);
}

static bool has_round(const Rounds *rounds)
{
    Builder *builder = rounds->builder;
    Node *const *record = rounds->record;
    return rounds->repeat->count ||
           builder_guard(builder,
                         builder_binary(builder, &operation_less, record[ROUND], record[ALLOWED]))
               .magnitude;
}

void repeat_in_stages(Repeat *repeat)
{
    Builder *builder = repeat->builder;
    Graph *graph = builder->graph;
    if (repeat->count && builder_holds(builder, repeat->count, &operation_equal, 1)) {
        run_round(repeat, builder_size(builder, 0));
        return;
    }
    carry_what_may_be_needed(repeat);
    Rounds rounds = enter(repeat);
    bool is_outermost = !graph->rounds_done;
    if (is_outermost) {
        graph->rounds_done = rounds.record[ROUND];
        graph->round_count = repeat->count;
    }
    if (has_round(&rounds)) {
        run_round(repeat, rounds.record[ROUND]);
        if (!repeat->count || !builder_guard(builder, rounds.record[IS_LAST]).magnitude)
            go_round(&rounds);
    }
    graph->random_streams = max_i64(
        graph->random_streams, (int64_t)builder_guard(builder, rounds.record[STREAMS]).magnitude);
    if (is_outermost)
        graph->rounds_done = graph->round_count = NULL;
}
