/* A loop as a stage for each round.
 *
 * The carried inputs say which round is next and hold its names, so checking goes through the body
 * just once, and pauses to hand on the next round's. Rounds with equal shapes therefore share a
 * cached plan. The last round does not pause, and runs on into the rest of the formula. */
#include "compiler/frontend/recipe.h"
#include "compiler/frontend/repeat.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/await.h"

#include "core/integer.h"

/* ---- What is the same in every round, and worth computing once ------------------------------- */

typedef struct Invariants {
    Graph *graph;
    int64_t largest; /* so that storing one takes no more memory than the loop does anyway */
    size_t node_count;
    bool *is_costly, *is_reached; /* by node id */
    LIST(Node *) stored;
} Invariants;

static bool has_own_pass(const Node *node)
{
    return node_needs_buffer(node) || node->kind == NODE_OUTCOME;
}

static bool calls_maths(const Node *node)
{
    if (node->kind != NODE_APPLY)
        return node->kind == NODE_RANDOM;
    const Code *code = &node->operation->code[type_info[node->type].kind];
    return code->maths || code->helper;
}

static void find_costly(Invariants *invariants)
{
    for (size_t id = 0; id < invariants->node_count; id++) {
        const Node *node = invariants->graph->nodes.items[id];
        invariants->is_costly[id] = has_own_pass(node) || calls_maths(node);
        for (size_t i = 0; i < node->operand_count; i++)
            invariants->is_costly[id] |= invariants->is_costly[node->operands[i]->id];
    }
}

static void choose_stored(Invariants *invariants)
{
    for (size_t id = invariants->node_count; id--;) {
        Node *node = invariants->graph->nodes.items[id];
        if (!invariants->is_reached[id] || !invariants->is_costly[id])
            continue;
        bool is_spread = node->kind == NODE_VIEW &&
                         shape_size(&node->shape) > shape_size(&node->operands[0]->shape);
        if (has_own_pass(node) || (!is_spread && shape_size(&node->shape) <= invariants->largest)) {
            LIST_PUSH(invariants->graph->arena, invariants->stored, node);
            continue;
        }
        for (size_t i = 0; i < node->operand_count; i++)
            invariants->is_reached[node->operands[i]->id] = true;
    }
}

/* NULL unless the name is one that the loop only reads, and stands for a node. */
static Node *invariant_named(const Repeat *repeat, const char *name)
{
    Value value;
    bool is_invariant =
        !name_set_has(&repeat->carried, name) && checker_find(repeat->checker, name, &value);
    return is_invariant ? value.node : NULL;
}

static Invariants find_invariants(const Repeat *repeat, Node *const *carried)
{
    Graph *graph = repeat->graph;
    size_t count = graph->nodes.count;
    Invariants invariants = {graph, 1, count, ARENA_NEW(graph->arena, bool, count),
                             ARENA_NEW(graph->arena, bool, count)};
    for (size_t i = 0; i < repeat->carried.list.count; i++)
        invariants.largest = greater(invariants.largest, shape_size(&carried[i]->shape));
    for (size_t i = 0; i < repeat->read.list.count; i++) {
        const Node *node = invariant_named(repeat, repeat->read.list.items[i]);
        if (node)
            invariants.is_reached[node->id] = true;
    }
    find_costly(&invariants);
    choose_stored(&invariants);
    return invariants;
}

static Node *with_new_operands(Graph *graph, const Node *node, Node *const *replacements)
{
    Node **operands = ARENA_NEW(graph->arena, Node *, node->operand_count), copy = *node;
    for (size_t i = 0; i < node->operand_count; i++) {
        Node *replacement = replacements[node->operands[i]->id];
        operands[i] = replacement ? replacement : node->operands[i];
    }
    copy.operands = operands;
    Place outer = graph->place;
    graph->place = node->place;
    Node *renewed = graph_add(graph, copy);
    graph->place = outer;
    return renewed;
}

/* Makes the names that the loop reads stand for the copies of what was stored. */
static void use_copies(const Repeat *repeat, const Invariants *invariants, Node *const *copies)
{
    Graph *graph = repeat->graph;
    Node **replacements = ARENA_NEW(graph->arena, Node *, invariants->node_count);
    for (size_t i = 0; i < invariants->stored.count; i++)
        replacements[invariants->stored.items[i]->id] = copies[i];
    for (size_t id = 0; id < invariants->node_count; id++) {
        if (invariants->is_reached[id] && invariants->is_costly[id] && !replacements[id])
            replacements[id] = with_new_operands(graph, graph->nodes.items[id], replacements);
    }
    for (size_t i = 0; i < repeat->read.list.count; i++) {
        const char *name = repeat->read.list.items[i];
        const Node *node = invariant_named(repeat, name);
        if (node && replacements[node->id])
            repeat_set_value(repeat, name, replacements[node->id]);
    }
}

/* ---- The rounds ------------------------------------------------------------------------------ */

/* What one round hands to the next: these two numbers, and then the names. */
enum { ROUND, IS_LAST, FIRST_NAME };

static Node **values_of_names(const Repeat *repeat)
{
    Node **nodes = ARENA_NEW(repeat->graph->arena, Node *, repeat->carried.list.count);
    for (size_t i = 0; i < repeat->carried.list.count; i++)
        nodes[i] = repeat_value(repeat, repeat->carried.list.items[i]);
    return nodes;
}

static Node *plus_one(Graph *graph, Node *number)
{
    return graph_binary(graph, &operation_add, number, graph_literal(graph, number_integer(1)));
}

/* A name that still stands for the input that it began as is left NULL, to spare a copy. */
static void fill_record(const Repeat *repeat, Node *round, Node *const *initial, Node **record)
{
    Graph *graph = repeat->graph;
    Node **now = values_of_names(repeat);
    record[ROUND] = round;
    record[IS_LAST] =
        graph_binary(graph, &operation_less_equal, repeat->count, plus_one(graph, round));
    for (size_t i = 0; i < repeat->carried.list.count; i++)
        record[FIRST_NAME + i] = now[i] == initial[i] && now[i]->kind == NODE_INPUT ? NULL : now[i];
}

static void run_round(const Repeat *repeat, Node *round)
{
    repeat->graph->is_odd_round = RECIPE(repeat->graph, "round % 2", {"round", round});
    repeat_round(repeat, round);
}

void repeat_in_stages(const Repeat *repeat)
{
    Graph *graph = repeat->graph;
    if (graph_holds(graph, repeat->count, &operation_equal, 1)) {
        run_round(repeat, graph_size(graph, 0));
        return;
    }
    Node **initial = values_of_names(repeat);
    Invariants invariants = find_invariants(repeat, initial);
    size_t stored = invariants.stored.count, length = FIRST_NAME + repeat->carried.list.count;
    size_t record_place = graph_carried_count(graph) + stored;
    Node **nodes = ARENA_NEW(graph->arena, Node *, stored + length), **record = nodes + stored;
    for (size_t i = 0; i < stored; i++)
        nodes[i] = invariants.stored.items[i];
    fill_record(repeat, graph_size(graph, 0), initial, record);
    graph_carry(graph, nodes, stored + length);

    use_copies(repeat, &invariants, nodes);
    for (size_t i = 0; i < repeat->carried.list.count; i++) {
        Node *node = record[FIRST_NAME + i] ? record[FIRST_NAME + i] : initial[i];
        repeat_set_value(repeat, repeat->carried.list.items[i],
                         node_is_number(node) ? graph_changing(graph, node) : node);
    }
    run_round(repeat, record[ROUND]);
    if (graph_pin(graph, record[IS_LAST]).magnitude)
        return;
    fill_record(repeat, plus_one(graph, record[ROUND]), initial, record);
    graph_carry_again(graph, record_place, record, length);
}
