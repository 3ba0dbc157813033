/* From a pass's roots to instructions.
 *
 * `lower` gives the value of any node at any position, inlining all that the pass has not been
 * told to load. That is the load hook of whatever algorithm the pass runs, as the epilogue is its
 * store hook: neither side knows anything of the other. */
#include "compiler/lower/lowering.h"

#include "compiler/ir/algorithm.h"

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
    Plan *plan = lowering->passes->plan;
    Placement *placement = &lowering->passes->placements[node->id];
    if (placement->buffer)
        return placement->buffer;
    if (node->kind == NODE_INPUT) {
        const Layout *layout = lowering->passes->request->inputs[node->input].layout;
        placement->buffer = plan_add_buffer(plan, BUFFER_INPUT, (size_t)node->input, *layout);
    } else {
        placement->buffer =
            plan_add_buffer(plan, node->kind == NODE_TABLE ? BUFFER_TABLE : BUFFER_TEMPORARY, 0,
                            layout_dense(node->type, &node->shape));
        placement->buffer->table = node;
    }
    return placement->buffer;
}

static Instruction *load(Lowering *lowering, const Node *node, const Position *position)
{
    Nest *nest = lowering->nest;
    PlanBuffer *buffer = buffer_of(lowering, node);
    Index address = position_address(nest, position, &buffer->layout);
    Instruction access = {INSTRUCTION_LOAD, type_info[node->type].stored_as, .buffer = buffer};
    if (address.computed) {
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
    const Root *roots = lowering->passes->items[lowering->pass].body.items;
    size_t index = 0;
    while (roots[index].node != node)
        index++;
    return nest_add(lowering->nest, (Instruction){INSTRUCTION_REDUCED,
                                                  node->type,
                                                  {lowering->accumulations[index]},
                                                  .node = node});
}

static Instruction *given(const Lowering *lowering, const Node *node, const Position *position)
{
    Instruction instruction = {INSTRUCTION_GIVEN, type_info[node->type].computes_as};
    if (lowering->nest->is_given_pixels)
        instruction.affine = position->coordinates[AXIS_CHANNEL].affine;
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
        const Placement *placement = &lowering->passes->placements[node->id];
        bool is_in_memory = node->kind == NODE_INPUT || node->kind == NODE_TABLE ||
                            (placement->is_root && placement->pass < (int64_t)lowering->pass);
        *known = is_in_memory ? load(lowering, node, position) : compute(lowering, node, position);
    }
    return *known;
}

/* `position` is in `shape`, which has the root's size. */
static void store(Lowering *lowering, Root root, const Position *position, const Shape *shape)
{
    PlanBuffer *buffer =
        root.output ? root.output : lowering->passes->placements[root.node->id].buffer;
    if (!buffer)
        return;
    Nest *nest = lowering->nest;
    Instruction *value =
        lower(lowering, root.node, reshaped(lowering, position, shape, &root.node->shape));
    Instruction *bits = nest_encode(nest, value, root.node->type);
    Index address = position_address(
        nest, reshaped(lowering, position, shape, &buffer->layout.shape), &buffer->layout);
    nest_add(nest, (Instruction){INSTRUCTION_STORE, bits->type, {bits}, address.affine, buffer});
}

/* Reductions that differ only in their variant share a tally. */
static const Node *first_with_tally(const Pass *pass, const Node *node)
{
    const Root *root = pass->body.items;
    while (root->node->reducer != node->reducer || root->node->operands != node->operands ||
           root->node->axes != node->axes || root->node->type != node->type)
        root++;
    return root->node;
}

static void lower_body(Lowering *lowering, const Pass *pass)
{
    Position point = position_in_domain(&pass->domain, 0);
    const Position *position = keep(lowering, &point, &pass->domain);
    for (size_t i = 0; i < pass->body.count; i++) {
        Root root = pass->body.items[i];
        if (root.node->kind != NODE_REDUCE || root.output) {
            store(lowering, root, position, &pass->domain);
            continue;
        }
        Instruction *operands[MOST_OPERANDS];
        for (size_t j = 0; j < root.node->operand_count; j++)
            operands[j] = lower(lowering, root.node->operands[j], position);
        lowering->accumulations[i] =
            combine(lowering, first_with_tally(pass, root.node), INSTRUCTION_ACCUMULATE, operands);
    }
}

/* An image that is made from another's pixels, but has more or fewer channels. */
static void store_each_channel(Lowering *lowering, Root root, const Shape *other)
{
    Shape shape = *other;
    shape.lengths[AXIS_CHANNEL] =
        shape_size(&root.node->shape) / (shape.lengths[AXIS_Y] * shape.lengths[AXIS_X]);
    Position point = position_in_domain(&shape, 1 << AXIS_CHANNEL);
    for (int64_t channel = 0; channel < shape.lengths[AXIS_CHANNEL]; channel++) {
        point.coordinates[AXIS_CHANNEL].affine.offset = channel;
        store(lowering, root, keep(lowering, &point, &shape), &shape);
    }
}

static void lower_epilogue(Lowering *lowering, const Pass *pass)
{
    *lowering->values = (Map){.arena = lowering->nest->arena};
    Shape kept = pass_kept_shape(pass);
    Position point = position_in_domain(&pass->domain, pass->reduced_axes);
    const Position *position = keep(lowering, &point, &kept);
    for (size_t i = 0; i < pass->body.count; i++) {
        if (lowering->accumulations[i])
            store(lowering, pass->body.items[i], position, &kept);
    }
    for (size_t i = 0; i < pass->epilogue.count; i++) {
        Root root = pass->epilogue.items[i];
        if (shape_size(&root.node->shape) == shape_size(&kept))
            store(lowering, root, position, &kept);
        else
            store_each_channel(lowering, root, &kept);
    }
}

static Lowering start(Nest *nest, Passes *passes, size_t index, const Shape *domain)
{
    const Pass *pass = &passes->items[index];
    Arena *arena = &passes->plan->arena;
    *nest = (Nest){.arena = arena,
                   .axis_count = (int)domain->rank,
                   .reduced_axes = (unsigned)pass->reduced_axes,
                   .reduces = pass->reduces,
                   .is_hook = pass->algorithm != NULL,
                   .index_type = passes->index_type,
                   .known = {arena}};
    memcpy(nest->lengths, domain->lengths, sizeof domain->lengths);
    Map *maps = ARENA_NEW(arena, Map, 2);
    maps[0].arena = maps[1].arena = arena;
    return (Lowering){nest,     passes,   index,
                      &maps[0], &maps[1], ARENA_NEW(arena, Instruction *, pass->body.count)};
}

static void lower_load_hook(Nest *nest, Passes *passes, size_t index, const Node *operand)
{
    Lowering lowering = start(nest, passes, index, &operand->shape);
    Position point = position_in_domain(&operand->shape, 0);
    nest->yield = lower(&lowering, operand, keep(&lowering, &point, &operand->shape));
    nest_drop_unused(nest);
}

void nest_lower(Nest *nests, Passes *passes, size_t index)
{
    const Pass *pass = &passes->items[index];
    Lowering lowering = start(nests, passes, index, &pass->domain);
    nests->is_given_pixels = pass_makes_image(pass);
    nests->works_in_place = pass->algorithm && pass->algorithm->algorithm->works_in_place;
    lower_body(&lowering, pass);
    if (pass->reduces)
        nests->section = SECTION_EPILOGUE;
    lower_epilogue(&lowering, pass);
    nest_drop_unused(nests);
    for (size_t i = 0; pass->algorithm && i < pass->algorithm->operand_count; i++)
        lower_load_hook(&nests[1 + i], passes, index, pass->algorithm->operands[i]);
}
