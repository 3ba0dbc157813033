/* Loop-invariant code motion, for a loop that goes round by round. */
#include "compiler/frontend/repeat.h"

#include "core/integer.h"

static bool has_own_group(const Node *node)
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
        const Node *node = invariants->builder->graph->nodes.items[id];
        invariants->is_costly[id] = has_own_group(node) || calls_maths(node);
        for (size_t i = 0; i < node->operand_count; i++)
            invariants->is_costly[id] |= invariants->is_costly[node->operands[i]->id];
    }
}

static void choose_stored(Invariants *invariants)
{
    for (size_t id = invariants->node_count; id--;) {
        Node *node = invariants->builder->graph->nodes.items[id];
        if (!invariants->is_reached[id] || !invariants->is_costly[id])
            continue;
        bool is_spread = node->kind == NODE_VIEW &&
                         shape_size(&node->shape) > shape_size(&node->operands[0]->shape);
        if (has_own_group(node) ||
            (!is_spread && shape_size(&node->shape) <= invariants->largest)) {
            LIST_PUSH(invariants->builder->arena, invariants->stored, node);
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

Invariants invariants_find(const Repeat *repeat, Node *const *carried)
{
    Builder *builder = repeat->builder;
    size_t count = builder->graph->nodes.count;
    Invariants invariants = {builder, 1, count, ARENA_NEW(builder->arena, bool, count),
                             ARENA_NEW(builder->arena, bool, count)};
    for (size_t i = 0; i < repeat->carried.list.count; i++) {
        if (carried[i])
            invariants.largest = max_i64(invariants.largest, shape_size(&carried[i]->shape));
    }
    for (size_t i = 0; i < repeat->uses.read.list.count; i++) {
        const Node *node = invariant_named(repeat, repeat->uses.read.list.items[i]);
        if (node)
            invariants.is_reached[node->id] = true;
    }
    find_costly(&invariants);
    choose_stored(&invariants);
    return invariants;
}

static Node *with_new_operands(Builder *builder, const Node *node, Node *const *replacements)
{
    Node **operands = ARENA_NEW(builder->arena, Node *, node->operand_count), copy = *node;
    for (size_t i = 0; i < node->operand_count; i++) {
        Node *replacement = replacements[node->operands[i]->id];
        operands[i] = replacement ? replacement : node->operands[i];
    }
    copy.operands = operands;
    SourceSpan outer = builder->span;
    builder->span = node->span;
    Node *renewed = builder_add(builder, copy);
    builder->span = outer;
    return renewed;
}

void invariants_use_copies(const Repeat *repeat, const Invariants *invariants, Node *const *copies)
{
    Builder *builder = repeat->builder;
    Node **replacements = ARENA_NEW(builder->arena, Node *, invariants->node_count);
    for (size_t i = 0; i < invariants->stored.count; i++)
        replacements[invariants->stored.items[i]->id] = copies[i];
    for (size_t id = 0; id < invariants->node_count; id++) {
        if (invariants->is_reached[id] && invariants->is_costly[id] && !replacements[id])
            replacements[id] =
                with_new_operands(builder, builder->graph->nodes.items[id], replacements);
    }
    for (size_t i = 0; i < repeat->uses.read.list.count; i++) {
        const char *name = repeat->uses.read.list.items[i];
        const Node *node = invariant_named(repeat, name);
        if (node && replacements[node->id])
            repeat_set_value(repeat, name, replacements[node->id]);
    }
}
