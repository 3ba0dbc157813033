/* The registers that an innermost loop leaves free hold the constants that it uses most. */
#include "jit/x86/lifetimes.h"

typedef struct Tally {
    Value *constant;
    size_t uses;
} Tally;

typedef LIST(Tally) Tallies;

/* The block after the last of the loop; or 0, if another loop is within it. */
static size_t find_end(const Ssa *ssa, const Block *header)
{
    if (header->predecessors.count < 2)
        return 0;
    size_t end = header->predecessors.items[1]->index + 1;
    for (size_t i = header->index + 1; i < end; i++) {
        if (ssa->blocks.items[i]->is_loop_header)
            return 0;
    }
    return end;
}

static void count_uses(Arena *arena, const Instruction *instruction, Tallies *tallies)
{
    /* Shuffles and shifts look into their constants. */
    Opcode opcode = instruction->value ? instruction->value->opcode : OP_COMPOSE;
    if (opcode == OP_COMPOSE || (opcode >= OP_SHIFT_LEFT && opcode <= OP_SHIFT_RIGHT_UNSIGNED) ||
        lacks_evex(instruction))
        return;
    for (size_t i = 0; i < instruction->input_count; i++) {
        Value *input = instruction->inputs[i];
        if (!input || input->opcode != OP_CONSTANT || input->form.count == 1)
            continue;
        size_t at = 0;
        while (at < tallies->count && tallies->items[at].constant != input)
            at++;
        if (at == tallies->count)
            LIST_PUSH(arena, *tallies, (Tally){input});
        tallies->items[at].uses++;
    }
}

static Tally *most_used(const Tallies *tallies)
{
    Tally *best = NULL;
    for (size_t i = 0; i < tallies->count; i++) {
        if (tallies->items[i].uses > (best ? best->uses : 0))
            best = &tallies->items[i];
    }
    return best;
}

void hold_constants(Emitter *e, const Block *header, uint64_t *const *taken)
{
    size_t end = find_end(e->ssa, header);
    Tallies tallies = {0};
    for (size_t i = header->index; i < end; i++) {
        for (size_t j = 0; j < e->blocks[i].count; j++)
            count_uses(e->ssa->arena, &e->blocks[i].items[j], &tallies);
    }
    if (!tallies.count)
        return;
    Held *held = ARENA_NEW(e->ssa->arena, Held, 1);
    Span loop = {e->starts[header->index], e->starts[end]};
    for (int reg = SCRATCH_REGISTERS; reg < (has_avx512(e->ssa) ? WIDE_REGISTERS : REGISTERS);
         reg++) {
        Tally *best = span_is_free(taken[reg], loop) ? most_used(&tallies) : NULL;
        if (!best)
            continue;
        best->uses = 0;
        held->constants[reg] = best->constant;
        e->used[1] |= 1U << reg;
    }
    for (size_t i = header->index; i < end; i++)
        e->held[i] = held;
}
