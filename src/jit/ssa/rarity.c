/* Guessing which blocks seldom run. Kernels call a routine, or mask a move, where an array ends or
 * an argument is huge. So of two ways through a loop, one that does either is rare. */
#include "jit/ssa/ssa.h"

typedef struct Contents {
    bool has_rare_work, has_loop, goes_round;
} Contents;

void ssa_mark_rare_blocks(const Ssa *ssa)
{
    /* Of each block and all that it dominates. */
    Contents *below = ARENA_NEW(ssa->arena, Contents, ssa->blocks.count);
    for (size_t i = ssa->blocks.count; i-- > 1;) {
        const Block *block = ssa->blocks.items[i];
        Contents *own = &below[i], *above = &below[block->dominator->index];
        for (size_t j = 0; j < block->effects.count; j++) {
            Opcode opcode = block->effects.items[j]->opcode;
            own->has_rare_work |=
                opcode == OP_CALL || opcode == OP_MASKED_LOAD || opcode == OP_MASKED_STORE;
        }
        own->has_loop |= block->is_loop_header;
        own->goes_round |= block->successors[0] && block->successors[0]->index <= i;
        above->has_rare_work |= own->has_rare_work;
        above->has_loop |= own->has_loop;
        above->goes_round |= own->goes_round;
    }
    for (size_t i = 1; i < ssa->blocks.count; i++) {
        Block *block = ssa->blocks.items[i];
        const Block *fork = block->dominator;
        bool is_arm = fork->condition && block->predecessors.count == 1;
        const Block *other = is_arm ? fork->successors[fork->successors[0] == block] : block;
        block->is_rare =
            block->loop_depth &&
            (fork->is_rare || (below[i].has_rare_work && !below[i].has_loop &&
                               !below[i].goes_round && !below[other->index].has_rare_work));
    }
}

/* ---- Keeping their work off the usual way ---------------------------------------------------- */

enum { DEEPEST_COPY = 8 };

typedef struct Sinker {
    Ssa *ssa;
    bool *is_usual;
    Value **copies; /* the latest of each value */
} Sinker;

static bool is_pure(const Value *value)
{
    return value->opcode > OP_PHI && value->opcode < OP_LOAD;
}

/* An instruction makes the sum and the scaling of its own address. */
static void use_as_address(bool *is_usual, const Value *address)
{
    is_usual[address->id] |= address->opcode != OP_ADD;
    for (size_t i = 0; address->opcode == OP_ADD && i < 2; i++) {
        const Value *term = address->inputs[i];
        is_usual[(term->opcode == OP_SHIFT_LEFT ? term->inputs[0] : term)->id] = true;
    }
}

/* The values that something needs besides the rare blocks. */
static bool *find_usual(const Ssa *ssa)
{
    bool *is_usual = ARENA_NEW(ssa->arena, bool, ssa->values.count);
    for (size_t i = 0; i < ssa->blocks.count; i++) {
        const Block *block = ssa->blocks.items[i];
        if (block->condition)
            is_usual[block->condition->id] = true;
        for (size_t j = 0; j < block->phis.count; j++) {
            for (size_t edge = 0; edge < block->predecessors.count; edge++)
                is_usual[block->phis.items[j]->inputs[edge]->id] = true;
        }
    }
    for (size_t i = ssa->values.count; i-- > 0;) {
        const Value *value = ssa->values.items[i];
        bool is_effect = value->opcode >= OP_LOAD;
        if (!value->block || value->block->is_rare || !(is_effect || is_usual[i]))
            continue;
        if (is_effect && value->input_count)
            use_as_address(is_usual, value->inputs[0]);
        for (size_t j = is_effect; j < value->input_count; j++)
            is_usual[value->inputs[j]->id] = true;
    }
    return is_usual;
}

static void schedule_with_copies(const Sinker *sinker, Value *value, int depth)
{
    Block *block = value->block;
    for (size_t i = 0; depth < DEEPEST_COPY && i < value->input_count; i++) {
        const Value *input = value->inputs[i];
        if (!is_pure(input) || input->block->is_rare || sinker->is_usual[input->id] ||
            input->block->loop_depth != block->loop_depth)
            continue;
        Value **copy = &sinker->copies[input->id];
        if (!*copy || (*copy)->block != block) {
            *copy = ssa_add_value(sinker->ssa, *input);
            (*copy)->block = block;
            schedule_with_copies(sinker, *copy, depth + 1);
        }
        value->inputs[i] = *copy;
    }
    LIST_PUSH(sinker->ssa->arena, block->schedule, value);
}

void ssa_sink_into_rare_blocks(Ssa *ssa)
{
    Sinker sinker = {ssa, find_usual(ssa), ARENA_NEW(ssa->arena, Value *, ssa->values.count)};
    for (size_t i = 0; i < ssa->blocks.count; i++) {
        Block *block = ssa->blocks.items[i];
        if (!block->is_rare)
            continue;
        Values own = block->schedule;
        block->schedule = (Values){0};
        for (size_t j = 0; j < own.count; j++)
            schedule_with_copies(&sinker, own.items[j], 0);
    }
}
