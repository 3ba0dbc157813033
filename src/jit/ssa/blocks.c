/* Blocks, and what belongs to one: phis. */
#include "jit/ssa/ssa.h"

Block *ssa_new_block(Ssa *ssa)
{
    return ARENA_NEW(ssa->arena, Block, 1);
}

size_t ssa_edge(const Block *from, const Block *to)
{
    size_t edge = 0;
    while (to->predecessors.items[edge] != from)
        edge++;
    return edge;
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
