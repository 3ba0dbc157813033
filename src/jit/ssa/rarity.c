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
