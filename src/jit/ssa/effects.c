/* Effects. A load is left out if what it would find is at hand, and a store if nothing finds it. */
#include "jit/ssa/ssa.h"

#include <string.h>

enum { MOST_LOOKED_BACK = 96 }; /* effects */

/* The frame, or the argument, that an address is an offset from; or NULL if that is not known. */
static const Value *region_of(const Value *address, int depth)
{
    if (address->opcode >= OP_TABLE && address->opcode <= OP_SHARED)
        return address;
    if (address->opcode == OP_LOAD && address->inputs[0]->opcode == OP_ARGUMENTS)
        return address;
    /* A pointer always comes first in a sum. */
    return (address->opcode == OP_ADD || address->opcode == OP_ALIGNED) && depth
               ? region_of(address->inputs[0], depth - 1)
               : NULL;
}

static bool may_touch(const Value *effect, const Value *base, int64_t offset, int64_t bytes)
{
    if (effect->opcode >= OP_PREFETCH)
        return effect->opcode != OP_PREFETCH;
    int64_t reach = (int64_t)form_bytes(
        effect->opcode == OP_LOAD ? effect->form : effect->inputs[effect->input_count - 1]->form);
    if (effect->inputs[0] == base)
        return effect->number < offset + bytes && offset < effect->number + reach;
    const Value *one = region_of(base, 8), *other = region_of(effect->inputs[0], 8);
    return !one || !other || one->opcode == other->opcode;
}

/* It looks back only along a straight way. */
static Value *find_known(Ssa *ssa, const Block *block, Form form, const Value *base, int64_t offset)
{
    for (int looked = 0; looked < MOST_LOOKED_BACK; looked++) {
        for (size_t i = block->effects.count; i-- > 0 && looked++ < MOST_LOOKED_BACK;) {
            Value *effect = block->effects.items[i];
            Value *value = effect->opcode == OP_STORE ? effect->inputs[1] : effect;
            bool is_plain = effect->opcode == OP_LOAD || effect->opcode == OP_STORE;
            if (is_plain && effect->inputs[0] == base && effect->number == offset &&
                form_bytes(value->form) == form_bytes(form) &&
                (value->form.count > 1) == (form.count > 1))
                return ssa_bitcast(ssa, value, form);
            if (effect->opcode >= OP_STORE &&
                may_touch(effect, base, offset, (int64_t)form_bytes(form)))
                return NULL;
        }
        if (block->predecessors.count != 1 || block->is_loop_header)
            return NULL;
        block = block->predecessors.items[0];
    }
    return NULL;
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
    const Value *base = ssa_base(ssa_resolved(address), &offset);
    if (base->opcode == OP_TABLE && offset >= 0 && offset <= base->number - bytes)
        return ssa_constant(ssa, form, (const char *)base->data + offset);
    if (bytes <= (int64_t)ssa->machine->vector_bytes) {
        Value *known = find_known(ssa, block, form, base, offset);
        return known ? known
                     : ssa_effect(ssa, block, (Value){OP_LOAD, form, 1, .inputs = &address});
    }
    form.count /= 2;
    Value *low = ssa_load(ssa, block, form, address);
    Value *high = ssa_load(ssa, block, form, ssa_with(ssa, OP_ADD, address, bytes / 2));
    return ssa_pair(ssa, low, high);
}

Value *ssa_load_together(Ssa *ssa, const Source *lanes, size_t count)
{
    Value *first = lanes[0].value;
    int64_t size = (int64_t)form_bytes(first->form);
    uint32_t earliest = first->id;
    for (size_t i = 0; i < count; i++) {
        const Value *lane = lanes[i].value;
        if (lane->opcode != OP_LOAD || lane->form.count > 1 || lane->block != first->block ||
            lane->inputs[0] != first->inputs[0] ||
            lane->number != first->number + (int64_t)i * size)
            return NULL;
        earliest = lane->id < earliest ? lane->id : earliest;
    }
    const Values *effects = &first->block->effects;
    for (size_t i = effects->count; i-- > 0 && effects->items[i]->id > earliest;) {
        if (effects->items[i]->opcode >= OP_STORE &&
            may_touch(effects->items[i], first->inputs[0], first->number, size * (int64_t)count))
            return NULL;
    }
    Value *address = ssa_with(ssa, OP_ADD, first->inputs[0], first->number);
    return ssa_load(ssa, first->block, form_of(first->form.lane, count), address);
}

/* Drops an earlier store to the same place of the frame, if nothing can have read it. */
static void drop_overwritten(Block *block)
{
    Values *effects = &block->effects;
    const Value *store = effects->items[effects->count - 1];
    size_t bytes = form_bytes(store->inputs[1]->form);
    for (size_t i = effects->count - 1; i-- > 0 && effects->count - i < MOST_LOOKED_BACK;) {
        const Value *effect = effects->items[i];
        if (!may_touch(effect, store->inputs[0], store->number, (int64_t)bytes))
            continue;
        if (effect->opcode == OP_STORE && effect->inputs[0] == store->inputs[0] &&
            effect->number == store->number && form_bytes(effect->inputs[1]->form) == bytes)
            memmove(&effects->items[i], &effects->items[i + 1],
                    (--effects->count - i) * sizeof(Value *));
        return;
    }
}

void ssa_store(Ssa *ssa, Block *block, Opcode opcode, Value *address, Value *value)
{
    if (value->opcode != OP_PAIR) {
        Value model = {opcode, {0}, 2, .inputs = (Value *[]){address, value}};
        if (ssa_effect(ssa, block, model)->inputs[0]->opcode == OP_FRAME)
            drop_overwritten(block);
        return;
    }
    Value *second = ssa_with(ssa, OP_ADD, address, (int64_t)form_bytes(value->form) / 2);
    ssa_store(ssa, block, opcode, address, value->inputs[0]);
    ssa_store(ssa, block, opcode, second, value->inputs[1]);
}

Value *ssa_move_masked(Ssa *ssa, Block *block, Value *address, Value *mask, Value *value)
{
    if (mask->opcode != OP_PAIR) {
        Value model = {value ? OP_MASKED_STORE : OP_MASKED_LOAD, value ? (Form){0} : mask->form,
                       value ? 3 : 2, .inputs = (Value *[]){address, mask, value}};
        return ssa_effect(ssa, block, model);
    }
    Value *halves[2];
    for (size_t which = 0; which < 2; which++) {
        Value *at = ssa_with(ssa, OP_ADD, address, (int64_t)(which * form_bytes(mask->form) / 2));
        halves[which] = ssa_move_masked(ssa, block, at, ssa_half(ssa, mask, which),
                                        value ? ssa_half(ssa, value, which) : NULL);
    }
    return value ? NULL : ssa_pair(ssa, halves[0], halves[1]);
}
