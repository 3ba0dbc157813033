/* From a fusion group's materialized nodes to instructions.
 *
 * `lower` gives the value of any node at any position, inlining all that the group has not been
 * told to load. That is the load hook of whatever algorithm the group runs, as the epilogue is its
 * store hook: neither side knows anything of the other. */
#include "compiler/lower/lowering.h"

#include "compiler/ir/algorithm.h"
#include "core/integer.h"

#include <string.h>

/* One copy of each, so that a position is cheap to pass down and to look up. */
static const Position *keep(Lowering *lowering, const Position *position, const Shape *shape)
{
    size_t rank = position->is_flat ? 1 : (size_t)shape->rank;
    size_t bytes = offsetof(Position, coordinates) + rank * sizeof(Index);
    void **known = map_place(lowering->positions, position, bytes);
    if (!*known)
        *known = memcpy(ARENA_NEW(lowering->nest->arena, Position, 1), position, bytes);
    return *known;
}

static const Position *reshaped(Lowering *lowering, const Position *position, const Shape *from,
                                const Shape *to)
{
    Position moved = position_reshaped(lowering->nest, position, from, to);
    return keep(lowering, &moved, to);
}

const Position *lower_view(Lowering *lowering, const Position *position, const Node *view,
                           Instruction *const *operands)
{
    Position moved = position_viewed(lowering->nest, position, view, operands);
    return keep(lowering, &moved, &view->operands[0]->shape);
}

static PlanBuffer *buffer_of(const Lowering *lowering, const Node *node)
{
    Plan *plan = lowering->groups->plan;
    Decision *decision = &lowering->groups->decisions[node->id];
    if (decision->buffer)
        return decision->buffer;
    if (node->kind == NODE_INPUT) {
        const Layout *layout = lowering->groups->request->inputs[node->input].layout;
        decision->buffer = plan_add_buffer(plan, BUFFER_INPUT, (size_t)node->input, *layout);
    } else {
        decision->buffer =
            plan_add_buffer(plan, node->kind == NODE_TABLE ? BUFFER_TABLE : BUFFER_TEMPORARY, 0,
                            layout_dense(node->type, &node->shape));
        decision->buffer->node = node;
        decision->buffer->reason = decision->reason;
    }
    return decision->buffer;
}

static bool is_in_tile(const Nest *nest, const Node *node, const Position *position)
{
    enum { MAX_DIFFERENCE = 16 };
    bool is_near = nest->is_in_tile && !position->is_flat && node->shape.rank == nest->axis_count;
    for (int axis = 0; is_near && axis < nest->axis_count; axis++) {
        int64_t length = node->shape.lengths[axis];
        is_near = length > 1 && magnitude(length - nest->lengths[axis]) <= MAX_DIFFERENCE;
    }
    return is_near;
}

static Instruction *load(Lowering *lowering, const Node *node, const Position *position)
{
    Nest *nest = lowering->nest;
    PlanBuffer *buffer = buffer_of(lowering, node);
    Index address = position_address(nest, position, &buffer->layout);
    Instruction access = {INSTRUCTION_LOAD, type_info[node->type].stored_as, .buffer = buffer};
    if (is_in_tile(nest, node, position)) {
        access.kind = INSTRUCTION_NEIGHBOUR;
        for (int axis = 0; axis < nest->axis_count; axis++)
            access.operands[axis] = index_value(nest, &position->coordinates[axis]);
    } else if (address.computed || nest->is_in_tile) {
        access.kind = INSTRUCTION_GATHER;
        access.operands[0] = index_value(nest, &address);
    } else {
        access.affine = address.affine;
    }
    return nest_decode(nest, nest_add(nest, access), node->type);
}

static Instruction *generate(Lowering *lowering, const Node *node, const Position *position)
{
    static const Position nowhere = {0};
    Nest *nest = lowering->nest;
    Index flat = position_flat(nest, position, &node->shape);
    Instruction *place = index_value(nest, &flat);
    if (node->kind == NODE_INDEX)
        return nest_cast(nest, place, node->type);
    Instruction *seed = lower(lowering, node->operands[0], &nowhere);
    return nest_add(nest,
                    (Instruction){INSTRUCTION_RANDOM, node->type, {seed, place}, .node = node});
}

static Instruction *reduced(const Lowering *lowering, const Node *node)
{
    const Materialized *body = lowering->groups->items[lowering->group].body.items;
    size_t index = 0;
    while (body[index].node != node)
        index++;
    return nest_add(lowering->nest, (Instruction){INSTRUCTION_REDUCED,
                                                  node->type,
                                                  {lowering->accumulations[index]},
                                                  .node = node});
}

static Instruction *given(const Lowering *lowering, const Node *node, const Position *position)
{
    Instruction instruction = {INSTRUCTION_GIVEN, type_info[node->type].computes_as};
    if (lowering->nest->is_given_rows)
        instruction.affine = position->coordinates[node->shape.rank - 1].affine;
    return nest_add(lowering->nest, instruction);
}

static Instruction *combine(const Lowering *lowering, const Node *node, InstructionKind kind,
                            Instruction *const *operands)
{
    Instruction instruction = {kind, type_info[node->type].computes_as, .node = node};
    memcpy(instruction.operands, operands, node->operand_count * sizeof *operands);
    if (kind == INSTRUCTION_CODE) {
        clave_type type = node->operands[node->operand_count - 1]->type;
        instruction.code = &node->operation->code[type_info[type].kind];
    }
    return nest_add(lowering->nest, instruction);
}

static Instruction *compute(Lowering *lowering, const Node *node, const Position *position)
{
    Instruction *operands[CLAVE_MAX_RANK + 1] = {0};
    switch (node->kind) {
    case NODE_CONSTANT:
        return nest_add(lowering->nest,
                        (Instruction){INSTRUCTION_CONSTANT, node->type, .node = node->operands[0]});
    case NODE_INDEX:
    case NODE_RANDOM:
        return generate(lowering, node, position);
    case NODE_REDUCE:
        return reduced(lowering, node);
    case NODE_ALGORITHM:
        return given(lowering, node, position);
    case NODE_OUTCOME:
        return lower_outcome(lowering, node, position);
    case NODE_STORED:
        return lower(lowering, node->operands[0], position);
    case NODE_CAST:
        return nest_cast(lowering->nest, lower(lowering, node->operands[0], position), node->type);
    case NODE_RESHAPE:
        return lower(lowering, node->operands[0],
                     reshaped(lowering, position, &node->shape, &node->operands[0]->shape));
    case NODE_VIEW:
        if (node->operands[0]->kind == NODE_CONSTANT && node->operand_count == 1)
            return lower(lowering, node->operands[0], position);
        for (size_t i = 1; i < node->operand_count; i++)
            operands[i] = lower(lowering, node->operands[i], position);
        return lower(lowering, node->operands[0], lower_view(lowering, position, node, operands));
    default:
        for (size_t i = 0; i < node->operand_count; i++)
            operands[i] = lower(lowering, node->operands[i], position);
        return combine(lowering, node,
                       node->kind == NODE_APPLY ? INSTRUCTION_CODE : INSTRUCTION_REQUIRE, operands);
    }
}

void **lower_place(Lowering *lowering, const Node *node, const Position *position)
{
    const void *key[] = {node, position, NULL};
    for (const Lowering *around = lowering; around; around = around->outer) {
        key[2] = around->loop;
        void **known = map_place(lowering->values, key, sizeof key);
        if (*known)
            return known;
    }
    key[2] = lowering->loop;
    return map_place(lowering->values, key, sizeof key);
}

Instruction *lower(Lowering *lowering, const Node *node, const Position *position)
{
    Instruction *bound = lowering->loop ? lowering->bound[node->id] : NULL;
    if (bound)
        return bound;
    void **known = lower_place(lowering, node, position);
    if (!*known) {
        const Decision *decision = &lowering->groups->decisions[node->id];
        bool is_in_memory =
            node->kind == NODE_INPUT || node->kind == NODE_TABLE ||
            (decision->is_materialized && decision->group < (int64_t)lowering->group);
        *known = is_in_memory ? load(lowering, node, position) : compute(lowering, node, position);
    }
    return *known;
}

/* `position` is in `shape`, which has the node's size. */
static void store(Lowering *lowering, Materialized materialized, const Position *position,
                  const Shape *shape)
{
    PlanBuffer *buffer = materialized.output
                             ? materialized.output
                             : lowering->groups->decisions[materialized.node->id].buffer;
    if (!buffer)
        return;
    Nest *nest = lowering->nest;
    Instruction *value = lower(lowering, materialized.node,
                               reshaped(lowering, position, shape, &materialized.node->shape));
    Instruction *bits = nest_encode(nest, value, materialized.node->type);
    Index address = position_address(
        nest, reshaped(lowering, position, shape, &buffer->layout.shape), &buffer->layout);
    nest_add(nest, (Instruction){INSTRUCTION_STORE, bits->type, {bits}, address.affine, buffer});
}

static void lower_patch(Lowering *lowering, const Patch *patch)
{
    Nest *nest = lowering->nest;
    const Node *part = patch->update->part;
    Position point = position_in_domain(&part->shape, 0);
    const Position *position = keep(lowering, &point, &part->shape);
    Instruction *coordinates[CLAVE_MAX_RANK + 1] = {0};
    for (size_t i = 1; i < part->operand_count; i++)
        coordinates[i] = lower(lowering, part->operands[i], position);
    Instruction *bits =
        nest_encode(nest, lower(lowering, patch->update->values, position), part->type);
    PlanBuffer *buffer = lowering->groups->plan->buffers.items[patch->result];
    Index address =
        position_address(nest, lower_view(lowering, position, part, coordinates), &buffer->layout);
    Instruction write = {INSTRUCTION_STORE, bits->type, {bits}, .buffer = buffer};
    if (address.computed) {
        write.kind = INSTRUCTION_SCATTER;
        write.operands[1] = index_value(nest, &address);
    } else {
        write.affine = address.affine;
    }
    nest_add(nest, write);
}

/* Reductions that differ only in their variant share an accumulator. */
static const Node *first_with_accumulator(const FusionGroup *group, const Node *node)
{
    const Materialized *materialized = group->body.items;
    while (materialized->node->reducer != node->reducer ||
           materialized->node->operands != node->operands ||
           materialized->node->axes != node->axes || materialized->node->type != node->type)
        materialized++;
    return materialized->node;
}

static void lower_body(Lowering *lowering, const FusionGroup *group)
{
    Position point = position_in_domain(&group->domain, 0);
    const Position *position = keep(lowering, &point, &group->domain);
    for (size_t i = 0; i < group->body.count; i++) {
        Materialized materialized = group->body.items[i];
        if (materialized.node->kind != NODE_REDUCE || materialized.output) {
            store(lowering, materialized, position, &group->domain);
            continue;
        }
        Instruction *operands[MAX_OPERANDS];
        for (size_t j = 0; j < materialized.node->operand_count; j++)
            operands[j] = lower(lowering, materialized.node->operands[j], position);
        lowering->accumulations[i] =
            combine(lowering, first_with_accumulator(group, materialized.node),
                    INSTRUCTION_ACCUMULATE, operands);
    }
}

/* An array that is made from another's rows, but whose own rows are longer or shorter. */
static void store_each_column(Lowering *lowering, Materialized materialized, const Shape *other)
{
    Shape shape = *other;
    int64_t last = shape.rank - 1, rows = shape_size(other) / shape_row_length(other);
    shape.lengths[last] = shape_size(&materialized.node->shape) / rows;
    Position point = position_in_domain(&shape, INT64_C(1) << last);
    for (int64_t column = 0; column < shape.lengths[last]; column++) {
        point.coordinates[last].affine.offset = column;
        store(lowering, materialized, keep(lowering, &point, &shape), &shape);
    }
}

static void lower_epilogue(Lowering *lowering, const FusionGroup *group)
{
    *lowering->values = (Map){.arena = lowering->nest->arena};
    Shape kept = fusion_group_kept_shape(group);
    Position point = position_in_domain(&group->domain, group->reduced_axes);
    const Position *position = keep(lowering, &point, &kept);
    for (size_t i = 0; i < group->body.count; i++) {
        if (lowering->accumulations[i])
            store(lowering, group->body.items[i], position, &kept);
    }
    for (size_t i = 0; i < group->epilogue.count; i++) {
        Materialized materialized = group->epilogue.items[i];
        if (shape_size(&materialized.node->shape) == shape_size(&kept))
            store(lowering, materialized, position, &kept);
        else
            store_each_column(lowering, materialized, &kept);
    }
}

static Lowering start(Nest *nest, FusionGroups *groups, size_t index, const Shape *domain)
{
    const FusionGroup *group = &groups->items[index];
    Arena *arena = &groups->plan->arena;
    *nest = (Nest){.arena = arena,
                   .axis_count = (int)domain->rank,
                   .reduced_axes = (unsigned)group->reduced_axes,
                   .reduces = group->reduces,
                   .is_hook = group->algorithm != NULL,
                   .index_type = groups->index_type,
                   .known = {arena}};
    memcpy(nest->lengths, domain->lengths, sizeof domain->lengths);
    Map *maps = ARENA_NEW(arena, Map, 2);
    maps[0].arena = maps[1].arena = arena;
    return (Lowering){nest,     groups,   index,
                      &maps[0], &maps[1], ARENA_NEW(arena, Instruction *, group->body.count)};
}

static void lower_load_hook(Nest *nest, FusionGroups *groups, size_t index, const Node *operand)
{
    Lowering lowering = start(nest, groups, index, &operand->shape);
    Position point = position_in_domain(&operand->shape, 0);
    nest->yield = lower(&lowering, operand, keep(&lowering, &point, &operand->shape));
    nest_drop_unused(nest);
}

void nest_lower(Nest *nests, FusionGroups *groups, size_t index)
{
    const FusionGroup *group = &groups->items[index];
    Lowering lowering = start(nests, groups, index, &group->domain);
    nests->is_given_rows = fusion_group_stores_rows(group);
    nests->works_in_place = group->algorithm && group->algorithm->algorithm->works_in_place;
    if (group->patch)
        lower_patch(&lowering, group->patch);
    lower_body(&lowering, group);
    if (group->reduces)
        nests->section = SECTION_EPILOGUE;
    lower_epilogue(&lowering, group);
    nest_drop_unused(nests);
    for (size_t i = 0; group->algorithm && i < group->algorithm->operand_count; i++)
        lower_load_hook(&nests[1 + i], groups, index, group->algorithm->operands[i]);
}

void nest_lower_in_tile(Nest *nest, FusionGroups *groups, size_t index)
{
    const FusionGroup *group = &groups->items[index];
    Lowering lowering = start(nest, groups, index, &group->domain);
    nest->is_in_tile = true;
    lower_body(&lowering, group);
    nest_drop_unused(nest);
}
