/* Which nodes the results need, and which of those cannot do without a buffer. */
#include "compiler/fusion/planner.h"
#include "compiler/ir/algorithm.h"
#include "compiler/ir/loop.h"
#include "core/integer.h"

enum { MATHS_WEIGHT = 4, GATHER_WEIGHT = 24, REDUCER_WEIGHT = 32 };
/* A loop cannot be cut, so it counts for no more than leaves room for its neighbours. */
enum { HEAVIEST_LOOP = 100 };

/* ---- Which nodes matter ---------------------------------------------------------------------- */

static bool reads_all(const Node *view)
{
    for (int64_t axis = 0; axis < view->operands[0]->shape.rank; axis++) {
        int32_t own = view->mapping->axes[axis].axis;
        if ((own == NO_AXIS ? 1 : view->shape.lengths[own]) !=
            view->operands[0]->shape.lengths[axis])
            return false;
    }
    return true;
}

static bool may_skip(const Node *node, size_t operand)
{
    if (node->kind == NODE_LOOP)
        return node->loop->can_fault; /* as it does if it has indices */
    return node->kind == NODE_VIEW ? operand == 0 && !reads_all(node)
                                   : node->algorithm && node->algorithm->skips_elements;
}

/* NULL if it need not be. */
static const char *reason_it_must_be_stored(const Node *node, bool is_partly_read)
{
    if (node->kind == NODE_OUTCOME && node->loop->is_stored)
        return "its loop would otherwise run more than once";
    bool can_fault =
        node->kind == NODE_OUTCOME ? node->loop->can_fault : node->kind == NODE_REQUIRE;
    if (can_fault && is_partly_read)
        return "all of it must be checked, though only part is read";
    return node->kind == NODE_REDUCE   ? "a reduction makes it, for a later kernel"
           : node->kind == NODE_STORED ? "what reads it is faster from memory"
           : node_needs_buffer(node)   ? "an algorithm makes it, for a later kernel"
                                       : NULL;
}

static void note_needs(Planner *planner, const Node *node)
{
    int64_t reach = shape_size(&node->shape);
    if (node->kind == NODE_INPUT) {
        Extent extent = layout_extent(planner->groups.request->inputs[node->input].layout);
        reach = max_i64(reach, extent.first + extent.count);
    }
    if (reach > LARGEST_NARROW_INDEX)
        planner->groups.index_type = CLAVE_I64;
    planner->groups.has_doubles |= node->type == CLAVE_F64;
    for (size_t i = 0; node->kind == NODE_LOOP && i < node->loop->body.count; i++)
        note_needs(planner, node->loop->body.items[i]);
}

static void mark_live(Planner *planner)
{
    for (size_t id = planner->graph->nodes.count; id--;) {
        const Node *node = planner->graph->nodes.items[id];
        Decision *decision = decision_of(planner, node);
        if (!decision->is_live)
            continue;
        note_needs(planner, node);
        const char *reason = reason_it_must_be_stored(node, decision->is_partly_read);
        if (reason)
            decision_store(decision, reason);
        for (size_t i = 0; i < array_operands(node); i++) {
            Decision *operand = decision_of(planner, node->operands[i]);
            operand->is_live = true;
            operand->is_partly_read |=
                (decision->is_partly_read && !decision->is_materialized) || may_skip(node, i);
        }
    }
}

/* What is made from a reduction costs nothing in its epilogue, and much for every element. */
static void store_before_spreading(const Planner *planner, const Node *view)
{
    const Node *source = view->operands[0];
    if (source->kind == NODE_RESHAPE)
        source = source->operands[0];
    Decision *decision = decision_of(planner, source);
    if (decision->follows_reduction && !moves_elements(source) &&
        shape_size(&view->shape) > shape_size(&source->shape))
        decision_store(decision, "it follows from a reduction, and a later kernel broadcasts it");
}

static void store_before_reloading(const Planner *planner, const Node *operand)
{
    while (operand->kind == NODE_CAST || (moves_elements(operand) && operand->operand_count == 1))
        operand = operand->operands[0];
    Decision *decision = decision_of(planner, operand);
    if (array_operands(operand) && decision->reads_data && !decision->is_materialized)
        decision_store(decision, "a product reads it many times");
}

static void note_sources(const Planner *planner, const Node *node)
{
    Decision *decision = decision_of(planner, node);
    decision->follows_reduction = node->kind == NODE_REDUCE;
    decision->reads_data = node->kind == NODE_INPUT || node->kind == NODE_TABLE ||
                           node->kind == NODE_RANDOM || decision->is_materialized ||
                           (node->kind == NODE_APPLY && type_is_float(node->type));
    for (size_t i = 0; i < array_operands(node); i++) {
        const Decision *operand = decision_of(planner, node->operands[i]);
        decision->follows_reduction |= node->kind != NODE_VIEW && operand->follows_reduction;
        decision->reads_data |= operand->reads_data;
        if (node->algorithm && node->algorithm->reloads && node->algorithm->reloads(node, i))
            store_before_reloading(planner, node->operands[i]);
    }
    if (node->kind == NODE_VIEW)
        store_before_spreading(planner, node);
    if (!planner->rules.fuses && decision->reads_data &&
        (node->kind == NODE_APPLY || node->kind == NODE_CAST))
        decision_store(decision, "fusion is off");
}

void planner_store_needed(Planner *planner, const Patches *patches)
{
    for (size_t i = 0; i < patches->needs.count; i++)
        decision_of(planner, patches->needs.items[i].node)->is_live = true;
    mark_live(planner);
    for (size_t id = 0; id < planner->graph->nodes.count; id++) {
        if (planner->groups.decisions[id].is_live)
            note_sources(planner, planner->graph->nodes.items[id]);
    }
}

/* ---- Limits ---------------------------------------------------------------------------------- */

static Cost own_cost(const Node *node)
{
    switch (node->kind) {
    case NODE_CONSTANT:
        return (Cost){0, node->operands[0]->is_variable};
    case NODE_INPUT:
    case NODE_TABLE:
        return (Cost){1, 1};
    case NODE_REDUCE:
    case NODE_ALGORITHM:
        return (Cost){REDUCER_WEIGHT, 2};
    case NODE_APPLY: {
        const Code *code = &node->operation->code[type_info[node->type].kind];
        return (Cost){code->maths || code->helper ? MATHS_WEIGHT : 1, 0};
    }
    case NODE_LOOP: {
        Cost cost = {0, (int64_t)node->loop->lookups.count};
        for (size_t i = 0; i < node->loop->body.count; i++)
            cost.weight += own_cost(node->loop->body.items[i]).weight;
        cost.weight = min_i64(cost.weight, HEAVIEST_LOOP);
        return cost;
    }
    case NODE_VIEW:
    case NODE_RESHAPE:
        if (node->operand_count > 1)
            return (Cost){GATHER_WEIGHT, 0};
        return (Cost){node->operands[0]->kind != NODE_CONSTANT, 0};
    default:
        return (Cost){node->kind == NODE_RANDOM ? 4 * MATHS_WEIGHT : 1, 0};
    }
}

/* A shared operand counts once, but its weight again for each view that it is seen through. */
static Cost walk_cost(Planner *planner, const Node *node, bool is_viewed)
{
    Cost cost = own_cost(node);
    cost.weight *= !is_viewed;
    for (size_t i = 0; i < array_operands(node); i++) {
        const Node *operand = node->operands[i];
        Decision *decision = decision_of(planner, operand);
        bool views = is_viewed || (i == 0 && moves_elements(node));
        if (views && !is_viewed)
            cost.weight += cost_to_read(planner, operand).weight;
        size_t *visit = views ? &decision->visit_through_view : &decision->visit;
        if (*visit == planner->visits)
            continue;
        *visit = planner->visits;
        cost = add_costs(cost, decision->is_materialized ? (Cost){!views, 1}
                                                         : walk_cost(planner, operand, views));
    }
    return cost;
}

static void measure(Planner *planner, const Node *node)
{
    Cost cost = own_cost(node);
    for (size_t i = 0; i < array_operands(node); i++)
        cost = add_costs(cost, cost_to_read(planner, node->operands[i]));
    if (exceeds(cost, planner->rules.limit)) {
        planner->visits++;
        cost = walk_cost(planner, node, false);
    }
    decision_of(planner, node)->cost = cost;
}

/* Returns false if no operand is worth more than a load. */
static bool store_heaviest_operand(Planner *planner, const Node *node)
{
    const Node *heaviest = NULL;
    int64_t most = 2;
    for (size_t i = 0; i < array_operands(node); i++) {
        Cost cost = cost_to_read(planner, node->operands[i]);
        if (cost.weight + cost.leaves > most && node->operands[i]->kind != NODE_LOOP) {
            heaviest = node->operands[i];
            most = cost.weight + cost.leaves;
        }
    }
    if (!heaviest)
        return false;
    /* A broadcast is stored before it spreads. */
    if (heaviest->kind == NODE_VIEW &&
        shape_size(&heaviest->shape) > shape_size(&heaviest->operands[0]->shape) &&
        store_heaviest_operand(planner, heaviest))
        measure(planner, heaviest);
    else
        decision_store(decision_of(planner, heaviest), "one kernel would grow too large to build");
    return true;
}

/* A patch may not read what any patch writes, so whatever it needs from there is stored first. */
static void store_before_patches(Planner *planner, const Patches *patches)
{
    for (size_t i = 0; i < patches->list.count; i++) {
        note_needs(planner, patches->list.items[i].donor);
        decision_of(planner, patches->list.items[i].donor)->reads_donor = true;
    }
    for (size_t id = 0; id < planner->graph->nodes.count; id++) {
        const Node *node = planner->graph->nodes.items[id];
        Decision *decision = decision_of(planner, node);
        for (size_t i = 0; !decision->is_materialized && i < array_operands(node); i++)
            decision->reads_donor |= decision_of(planner, node->operands[i])->reads_donor;
    }
    for (size_t i = 0; i < patches->patch_needs; i++) {
        const Node *need = patches->needs.items[i].node;
        while (moves_elements(need) && need->operand_count == 1 &&
               need->operands[0]->kind != NODE_INPUT &&
               shape_size(&need->shape) >= shape_size(&need->operands[0]->shape) &&
               !decision_of(planner, need)->is_materialized)
            need = need->operands[0];
        if (decision_of(planner, need)->reads_donor)
            decision_store(decision_of(planner, need),
                           "it is made from an array that is then written in place");
    }
}

void planner_store_for_limits(Planner *planner, const Patches *patches)
{
    for (size_t id = 0; id < planner->graph->nodes.count; id++) {
        const Node *node = planner->graph->nodes.items[id];
        const Decision *decision = decision_of(planner, node);
        if (!decision->is_live)
            continue;
        do
            measure(planner, node);
        while (exceeds(decision->cost, planner->rules.limit) &&
               store_heaviest_operand(planner, node));
    }
    if (patches->list.count)
        store_before_patches(planner, patches);
}
