#include "compiler/fusion/passes.h"

#include "compiler/ir/algorithm.h"
#include "compiler/ir/loop.h"
#include "core/integer.h"

enum { MATHS_WEIGHT = 4, GATHER_WEIGHT = 24, REDUCER_WEIGHT = 32 };
/* A loop cannot be cut, so it counts for no more than leaves room for its neighbours. */
enum { HEAVIEST_LOOP = 100 };

/* Leaves room for a kernel to step a little past the end before it notices. */
#define LARGEST_NARROW_INDEX (INT32_MAX - (1 << 24))

typedef struct Planner {
    Passes passes;
    const Graph *graph;
    Cost limit;
    size_t visits;
} Planner;

static Placement *placement_of(const Planner *planner, const Node *node)
{
    return &planner->passes.placements[node->id];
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
static bool must_be_root(const Node *node, bool is_partly_read)
{
    if (node->kind == NODE_OUTCOME)
        return node->loop->is_stored || (node->loop->can_fault && is_partly_read);
    return node_needs_buffer(node) || (node->kind == NODE_REQUIRE && is_partly_read);
}

static void note_needs(Planner *planner, const Node *node)
{
    int64_t reach = shape_size(&node->shape);
    if (node->kind == NODE_INPUT) {
        Extent extent = layout_extent(planner->passes.request->inputs[node->input].layout);
        reach = greater(reach, extent.first + extent.count);
    }
    if (reach > LARGEST_NARROW_INDEX)
        planner->passes.index_type = CLAVE_I64;
    if (node->type == CLAVE_F64)
        planner->passes.first_double = node;
    for (size_t i = 0; node->kind == NODE_LOOP && i < node->loop->body.count; i++)
        note_needs(planner, node->loop->body.items[i]);
}

static void mark_live(Planner *planner)
{
    for (size_t id = planner->graph->nodes.count; id--;) {
        const Node *node = planner->graph->nodes.items[id];
        Placement *placement = placement_of(planner, node);
        if (!placement->is_live)
            continue;
        note_needs(planner, node);
        placement->is_root = must_be_root(node, placement->is_partly_read);
        for (size_t i = 0; i < array_operands(node); i++) {
            Placement *operand = placement_of(planner, node->operands[i]);
            operand->is_live = true;
            operand->is_partly_read |=
                (placement->is_partly_read && !placement->is_root) || may_skip(node, i);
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
        cost.weight = lesser(cost.weight, HEAVIEST_LOOP);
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
    const Placement *placement = placement_of(planner, node);
    return placement->is_root ? (Cost){1, 1} : placement->cost;
}

/* A shared operand counts once, but again for each view that it is seen through. */
static Cost walk_cost(Planner *planner, const Node *node)
{
    Cost cost = own_cost(node);
    for (size_t i = 0; i < array_operands(node); i++) {
        const Node *operand = node->operands[i];
        Placement *placement = placement_of(planner, operand);
        if (i == 0 && moves_elements(node)) {
            cost = add_costs(cost, cost_to_read(planner, operand));
        } else if (placement->visit != planner->visits) {
            placement->visit = planner->visits;
            cost = add_costs(cost, placement->is_root ? cost_to_read(planner, operand)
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
    placement_of(planner, node)->cost = cost;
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
        placement_of(planner, heaviest)->is_root = true;
    return true;
}

/* What is made from a reduction costs nothing in its epilogue, and much for every element. */
static void store_before_spreading(const Planner *planner, const Node *view)
{
    const Node *source = view->operands[0];
    if (source->kind == NODE_RESHAPE)
        source = source->operands[0];
    Placement *placement = placement_of(planner, source);
    if (placement->follows_reduction && !moves_elements(source) &&
        shape_size(&view->shape) > shape_size(&source->shape))
        placement->is_root = true;
}

static void choose_roots(Planner *planner, const Node *node)
{
    Placement *placement = placement_of(planner, node);
    placement->follows_reduction = node->kind == NODE_REDUCE;
    for (size_t i = 0; i < array_operands(node); i++)
        placement->follows_reduction |=
            node->kind != NODE_VIEW && placement_of(planner, node->operands[i])->follows_reduction;
    if (node->kind == NODE_VIEW)
        store_before_spreading(planner, node);
    do
        measure(planner, node);
    while (exceeds(placement->cost, planner->limit) && store_heaviest_operand(planner, node));
}

/* ---- Which pass each root joins -------------------------------------------------------------- */

Shape pass_kept_shape(const Pass *pass)
{
    Shape kept = {0};
    for (int64_t axis = 0; axis < pass->domain.rank; axis++) {
        if (!(pass->reduced_axes >> axis & 1))
            kept.lengths[kept.rank++] = pass->domain.lengths[axis];
    }
    return kept;
}

bool pass_makes_image(const Pass *pass)
{
    return pass->algorithm && pass->algorithm->algorithm->makes_image;
}

static bool joins(const Planner *planner, Pass *pass, Cost cost)
{
    Cost together = add_costs(pass->cost, cost);
    if (pass->body.count && exceeds(together, planner->limit))
        return false;
    pass->cost = together;
    return true;
}

static bool suits_body(const Pass *pass, const Node *node, const Shape *domain, bool reduces)
{
    return !pass->algorithm && shape_equal(&pass->domain, domain) &&
           (!reduces || !pass->reduces || pass->reduced_axes == node->axes);
}

/* A store needs affine positions, which a strided output has only in the shape of the pass. */
static bool suits_epilogue(const Pass *pass, Root root)
{
    Shape kept = pass_kept_shape(pass), own = shape_squeezed(&root.node->shape);
    kept = shape_squeezed(&kept);
    return !root.output || layout_is_dense(&root.output->layout) || shape_equal(&kept, &own) ||
           pass_makes_image(pass);
}

/* Puts the root in the earliest pass that can take it, given what it depends on. */
static void place_root(Planner *planner, Root root, Placement *placement, Cost cost)
{
    Passes *passes = &planner->passes;
    Arena *arena = planner->graph->arena;
    bool reduces = root.node->kind == NODE_REDUCE && !root.output;
    cost.leaves++;
    if (!reduces && placement->pass != NO_PASS && placement->suits_epilogue &&
        suits_epilogue(&passes->items[placement->pass], root) &&
        joins(planner, &passes->items[placement->pass], cost)) {
        LIST_PUSH(arena, passes->items[placement->pass].epilogue, root);
        return;
    }
    const Shape *domain = reduces ? &root.node->operands[0]->shape : &root.node->shape;
    for (size_t index = (size_t)(placement->pass + 1);; index++) {
        if (index == passes->count)
            LIST_PUSH(arena, *passes, (Pass){.domain = *domain});
        Pass *pass = &passes->items[index];
        if (!suits_body(pass, root.node, domain, reduces) || !joins(planner, pass, cost))
            continue;
        LIST_PUSH(arena, pass->body, root);
        pass->reduces |= reduces;
        pass->reduced_axes |= reduces ? root.node->axes : 0;
        placement->pass = (int64_t)index;
        placement->suits_epilogue = reduces;
        return;
    }
}

static void place_algorithm(Planner *planner, const Node *node, Placement *placement)
{
    Arena *arena = planner->graph->arena;
    Pass pass = {.domain = node->shape, .cost = placement->cost, .algorithm = node};
    LIST_PUSH(arena, pass.body, (Root){node});
    placement->pass = (int64_t)LIST_PUSH(arena, planner->passes, pass);
    placement->suits_epilogue = true;
}

/* Whether a view or a reshape of an image leaves each pixel where it is. */
static bool keeps_pixels(const Node *node)
{
    const Shape *shape = &node->shape;
    if (shape->rank < AXIS_CHANNEL || shape->rank > IMAGE_RANK ||
        shape->lengths[AXIS_CHANNEL] > MOST_CHANNELS || node->operand_count > 1)
        return false;
    for (int axis = AXIS_Y; axis <= AXIS_X; axis++) {
        const AxisMapping *from = node->mapping ? &node->mapping->axes[axis] : NULL;
        if (shape->lengths[axis] != node->operands[0]->shape.lengths[axis] ||
            (from && shape->lengths[axis] > 1 && (from->axis != axis || from->step != 1)))
            return false;
    }
    return !node->mapping || node->operands[0]->shape.rank < IMAGE_RANK ||
           node->mapping->axes[AXIS_CHANNEL].axis == NO_AXIS ||
           node->mapping->axes[AXIS_CHANNEL].axis == AXIS_CHANNEL;
}

/* Whether an epilogue that has the operand at some position can compute the node there. A store
 * hook that is given whole pixels has all their channels. */
static bool follows_in_epilogue(const Planner *planner, const Node *node, size_t operand)
{
    const Placement *source = placement_of(planner, node->operands[operand]);
    if (!source->suits_epilogue || node->kind == NODE_RANDOM || node->kind == NODE_LOOP)
        return false;
    if (operand > 0 || !moves_elements(node))
        return true;
    if (source->pass != NO_PASS && pass_makes_image(&planner->passes.items[source->pass]))
        return keeps_pixels(node);
    return node->kind == NODE_RESHAPE;
}

static void place_node(Planner *planner, const Node *node)
{
    Placement *placement = placement_of(planner, node);
    placement->pass = NO_PASS;
    for (size_t i = 0; i < array_operands(node); i++) {
        const Placement *operand = placement_of(planner, node->operands[i]);
        bool suits = follows_in_epilogue(planner, node, i);
        if (operand->pass > placement->pass)
            placement->suits_epilogue = suits;
        else if (operand->pass == placement->pass)
            placement->suits_epilogue &= suits;
        placement->pass = greater(placement->pass, operand->pass);
    }
    if (node->kind == NODE_ALGORITHM)
        place_algorithm(planner, node, placement);
    else if (placement->is_root)
        place_root(planner, (Root){node, NULL}, placement, placement->cost);
}

/* Nothing else owns a carried input, so once it has served, one new result can be that very array.
 */
static bool takes_over(Planner *planner, const Node *node, PlanBuffer *output)
{
    const Request *request = planner->passes.request;
    Placement *placement = placement_of(planner, node);
    if (node->kind != NODE_INPUT || request->outputs || placement->buffer ||
        (size_t)node->input < request->input_count + planner->graph->pause.kept)
        return false;
    output->same_as = placement->buffer =
        plan_add_buffer(planner->passes.plan, BUFFER_INPUT, (size_t)node->input,
                        *request->inputs[node->input].layout);
    return true;
}

static void place_result(Planner *planner, const Node *node, PlanBuffer *output)
{
    Extent extent = layout_extent(&output->layout);
    if (extent.first + extent.count > LARGEST_NARROW_INDEX)
        planner->passes.index_type = CLAVE_I64;
    /* A dense output has the same elements in any shape, so a last reshape costs nothing. */
    if (node->kind == NODE_RESHAPE && layout_is_dense(&output->layout))
        node = node->operands[0];
    Placement placement = *placement_of(planner, node);
    if (node->kind == NODE_BYPRODUCT)
        planner->passes.items[placement.pass].byproduct = output;
    else if (!takes_over(planner, node, output))
        place_root(planner, (Root){node, output}, &placement, cost_to_read(planner, node));
}

Passes passes_find(Plan *plan, const Request *request, const Result *results, Cost limit)
{
    const Graph *graph = &plan->graph;
    Placement *placements = ARENA_NEW(graph->arena, Placement, graph->nodes.count);
    Planner planner = {{plan, request, placements, .index_type = CLAVE_I32}, graph, limit};
    for (size_t i = 0; i < request->result_count; i++)
        placements[results[i].node->id].is_live = shape_size(&results[i].node->shape) > 0;
    mark_live(&planner);
    for (size_t id = 0; id < graph->nodes.count; id++) {
        if (placements[id].is_live)
            choose_roots(&planner, graph->nodes.items[id]);
    }
    for (size_t id = 0; id < graph->nodes.count; id++) {
        if (placements[id].is_live)
            place_node(&planner, graph->nodes.items[id]);
    }
    for (size_t i = 0; i < request->result_count; i++) {
        if (shape_size(&results[i].node->shape) > 0)
            place_result(&planner, results[i].node, plan->buffers.items[i]);
    }
    for (size_t i = 0; i < planner.passes.count; i++) {
        Pass *pass = &planner.passes.items[i];
        pass->first_nest = planner.passes.nest_count;
        planner.passes.nest_count += 1 + (pass->algorithm ? pass->algorithm->operand_count : 0);
    }
    return planner.passes;
}
