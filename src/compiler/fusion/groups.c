#include "compiler/fusion/groups.h"

#include "compiler/ir/algorithm.h"
#include "compiler/ir/loop.h"
#include "core/integer.h"

enum { MATHS_WEIGHT = 4, GATHER_WEIGHT = 24, REDUCER_WEIGHT = 32 };
/* A loop cannot be cut, so it counts for no more than leaves room for its neighbours. */
enum { HEAVIEST_LOOP = 100 };

/* Leaves room for a kernel to step a little past the end before it notices. */
#define LARGEST_NARROW_INDEX (INT32_MAX - (1 << 24))

typedef struct Planner {
    FusionGroups groups;
    const Graph *graph;
    Cost limit;
    size_t visits;
} Planner;

static Decision *decision_of(const Planner *planner, const Node *node)
{
    return &planner->groups.decisions[node->id];
}

/* Numbers are the host's business. */
static size_t array_operands(const Node *node)
{
    bool has_arrays =
        node->kind != NODE_NUMBER && node->kind != NODE_CONSTANT && node->kind != NODE_TABLE;
    return has_arrays ? node->operand_count : 0;
}

static bool moves_elements(const Node *node)
{
    return node->kind == NODE_VIEW || node->kind == NODE_RESHAPE;
}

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

/* A bad index is an error even where a later slice would never have read it. */
static bool must_materialize(const Node *node, bool is_partly_read)
{
    if (node->kind == NODE_OUTCOME)
        return node->loop->is_stored || (node->loop->can_fault && is_partly_read);
    return node_needs_buffer(node) || (node->kind == NODE_REQUIRE && is_partly_read);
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
    if (node->type == CLAVE_F64)
        planner->groups.first_double = node;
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
        decision->is_materialized = must_materialize(node, decision->is_partly_read);
        for (size_t i = 0; i < array_operands(node); i++) {
            Decision *operand = decision_of(planner, node->operands[i]);
            operand->is_live = true;
            operand->is_partly_read |=
                (decision->is_partly_read && !decision->is_materialized) || may_skip(node, i);
        }
    }
}

/* ---- Which nodes get a buffer ---------------------------------------------------------------- */

static Cost add_costs(Cost a, Cost b)
{
    return (Cost){a.weight + b.weight, a.leaves + b.leaves};
}

static bool exceeds(Cost cost, Cost limit)
{
    return cost.weight > limit.weight || cost.leaves > limit.leaves;
}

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

static Cost cost_to_read(const Planner *planner, const Node *node)
{
    const Decision *decision = decision_of(planner, node);
    return decision->is_materialized ? (Cost){1, 1} : decision->cost;
}

/* A shared operand counts once, but again for each view that it is seen through. */
static Cost walk_cost(Planner *planner, const Node *node)
{
    Cost cost = own_cost(node);
    for (size_t i = 0; i < array_operands(node); i++) {
        const Node *operand = node->operands[i];
        Decision *decision = decision_of(planner, operand);
        if (i == 0 && moves_elements(node)) {
            cost = add_costs(cost, cost_to_read(planner, operand));
        } else if (decision->visit != planner->visits) {
            decision->visit = planner->visits;
            cost = add_costs(cost, decision->is_materialized ? cost_to_read(planner, operand)
                                                             : walk_cost(planner, operand));
        }
    }
    return cost;
}

static void measure(Planner *planner, const Node *node)
{
    Cost cost = own_cost(node);
    for (size_t i = 0; i < array_operands(node); i++)
        cost = add_costs(cost, cost_to_read(planner, node->operands[i]));
    if (exceeds(cost, planner->limit)) {
        planner->visits++;
        cost = walk_cost(planner, node);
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
        decision_of(planner, heaviest)->is_materialized = true;
    return true;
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
        decision->is_materialized = true;
}

static void choose_materialized(Planner *planner, const Node *node)
{
    Decision *decision = decision_of(planner, node);
    decision->follows_reduction = node->kind == NODE_REDUCE;
    for (size_t i = 0; i < array_operands(node); i++)
        decision->follows_reduction |=
            node->kind != NODE_VIEW && decision_of(planner, node->operands[i])->follows_reduction;
    if (node->kind == NODE_VIEW)
        store_before_spreading(planner, node);
    do
        measure(planner, node);
    while (exceeds(decision->cost, planner->limit) && store_heaviest_operand(planner, node));
}

/* ---- Which group each materialized node joins ------------------------------------------------ */

Shape fusion_group_kept_shape(const FusionGroup *group)
{
    Shape kept = {0};
    for (int64_t axis = 0; axis < group->domain.rank; axis++) {
        if (!(group->reduced_axes >> axis & 1))
            kept.lengths[kept.rank++] = group->domain.lengths[axis];
    }
    return kept;
}

bool fusion_group_stores_rows(const FusionGroup *group)
{
    return group->algorithm && group->algorithm->algorithm->keeps_rows;
}

static bool joins(const Planner *planner, FusionGroup *group, Cost cost)
{
    Cost together = add_costs(group->cost, cost);
    if (group->body.count && exceeds(together, planner->limit))
        return false;
    group->cost = together;
    return true;
}

static bool suits_body(const FusionGroup *group, const Node *node, const Shape *domain,
                       bool reduces)
{
    return !group->algorithm && shape_equal(&group->domain, domain) &&
           (!reduces || !group->reduces || group->reduced_axes == node->axes);
}

/* A store needs affine positions, which a strided output has only in the shape of the group. */
static bool suits_epilogue(const FusionGroup *group, Materialized materialized)
{
    Shape kept = fusion_group_kept_shape(group), own = shape_squeezed(&materialized.node->shape);
    kept = shape_squeezed(&kept);
    return !materialized.output || layout_is_dense(&materialized.output->layout) ||
           shape_equal(&kept, &own) || fusion_group_stores_rows(group);
}

/* Puts the node in the earliest group that can take it, given what it depends on. */
static void place_materialized(Planner *planner, Materialized materialized, Decision *decision,
                               Cost cost)
{
    FusionGroups *groups = &planner->groups;
    Arena *arena = planner->graph->arena;
    bool reduces = materialized.node->kind == NODE_REDUCE && !materialized.output;
    cost.leaves++;
    if (!reduces && decision->group != NO_GROUP && decision->suits_epilogue &&
        suits_epilogue(&groups->items[decision->group], materialized) &&
        joins(planner, &groups->items[decision->group], cost)) {
        LIST_PUSH(arena, groups->items[decision->group].epilogue, materialized);
        return;
    }
    const Shape *domain =
        reduces ? &materialized.node->operands[0]->shape : &materialized.node->shape;
    for (size_t index = (size_t)(decision->group + 1);; index++) {
        if (index == groups->count)
            LIST_PUSH(arena, *groups, (FusionGroup){.domain = *domain});
        FusionGroup *group = &groups->items[index];
        if (!suits_body(group, materialized.node, domain, reduces) || !joins(planner, group, cost))
            continue;
        LIST_PUSH(arena, group->body, materialized);
        group->reduces |= reduces;
        group->reduced_axes |= reduces ? materialized.node->axes : 0;
        decision->group = (int64_t)index;
        decision->suits_epilogue = reduces;
        return;
    }
}

static void place_algorithm(Planner *planner, const Node *node, Decision *decision)
{
    Arena *arena = planner->graph->arena;
    FusionGroup group = {.domain = node->shape, .cost = decision->cost, .algorithm = node};
    LIST_PUSH(arena, group.body, (Materialized){node});
    decision->group = (int64_t)LIST_PUSH(arena, planner->groups, group);
    decision->suits_epilogue = true;
}

/* Whether an epilogue that has the operand at some position can compute the node there. */
static bool follows_in_epilogue(const Planner *planner, const Node *node, size_t operand)
{
    const Decision *source = decision_of(planner, node->operands[operand]);
    if (!source->suits_epilogue || node->kind == NODE_RANDOM || node->kind == NODE_LOOP)
        return false;
    if (operand > 0 || !moves_elements(node))
        return true;
    const FusionGroup *group =
        source->group == NO_GROUP ? NULL : &planner->groups.items[source->group];
    if (group && fusion_group_stores_rows(group))
        return group->algorithm->algorithm->keeps_rows(node);
    return node->kind == NODE_RESHAPE;
}

static void place_node(Planner *planner, const Node *node)
{
    Decision *decision = decision_of(planner, node);
    decision->group = NO_GROUP;
    for (size_t i = 0; i < array_operands(node); i++) {
        const Decision *operand = decision_of(planner, node->operands[i]);
        bool suits = follows_in_epilogue(planner, node, i);
        if (operand->group > decision->group)
            decision->suits_epilogue = suits;
        else if (operand->group == decision->group)
            decision->suits_epilogue &= suits;
        decision->group = max_i64(decision->group, operand->group);
    }
    if (node->kind == NODE_ALGORITHM)
        place_algorithm(planner, node, decision);
    else if (decision->is_materialized)
        place_materialized(planner, (Materialized){node, NULL}, decision, decision->cost);
}

/* Nothing else owns an intermediate, so once it has served, one new result can be that very
 * array. */
static bool takes_over(Planner *planner, const Node *node, PlanBuffer *output)
{
    const Request *request = planner->groups.request;
    Decision *decision = decision_of(planner, node);
    if (node->kind != NODE_INPUT || request->outputs || decision->buffer ||
        (size_t)node->input < request->input_count + planner->graph->pause.kept)
        return false;
    output->same_as = decision->buffer =
        plan_add_buffer(planner->groups.plan, BUFFER_INPUT, (size_t)node->input,
                        *request->inputs[node->input].layout);
    return true;
}

static void place_result(Planner *planner, const Node *node, PlanBuffer *output)
{
    Extent extent = layout_extent(&output->layout);
    if (extent.first + extent.count > LARGEST_NARROW_INDEX)
        planner->groups.index_type = CLAVE_I64;
    /* A dense output has the same elements in any shape, so a last reshape costs nothing. */
    if (node->kind == NODE_RESHAPE && layout_is_dense(&output->layout))
        node = node->operands[0];
    Decision decision = *decision_of(planner, node);
    if (node->kind == NODE_BYPRODUCT)
        planner->groups.items[decision.group].byproduct = output;
    else if (!takes_over(planner, node, output))
        place_materialized(planner, (Materialized){node, output}, &decision,
                           cost_to_read(planner, node));
}

FusionGroups fusion_groups_find(Plan *plan, const Request *request, const Result *results,
                                Cost limit)
{
    const Graph *graph = &plan->graph;
    Decision *decisions = ARENA_NEW(graph->arena, Decision, graph->nodes.count);
    Planner planner = {{plan, request, decisions, .index_type = CLAVE_I32}, graph, limit};
    for (size_t i = 0; i < request->result_count; i++)
        decisions[results[i].node->id].is_live = shape_size(&results[i].node->shape) > 0;
    mark_live(&planner);
    for (size_t id = 0; id < graph->nodes.count; id++) {
        if (decisions[id].is_live)
            choose_materialized(&planner, graph->nodes.items[id]);
    }
    for (size_t id = 0; id < graph->nodes.count; id++) {
        if (decisions[id].is_live)
            place_node(&planner, graph->nodes.items[id]);
    }
    for (size_t i = 0; i < request->result_count; i++) {
        if (shape_size(&results[i].node->shape) > 0)
            place_result(&planner, results[i].node, plan->buffers.items[i]);
    }
    for (size_t i = 0; i < planner.groups.count; i++) {
        FusionGroup *group = &planner.groups.items[i];
        group->first_nest = planner.groups.nest_count;
        planner.groups.nest_count += 1 + (group->algorithm ? group->algorithm->operand_count : 0);
    }
    return planner.groups;
}
