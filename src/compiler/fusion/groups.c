#include "compiler/fusion/groups.h"

#include "compiler/fusion/planner.h"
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
    return group->algorithm && group->algorithm->algorithm->stores_rows;
}

static bool joins(const Planner *planner, FusionGroup *group, Cost cost)
{
    bool is_copy = cost.weight <= 1;
    Cost together = add_costs(group->cost, cost);
    if (group->body.count &&
        (!(planner->rules.fuses || is_copy) || exceeds(together, planner->rules.limit)))
        return false;
    group->cost = together;
    return true;
}

/* A square's rows and its columns have one domain, but no one order through memory suits both. */
static bool reduces_crosswise(const Planner *planner, const Node *node)
{
    enum { CACHED_ELEMENTS = 1 << 18 };
    return decision_of(planner, node)->is_crosswise && shape_size(&node->shape) > 1 &&
           shape_size(&node->operands[0]->shape) > CACHED_ELEMENTS;
}

static bool suits_body(const Planner *planner, const FusionGroup *group, const Node *node,
                       const Shape *domain, bool reduces)
{
    return !group->algorithm && shape_equal(&group->domain, domain) &&
           (!reduces || !group->reduces ||
            (group->reduced_axes == node->axes &&
             group->is_crosswise == reduces_crosswise(planner, node)));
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
    const Node *node = materialized.node;
    bool reduces = node->kind == NODE_REDUCE && !materialized.output;
    cost.leaves++;
    if (!reduces && decision->fits & FITS_EPILOGUE &&
        suits_epilogue(&groups->items[decision->group], materialized) &&
        joins(planner, &groups->items[decision->group], cost)) {
        LIST_PUSH(arena, groups->items[decision->group].epilogue, materialized);
        decision->fits = FITS_EPILOGUE;
        return;
    }
    const Shape *domain = reduces ? &node->operands[0]->shape : &node->shape;
    for (size_t index = (size_t)(decision->group + !(decision->fits & FITS_BODY));; index++) {
        if (index == groups->count)
            LIST_PUSH(arena, *groups, (FusionGroup){.domain = *domain});
        FusionGroup *group = &groups->items[index];
        if (!suits_body(planner, group, node, domain, reduces) || !joins(planner, group, cost))
            continue;
        LIST_PUSH(arena, group->body, materialized);
        group->reduces |= reduces;
        group->reduced_axes |= reduces ? node->axes : 0;
        group->is_crosswise |= reduces && reduces_crosswise(planner, node);
        group->ends_at_reductions |= planner->rules.ends_group[node->id];
        decision->group = (int64_t)index;
        /* A loop that is stored keeps its kernel, which shares out work of any length evenly. */
        decision->fits = reduces ? FITS_EPILOGUE : node->kind == NODE_OUTCOME ? 0 : FITS_BODY;
        return;
    }
}

static void place_algorithm(Planner *planner, const Node *node, Decision *decision)
{
    Arena *arena = planner->graph->arena;
    FusionGroup group = {.domain = node->shape, .cost = decision->cost, .algorithm = node};
    LIST_PUSH(arena, group.body, (Materialized){node});
    decision->group = (int64_t)LIST_PUSH(arena, planner->groups, group);
    decision->fits = FITS_EPILOGUE;
}

/* Whether the view takes each point of the domain to the result of its own row. A whole array is
 * no row: it would leave all the work to one work-group. */
static bool spreads_over_rows(const FusionGroup *group, const Node *view)
{
    const Shape *source = &view->operands[0]->shape;
    if (!group->reduces || group->ends_at_reductions || view->operand_count > 1 ||
        !shape_equal(&view->shape, &group->domain) || shape_size(source) == 1)
        return false;
    Layout dense = layout_dense(CLAVE_U8, source);
    int64_t strides[CLAVE_MAX_RANK] = {0}, wanted = 1;
    for (int64_t axis = 0; axis < source->rank; axis++) {
        const AxisMapping *from = &view->mapping->axes[axis];
        if (from->start)
            return false;
        if (from->axis != NO_AXIS)
            strides[from->axis] += from->step * dense.strides[axis];
    }
    for (int64_t axis = view->shape.rank; axis--;) {
        bool is_kept = !(group->reduced_axes >> axis & 1);
        if (view->shape.lengths[axis] > 1 && strides[axis] != (is_kept ? wanted : 0))
            return false;
        wanted *= is_kept ? view->shape.lengths[axis] : 1;
    }
    return true;
}

/* Whether a view or a reshape leaves each of an algorithm's short rows where it is, as `gray` and
 * `real` do. */
static bool keeps_rows(const FusionGroup *group, const Node *view)
{
    const Shape *shape = &view->shape, *source = &view->operands[0]->shape;
    int64_t last = group->domain.rank - 1;
    if (shape->rank < last || shape->rank > last + 1 || shape->lengths[last] > MAX_FIELDS ||
        view->operand_count > 1)
        return false;
    for (int64_t axis = 0; axis < last; axis++) {
        const AxisMapping *from = view->mapping ? &view->mapping->axes[axis] : NULL;
        if (shape->lengths[axis] != source->lengths[axis] ||
            (from && shape->lengths[axis] > 1 && (from->axis != axis || from->step != 1)))
            return false;
    }
    return !view->mapping || source->rank == last || view->mapping->axes[last].axis == NO_AXIS ||
           view->mapping->axes[last].axis == last;
}

/* Where a group that has the operand can compute the node. */
static unsigned fits_after(const Planner *planner, const Node *node, size_t operand)
{
    const Decision *source = decision_of(planner, node->operands[operand]);
    if (!source->fits || node->kind == NODE_RANDOM || node->kind == NODE_LOOP ||
        node->kind == NODE_BYPRODUCT)
        return 0;
    if (operand > 0 || !moves_elements(node))
        return source->fits;
    const FusionGroup *group = &planner->groups.items[source->group];
    if (fusion_group_stores_rows(group))
        return keeps_rows(group, node) ? FITS_EPILOGUE : 0;
    if (node->kind == NODE_RESHAPE)
        return source->fits & FITS_EPILOGUE;
    return source->fits & FITS_EPILOGUE && spreads_over_rows(group, node) ? FITS_BODY : 0;
}

static bool transposes(const Node *node)
{
    if (node->kind != NODE_VIEW || shape_size(&node->operands[0]->shape) < shape_size(&node->shape))
        return false;
    int32_t outer = NO_AXIS;
    for (int64_t axis = 0; axis < node->operands[0]->shape.rank; axis++) {
        int32_t own = node->mapping->axes[axis].axis;
        if (own != NO_AXIS && own < outer)
            return true;
        outer = own == NO_AXIS ? outer : own;
    }
    return false;
}

static void place_node(Planner *planner, const Node *node)
{
    Decision *decision = decision_of(planner, node);
    decision->group = NO_GROUP;
    decision->fits = 0;
    decision->is_crosswise = transposes(node);
    for (size_t i = 0; i < array_operands(node); i++) {
        const Decision *operand = decision_of(planner, node->operands[i]);
        decision->is_crosswise |= operand->is_crosswise && !operand->is_materialized;
        if (operand->group > decision->group)
            decision->fits = fits_after(planner, node, i);
        else if (operand->group == decision->group)
            decision->fits &= fits_after(planner, node, i);
        decision->group = max_i64(decision->group, operand->group);
    }
    if (node->kind == NODE_ALGORITHM)
        place_algorithm(planner, node, decision);
    else if (node->kind == NODE_BYPRODUCT)
        planner->groups.items[decision->group].byproducts[node->variant] = decision;
    else if (decision->is_materialized)
        place_materialized(planner, (Materialized){node, NULL}, decision, decision->cost);
}

static void place_nodes(Planner *planner)
{
    planner->groups.count = 0;
    for (size_t id = 0; id < planner->graph->nodes.count; id++) {
        if (planner->groups.decisions[id].is_live)
            place_node(planner, planner->graph->nodes.items[id]);
    }
}

/* A first placing shows which kernels would compute each node. */
static void choose_materialized(Planner *planner, const Patches *patches)
{
    planner_store_needed(planner, patches);
    place_nodes(planner);
    int64_t *groups = ARENA_NEW(planner->graph->arena, int64_t, patches->needs.count);
    for (size_t i = 0; i < patches->needs.count; i++) {
        const Node *need = patches->needs.items[i].node;
        Decision decision = *decision_of(planner, need);
        if (!decision.is_materialized)
            place_materialized(planner, (Materialized){need, NULL}, &decision, (Cost){0});
        groups[i] = decision.group;
    }
    planner_store_reused(planner, patches, groups);
    planner_store_for_limits(planner, patches);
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

/* An update or a byproduct that is stored anyway is stored in its output, where later groups find
 * it. */
static bool is_stored_in(const Planner *planner, const Node *node, PlanBuffer *output)
{
    Decision *decision = decision_of(planner, node);
    const Layout *layout = &output->layout;
    bool can = node->kind == NODE_BYPRODUCT
                   ? layout_is_dense(layout) && layout->offset == 0 && !layout->slides
                   : node->update && !planner->groups.request->outputs;
    if (!can || !decision->is_materialized || decision->buffer ||
        !shape_equal(&node->shape, &layout->shape))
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
    if (!takes_over(planner, node, output) && !is_stored_in(planner, node, output))
        place_materialized(planner, (Materialized){node, output}, &decision,
                           cost_to_read(planner, node));
}

FusionGroups fusion_groups_find(Plan *plan, const Request *request, const Result *results,
                                const Patches *patches, FusionRules rules)
{
    const Graph *graph = &plan->graph;
    Decision *decisions = ARENA_NEW(graph->arena, Decision, graph->nodes.count);
    Planner planner = {{plan, request, decisions, .index_type = CLAVE_I32}, graph, rules};
    choose_materialized(&planner, patches);
    for (size_t i = 0; i < patches->list.count; i++) {
        const Patch *patch = &patches->list.items[i];
        takes_over(&planner, patch->donor, plan->buffers.items[patch->result]);
    }
    place_nodes(&planner);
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
