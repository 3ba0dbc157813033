/* Global code motion: each floating value goes outside as many loops as its inputs allow, and
 * otherwise as near to its uses as it can. Within a block, values keep the order of their making.
 */
#include "jit/ssa/ssa.h"

typedef struct Scheduler {
    Ssa *ssa;
    bool *is_needed;
    Block **earliest, **latest;
    Values unvisited;
} Scheduler;

static void settle_phis(const Ssa *ssa)
{
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (size_t i = 0; i < ssa->blocks.count; i++) {
            const Values *phis = &ssa->blocks.items[i]->phis;
            for (size_t j = 0; j < phis->count; j++)
                has_changed |= ssa_settle_phi(phis->items[j]);
        }
    }
}

static Value *need(Scheduler *scheduler, Value *value)
{
    value = ssa_resolved(value);
    if (!scheduler->is_needed[value->id])
        LIST_PUSH(scheduler->ssa->arena, scheduler->unvisited, value);
    scheduler->is_needed[value->id] = true;
    return value;
}

static void use_in(Scheduler *scheduler, const Value *value, Block *block)
{
    scheduler->latest[value->id] = ssa_common_dominator(scheduler->latest[value->id], block);
}

static void find_needed(Scheduler *scheduler)
{
    const Ssa *ssa = scheduler->ssa;
    for (size_t i = 0; i < ssa->blocks.count; i++) {
        Block *block = ssa->blocks.items[i];
        for (size_t j = 0; j < block->effects.count; j++) {
            if (block->effects.items[j]->opcode != OP_LOAD)
                need(scheduler, block->effects.items[j]);
        }
        if (block->condition) {
            block->condition = need(scheduler, block->condition);
            use_in(scheduler, block->condition, block);
        }
    }
    for (size_t i = 0; i < scheduler->unvisited.count; i++) {
        Value *value = scheduler->unvisited.items[i];
        for (size_t j = 0; j < value->input_count; j++) {
            value->inputs[j] = need(scheduler, value->inputs[j]);
            if (value->opcode == OP_PHI)
                use_in(scheduler, value->inputs[j], value->block->predecessors.items[j]);
        }
    }
}

static Block *earliest_block(const Scheduler *scheduler, const Value *value)
{
    if (value->block)
        return value->block;
    Block *earliest = scheduler->ssa->blocks.items[0];
    for (size_t i = 0; i < value->input_count; i++) {
        Block *block = scheduler->earliest[value->inputs[i]->id];
        earliest = block->depth > earliest->depth ? block : earliest;
    }
    return earliest;
}

static Block *best_block(const Block *earliest, Block *latest)
{
    Block *best = latest;
    for (Block *block = latest; block != earliest && best->loop_depth;) {
        block = block->dominator;
        best = block->loop_depth < best->loop_depth ? block : best;
    }
    return best;
}

void ssa_schedule(Ssa *ssa)
{
    size_t count = ssa->values.count;
    Scheduler scheduler = {.ssa = ssa,
                           .is_needed = ARENA_NEW(ssa->arena, bool, count),
                           .earliest = ARENA_NEW(ssa->arena, Block *, count),
                           .latest = ARENA_NEW(ssa->arena, Block *, count)};
    settle_phis(ssa);
    find_needed(&scheduler);
    for (size_t i = 0; i < count; i++) {
        if (scheduler.is_needed[i])
            scheduler.earliest[i] = earliest_block(&scheduler, ssa->values.items[i]);
        else
            ssa->values.items[i]->block = NULL;
    }
    for (size_t i = count; i-- > 0;) {
        Value *value = ssa->values.items[i];
        if (!scheduler.is_needed[i] || value->opcode == OP_PHI)
            continue;
        if (!value->block)
            value->block = best_block(scheduler.earliest[i], scheduler.latest[i]);
        for (size_t j = 0; j < value->input_count; j++)
            use_in(&scheduler, value->inputs[j], value->block);
    }
    for (size_t i = 0; i < ssa->blocks.count; i++)
        ssa->blocks.items[i]->phis = (Values){0};
    for (size_t i = 0; i < count; i++) {
        Value *value = ssa->values.items[i];
        if (!value->block || value->opcode < OP_PHI)
            continue;
        Values *list = value->opcode == OP_PHI ? &value->block->phis : &value->block->schedule;
        LIST_PUSH(ssa->arena, *list, value);
    }
}
