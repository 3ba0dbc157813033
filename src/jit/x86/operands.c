/* Leaves a load to the one instruction that uses it, as a memory operand. */
#include "jit/x86/emitter.h"

#include <string.h>

enum { FURTHEST_MOVE = 24 }; /* in instructions */

static bool is_load(const Instruction *instruction)
{
    return instruction->value && instruction->value->opcode == OP_LOAD && !instruction->is_folded;
}

static bool may_write(const Instruction *instruction)
{
    return !instruction->broadcasts && opcode_writes(instruction->value->opcode);
}

/* These read no more than the operand's bytes, and need no general register. */
static bool takes_vector_from_memory(const Instruction *instruction)
{
    const Value *value = instruction->value;
    return value && !instruction->mask.count && form_bytes(value->form) >= 16 &&
           value->opcode >= OP_ADD && value->opcode <= OP_FMA;
}

/* Puts the load of that input just before its user, if no store lies between. */
static bool fold_load(Instruction *first, Instruction *user, const Value *input)
{
    for (Instruction *at = user; at > first && user - at < FURTHEST_MOVE && !may_write(--at);) {
        if (at->value != input || !is_load(at))
            continue;
        Instruction load = *at;
        load.is_folded = true;
        memmove(at, at + 1, (size_t)(user - at - 1) * sizeof *at);
        user[-1] = load;
        return true;
    }
    return false;
}

/* Whether the three are a load, the addition of a constant, and a store to the same place. */
static bool is_increment(const Instruction three[3], const uint32_t *uses)
{
    const Instruction *load = &three[0], *store = &three[2];
    const Value *sum = three[1].value;
    return is_load(load) && store->value && store->value->opcode == OP_STORE &&
           forms_equal(sum->form, form_of(I32, 1)) && sum->opcode == OP_ADD &&
           sum->inputs[0] == load->value && sum->inputs[1]->opcode == OP_CONSTANT &&
           store->inputs[2] == sum && uses[sum->id] == 1 && uses[load->value->id] == 1 &&
           store->value->inputs[0] == load->value->inputs[0] &&
           store->displacement == load->displacement;
}

void fold_memory_operands(Instructions *list, const uint32_t *uses)
{
    size_t count = 0;
    for (size_t i = 0; i < list->count; i++) {
        Instruction *last = &list->items[count++];
        *last = list->items[i];
        if (count >= 3 && is_increment(last - 2, uses)) {
            last->inputs[2] = last[-1].value->inputs[1];
            last->is_folded = true;
            last[-2] = *last;
            count -= 2;
            continue;
        }
        for (size_t j = takes_vector_from_memory(last) ? last->input_count : 0; j-- > 0;) {
            if (uses[last->inputs[j]->id] == 1 && fold_load(list->items, last, last->inputs[j]))
                break;
        }
    }
    list->count = count;
}
