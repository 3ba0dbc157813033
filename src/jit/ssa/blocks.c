/* Blocks, and what belongs to one: phis and effects. */
#include "jit/ssa/ssa.h"

Block *ssa_new_block(Ssa *ssa)
{
    return ARENA_NEW(ssa->arena, Block, 1);
}

Block *ssa_common_dominator(Block *a, Block *b)
{
    while (a && a != b) {
        if (a->depth > b->depth)
            a = a->dominator;
        else
            b = b->dominator;
    }
    return b;
}

void ssa_enter(Ssa *ssa, Block *block, uint32_t loop_depth)
{
    for (size_t i = 0; i < block->predecessors.count; i++)
        block->dominator = ssa_common_dominator(block->dominator, block->predecessors.items[i]);
    block->depth = block->dominator ? block->dominator->depth + 1 : 0;
    block->loop_depth = loop_depth;
    block->index = (uint32_t)ssa->blocks.count;
    LIST_PUSH(ssa->arena, ssa->blocks, block);
}

void ssa_link(Ssa *ssa, Block *from, Block *to)
{
    from->successors[from->successors[0] != NULL] = to;
    LIST_PUSH(ssa->arena, to->predecessors, from);
}

Value *ssa_phi(Ssa *ssa, Block *block, Form form)
{
    if (form_bytes(form) > ssa->machine->vector_bytes) {
        form.count /= 2;
        Value *low = ssa_phi(ssa, block, form);
        return ssa_pair(ssa, low, ssa_phi(ssa, block, form));
    }
    Value *phi = ssa_add_value(ssa, (Value){OP_PHI, form, .block = block});
    LIST_PUSH(ssa->arena, block->phis, phi);
    return phi;
}

void ssa_feed_phi(Ssa *ssa, Value *phi, Value *input)
{
    if (phi->opcode == OP_PAIR) {
        ssa_feed_phi(ssa, phi->inputs[0], input->inputs[0]);
        ssa_feed_phi(ssa, phi->inputs[1], input->inputs[1]);
        return;
    }
    phi->inputs = arena_make_room(ssa->arena, phi->inputs, phi->input_count, sizeof(Value *));
    phi->inputs[phi->input_count++] = input;
}

bool ssa_settle_phi(Value *phi)
{
    Value *only = NULL;
    for (size_t i = 0; !phi->replacement && i < phi->input_count; i++) {
        Value *input = ssa_resolved(phi->inputs[i]);
        if (input == phi || input == only)
            continue;
        if (only)
            return false;
        only = input;
    }
    if (only)
        phi->replacement = only;
    return only != NULL;
}

Value *ssa_effect(Ssa *ssa, Block *block, Value model)
{
    int64_t offset = 0;
    Value *base = model.input_count ? ssa_base(ssa_resolved(model.inputs[0]), &offset) : NULL;
    model.block = block;
    Value *effect = ssa_add_value(ssa, model);
    if (base && offset > INT32_MIN / 2 && offset < INT32_MAX / 2) {
        effect->inputs[0] = base;
        effect->number = offset;
    }
    LIST_PUSH(ssa->arena, block->effects, effect);
    return effect;
}

Value *ssa_load(Ssa *ssa, Block *block, Form form, Value *address)
{
    int64_t offset, bytes = (int64_t)form_bytes(form);
    const Value *base = ssa_base(address, &offset);
    if (base->opcode == OP_TABLE && offset >= 0 && offset <= base->number - bytes)
        return ssa_constant(ssa, form, (const char *)base->data + offset);
    if (bytes <= (int64_t)ssa->machine->vector_bytes)
        return ssa_effect(ssa, block, (Value){OP_LOAD, form, 1, .inputs = &address});
    form.count /= 2;
    Value *low = ssa_load(ssa, block, form, address);
    Value *high = ssa_load(ssa, block, form, ssa_with(ssa, OP_ADD, address, bytes / 2));
    return ssa_pair(ssa, low, high);
}

void ssa_store(Ssa *ssa, Block *block, Opcode opcode, Value *address, Value *value)
{
    if (value->opcode != OP_PAIR) {
        ssa_effect(ssa, block, (Value){opcode, {0}, 2, .inputs = (Value *[]){address, value}});
        return;
    }
    Value *second = ssa_with(ssa, OP_ADD, address, (int64_t)form_bytes(value->form) / 2);
    ssa_store(ssa, block, opcode, address, value->inputs[0]);
    ssa_store(ssa, block, opcode, second, value->inputs[1]);
}
