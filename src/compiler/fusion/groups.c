#include "compiler/fusion/groups.h"

#include "compiler/fusion/planner.h"
#include "compiler/ir/algorithm.h"
#include "core/integer.h"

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
    if (decision->buffer || !input_can_be_donated(planner->groups.plan, request, node))
        return false;
    output->same_as = decision->buffer =
        plan_add_buffer(planner->groups.plan, BUFFER_INPUT, (size_t)node->input,
                        *request->inputs[node->input].layout);
    return true;
}

/* An update that is stored anyway is stored in its output, where later groups find it. */
static bool is_stored_in(const Planner *planner, const Node *node, PlanBuffer *output)
{
    Decision *decision = decision_of(planner, node);
    if (!node->update || !decision->is_materialized || decision->buffer ||
        planner->groups.request->outputs || !shape_equal(&node->shape, &output->layout.shape))
        return false;
    decision->buffer = output;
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
    else if (!takes_over(planner, node, output) && !is_stored_in(planner, node, output))
        place_materialized(planner, (Materialized){node, output}, &decision,
                           cost_to_read(planner, node));
}

FusionGroups fusion_groups_find(Plan *plan, const Request *request, const Result *results,
                                const Patches *patches, Cost limit)
{
    const Graph *graph = &plan->graph;
    Decision *decisions = ARENA_NEW(graph->arena, Decision, graph->nodes.count);
    Planner planner = {{plan, request, decisions, .index_type = CLAVE_I32}, graph, limit};
    planner_materialize(&planner, patches);
    for (size_t i = 0; i < patches->list.count; i++) {
        const Patch *patch = &patches->list.items[i];
        takes_over(&planner, patch->donor, plan->buffers.items[patch->result]);
    }
    for (size_t id = 0; id < graph->nodes.count; id++) {
        if (decisions[id].is_live)
            place_node(&planner, graph->nodes.items[id]);
    }
    for (size_t i = 0; i < request->result_count; i++) {
        if (shape_size(&results[i].node->shape) > 0 && !patches->is_patched[i])
            place_result(&planner, results[i].node, plan->buffers.items[i]);
    }
    for (size_t i = 0; i < patches->list.count; i++) {
        const Patch *patch = &patches->list.items[i];
        LIST_PUSH(graph->arena, planner.groups,
                  (FusionGroup){patch->update->part->shape, .patch = patch});
    }
    for (size_t i = 0; i < planner.groups.count; i++) {
        FusionGroup *group = &planner.groups.items[i];
        group->first_nest = planner.groups.nest_count;
        planner.groups.nest_count += 1 + (group->algorithm ? group->algorithm->operand_count : 0);
    }
    return planner.groups;
}
